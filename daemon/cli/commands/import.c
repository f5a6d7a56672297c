/* picket import: other tools' zones as a zone file. */
#include "lib/import/import.h"

#include "daemon/cli/command.h"
#include "lib/base/file.h"
#include "lib/base/suggest.h"
#include "lib/codec/json.h"
#include "lib/config/field.h"
#include "lib/config/zone_file.h"
#include "lib/config/zone_write.h"

static void write_document(struct buffer *out, const struct value *document, bool as_json)
{
    if (as_json) {
        json_append(out, document);
        buffer_append_text(out, TEXT("\n"));
        return;
    }
    if (!value_find(document, "factions"))
        buffer_append_text(out, TEXT("# Only enemies raise an alarm. Say who they are, as in:\n"
                                     "# factions: {\"*\": {others: enemy}}\n"));
    zone_write_document(out, document);
}

/* Leaves the files' contents in `arena`. */
static bool read_and_import(const struct arguments *arguments, const struct import_options *options,
                            struct arena *arena, struct value *document, struct problems *problems)
{
    size_t count = arguments->operand_count, total = 0;
    struct script *scripts = arena_take(arena, count, sizeof *scripts);
    for (size_t i = 0; i < count; i++) {
        struct buffer source = {0};
        bool is_read = file_read(arguments->operands[i], IMPORT_BYTES_MAX, &source, problems);
        scripts[i] =
            (struct script){arguments->operands[i], arena_copy(arena, buffer_text(&source)), 0};
        total += source.size;
        buffer_free(&source);
        if (!is_read)
            return false;
        if (total > IMPORT_BYTES_MAX)
            return problems_error(problems, (struct place){0},
                                  "the files are over the limit of %d MiB in all",
                                  IMPORT_BYTES_MAX >> 20);
    }
    return count == 1 ? import_zones(scripts[0].source, options, arena, document, problems)
                      : import_scripts(scripts, count, options, arena, document, problems);
}

static enum exit_status import_files(const struct arguments *arguments,
                                     const struct import_options *options, bool as_json)
{
    struct buffer out = {0};
    struct problems problems = {0};
    struct arena arena = {0};
    struct value document;
    if (read_and_import(arguments, options, &arena, &document, &problems))
        write_document(&out, &document, as_json);
    if (out.size > ZONE_FILE_BYTES_MAX)
        problems_error(&problems, (struct place){0},
                       "the zone file would be over the limit of %d MiB: choose zones with --match",
                       ZONE_FILE_BYTES_MAX >> 20);
    enum exit_status status = problems.errors ? EXIT_FAILED : EXIT_DONE;
    problems_print(&problems, stderr);
    if (status == EXIT_DONE)
        fputs(buffer_string(&out), stdout);
    problems_free(&problems);
    arena_free(&arena);
    buffer_free(&out);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct import_options options = {.owner = argument_text(arguments, "owner"),
                                     .match = argument_text(arguments, "match"),
                                     .time_zone = argument_text(arguments, "timezone")};
    const char *format = argument_text(arguments, "format");
    if (format && !(options.format = import_format_named(format)))
        return command_usage_error(arguments, "--format must be " IMPORT_FORMAT_NAMES);
    if (options.owner && (!text_is_name(text_of(options.owner)) || strcmp(options.owner, "*") == 0))
        return command_usage_error(arguments, "--owner must be a faction of 1 to %d bytes, not *",
                                   TEXT_NAME_MAX);
    double ring = 0;
    if (!argument_number(arguments, "ring", 0, FIELD_AMOUNT_MAX, &ring))
        return EXIT_USAGE;
    options.ring = argument_flag(arguments, "ring") ? &ring : NULL;

    struct text axis = text_of(argument_text(arguments, "up"));
    enum up up = text_is_ignoring_case(axis, "z") ? UP_Z : UP_Y;
    if (axis.data && up == UP_Y && !text_is_ignoring_case(axis, "y"))
        return command_usage_error(arguments, "--up must be y or z");
    options.up = axis.data ? &up : NULL;
    return import_files(arguments, &options, argument_flag(arguments, "json"));
}

const struct command import_command = {
    .name = "import",
    .group = GROUP_FILES,
    .usage = "FILE...",
    .summary = "print another tool's zones as a zone file",
    .details = "Reads GeoJSON, DayZ's SafeZoneSettings.json and PVEZ Zones.json, an Arma 3\n"
               "mission.sqm, a Reforger .layer, WorldGuard's regions.yml, Luanti's areas.dat or a\n"
               "FiveM script. Several files are the scripts of one resource, configuration first.\n"
               "All that is skipped, renamed or repaired is reported on standard error. The "
               "formats:\n" IMPORT_FORMAT_NAMES ".",
    .options =
        (const struct command_option[]){
            {"format", "NAME", "the file's format; default: by content"},
            {"owner", "FACTION", "give every zone this owner"},
            {"ring", "WIDTH", "give every zone an alarm band this wide"},
            {"match", "PATTERN", "only ids or names that fit 'base_*', or that contain a word"},
            {"up", "y|z", "the game's vertical axis; default: the format's own, y for GeoJSON"},
            {"timezone", "NAME", "the time zone of PVEZ's hours, as Europe/Berlin; default: UTC"},
            {"json", NULL, "print the zone file as JSON"},
            {0},
        },
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .run = run,
};
