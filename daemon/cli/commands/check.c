/* `picket check`: finds errors and likely mistakes in zone and daemon files. */
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/net/certificate.h"
#include "daemon/settings/lint.h"
#include "lib/base/file.h"
#include "lib/codec/json.h"
#include "lib/config/lint_geometry.h"
#include "lib/config/lint_schedules.h"
#include "lib/config/yaml.h"

struct checker {
    const struct kernel *kernel;
    bool strict, json;
    bool failed;
    struct map seen; /* the real paths of the zone files checked so far, in `arena` */
    struct arena arena;
};

/* What was found in one file. */
struct file_report {
    const char *kind;    /* "zones" or "daemon"; NULL if it could not be read */
    const char *counted; /* "zone" or "world" */
    size_t count;
    struct problems problems;
};

static struct value lines_of(const struct problems *problems, bool errors, struct arena *arena)
{
    struct value lines = value_new_list(arena, problems->kept.count);
    lines.count = 0;
    for (size_t i = 0; i < problems->kept.count; i++)
        if (problems->kept.items[i].is_error == errors)
            lines.items[lines.count++] = value_of_text(text_of(problems->kept.items[i].line));
    return lines;
}

static void append_json(struct buffer *out, struct text path, const struct file_report *result,
                        bool ok)
{
    const struct problems *problems = &result->problems;
    struct arena arena = {0};
    struct value map = value_new_map(&arena);
    value_put(&map, "file", value_of_text(path));
    value_put(&map, "kind", value_of_text(text_of(result->kind)));
    value_put(&map, "ok", value_of_bool(ok));
    if (problems->errors == 0)
        value_put(&map, strcmp(result->kind, "zones") == 0 ? "zones" : "worlds",
                  value_of_natural(result->count));
    value_put(&map, "errors", lines_of(problems, true, &arena));
    value_put(&map, "warnings", lines_of(problems, false, &arena));
    value_put(&map, "unlisted",
              value_of_natural(problems->errors + problems->warnings - problems->kept.count));
    json_append(out, &map);
    arena_free(&arena);
}

static void append_count(struct buffer *out, size_t count, const char *noun)
{
    buffer_format(out, ", %zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void append_summary(struct buffer *out, struct text path, const struct file_report *result,
                           bool ok)
{
    buffer_format(out, "%.*s: %s", TEXT_ARGS(path), ok ? "ok" : "failed");
    if (result->problems.errors)
        append_count(out, result->problems.errors, "error");
    else
        append_count(out, result->count, result->counted);
    if (result->problems.warnings)
        append_count(out, result->problems.warnings, "warning");
}

/* Prints the result and releases it. */
static void report(struct checker *checker, const char *path, struct file_report *result)
{
    bool ok = !result->problems.errors && !(checker->strict && result->problems.warnings);
    checker->failed |= !ok;
    problems_print(&result->problems, stderr);
    struct buffer shown = {0}, line = {0};
    text_append_printable(&shown, text_of(path));
    (checker->json ? append_json : append_summary)(&line, buffer_text(&shown), result, ok);
    puts(buffer_string(&line));
    fflush(stdout);
    buffer_free(&shown);
    buffer_free(&line);
    problems_free(&result->problems);
}

static void check_zones(struct checker *checker, struct text source, struct file_report *result)
{
    result->kind = "zones";
    result->counted = "zone";
    struct zone_file *file = zone_file_parse(source, &result->problems);
    if (file) {
        result->count = file->zone_count;
        lint_schedules(file, &result->problems);
        lint_geometry(file, checker->kernel, &result->problems);
    }
    zone_file_free(file);
}

/* Warns of names in the daemon file that its zone files lack. Their own problems are reported
 * separately. */
static void lint_names(const struct settings *settings, struct problems *problems)
{
    ARRAY(struct zone_file *) files = {0};
    struct problems unshown = {0};
    struct map paths = {.key_of = map_string_key};
    for (size_t i = 0; i < settings->world_count; i++) {
        if (map_find(&paths, text_of(settings->worlds[i].zones)))
            continue;
        map_add(&paths, settings->worlds[i].zones);
        *ARRAY_ADD(&files) = zone_file_read(settings->worlds[i].zones, &unshown);
    }
    if (unshown.errors == 0)
        settings_lint(settings, (const struct zone_file *const *)files.items, files.count,
                      problems);
    for (size_t i = 0; i < files.count; i++)
        zone_file_free(files.items[i]);
    free(files.items);
    map_free(&paths);
    problems_free(&unshown);
}

static struct settings *check_settings(const char *path, struct text source,
                                       struct file_report *result)
{
    result->kind = "daemon";
    result->counted = "world";
    struct settings *settings = settings_parse(source, path, &result->problems);
    if (settings)
        certificate_check(&settings->tls, &result->problems);
    if (settings && settings->webhook_count + settings->token_count > 0)
        lint_names(settings, &result->problems);
    result->count = settings ? settings->world_count : 0;
    return settings;
}

static bool is_daemon_file(struct text source)
{
    struct arena arena = {0};
    struct problems unshown = {0};
    struct value root;
    bool recognised = source.size <= SETTINGS_BYTES_MAX &&
                      yaml_read(source, &arena, &root, &unshown) && settings_recognise(&root);
    problems_free(&unshown);
    arena_free(&arena);
    return recognised;
}

/* Many worlds share a zone file, and it may be named on the command line too. */
static bool is_first_visit(struct checker *checker, const char *path)
{
    char *real = realpath(path, NULL);
    struct text key = text_of(real ? real : path);
    bool is_first = !map_find(&checker->seen, key);
    if (is_first)
        map_add(&checker->seen, arena_copy(&checker->arena, key).data);
    free(real);
    return is_first;
}

static void check_world(struct checker *checker, const struct world_settings *world)
{
    if (!is_first_visit(checker, world->zones))
        return;
    struct buffer source = {0};
    struct file_report result = {0};
    if (file_read(world->zones, ZONE_FILE_BYTES_MAX, &source, &result.problems))
        check_zones(checker, buffer_text(&source), &result);
    report(checker, world->zones, &result);
    buffer_free(&source);
}

static void check_file(struct checker *checker, const char *path)
{
    struct buffer source = {0};
    struct file_report result = {0};
    if (!file_read(path, ZONE_FILE_BYTES_MAX, &source, &result.problems)) {
        report(checker, path, &result);
    } else if (is_daemon_file(buffer_text(&source))) {
        struct settings *settings = check_settings(path, buffer_text(&source), &result);
        report(checker, path, &result);
        for (size_t i = 0; settings && i < settings->world_count; i++)
            check_world(checker, &settings->worlds[i]);
        settings_free(settings);
    } else if (is_first_visit(checker, path)) {
        check_zones(checker, buffer_text(&source), &result);
        report(checker, path, &result);
    }
    buffer_free(&source);
}

static enum exit_status run_check(const struct arguments *arguments)
{
    struct checker checker = {.kernel = command_kernel(),
                              .strict = argument_flag(arguments, "strict"),
                              .json = argument_flag(arguments, "json"),
                              .seen = {.key_of = map_string_key}};
    if (!checker.kernel)
        return EXIT_FAILED;
    for (size_t i = 0; i < arguments->operand_count; i++)
        check_file(&checker, arguments->operands[i]);
    map_free(&checker.seen);
    arena_free(&checker.arena);
    return checker.failed ? EXIT_FAILED : EXIT_DONE;
}

const struct command check_command = {
    .name = "check",
    .group = GROUP_FILES,
    .usage = "FILE...",
    .summary = "find errors and likely mistakes in zone and daemon files",
    .details =
        "Errors and warnings go to standard error as file:line:column: cause, and a line\n"
        "for each file to standard output. A daemon file's zone files are checked too.\n"
        "Beside what the daemon reports when it loads a file, this warns of hostile zones\n"
        "that overlap or lie in each other's band, of safe zones that shield nobody, and of\n"
        "duplicates, stray vertices and unused schedules.",
    .options =
        (const struct command_option[]){
            {"strict", NULL, "fail on warnings too"},
            {"json", NULL, "print a JSON object for each file, one a line"},
            {0},
        },
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .run = run_check,
};
