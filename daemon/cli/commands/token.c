/* `picket token`: makes a token for the daemon file, or manages those of a running world. */
#include <stdlib.h>
#include <uv.h>

#include "daemon/cli/remote.h"
#include "daemon/cli/remote_token.h"
#include "daemon/settings/settings.h"
#include "daemon/util/file_ops.h"
#include "lib/codec/json.h"

enum { SECRET_BYTES = 24 };

/* Hexadecimal needs no escaping in a URL, a shell or a game's settings. */
static bool make_secret(struct buffer *secret)
{
    unsigned char bytes[SECRET_BYTES];
    if (uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL) != 0)
        return false;
    for (size_t i = 0; i < sizeof bytes; i++)
        buffer_format(secret, "%02x", bytes[i]);
    return true;
}

/* Returns the new file's whole path, for the caller to free; NULL after saying why not. */
static char *write_secret(const char *path, const char *secret)
{
    char *line = memory_format("%s\n", secret);
    int error = file_create(path, text_of(line));
    free(line);
    char *whole_path = NULL;
    if (!error) {
        uv_fs_t request;
        error = uv_fs_realpath(NULL, &request, path, NULL);
        whole_path = error ? NULL : memory_copy_string(request.ptr);
        uv_fs_req_cleanup(&request);
    }
    if (error)
        command_fail("cannot create %s: %s", path, uv_strerror(error));
    return whole_path;
}

/* Gathers a repeatable option, whose values may also be parted by `separators`. */
static void put_list(struct value *entry, const char *key, const struct arguments *arguments,
                     const char *option, const char *separators, struct arena *arena)
{
    ARRAY(struct value) names = {0};
    const char *rest = NULL;
    for (size_t i = 0; (rest = argument_at(arguments, option, i)); i++) {
        do {
            size_t size = strcspn(rest, separators);
            *ARRAY_ADD(&names) = value_of_text((struct text){rest, size});
            rest += size;
        } while (*rest++);
    }
    struct value list = {.type = VALUE_LIST, .count = (uint32_t)names.count, .items = names.items};
    if (names.count)
        value_put(entry, key, value_copy(&list, arena));
    free(names.items);
}

static struct value describe(const struct arguments *arguments, const char *key, const char *secret,
                             struct arena *arena)
{
    struct value entry = value_new_map(arena);
    const char *name = arguments->operand_count ? arguments->operands[0] : "game";
    value_put(&entry, "name", value_of_text(text_of(name)));
    value_put(&entry, key, value_of_text(text_of(secret)));
    put_list(&entry, "can", arguments, "can", ",", arena);
    if (!argument_flag(arguments, "can")) {
        struct value can = value_new_list(arena, argument_flag(arguments, "owner") ? 1 : 2);
        for (size_t i = 0; i < can.count; i++)
            can.items[i] = value_of_text(text_of(i + 1 < can.count ? "send" : "watch"));
        value_put(&entry, "can", can);
    }
    put_list(&entry, "worlds", arguments, "world", "", arena);
    put_list(&entry, "owners", arguments, "owner", "", arena);
    return entry;
}

/* JSON is YAML too, and leaves no doubt about any name. */
static void append_snippet(struct buffer *out, const struct value *entry)
{
    buffer_format(out, "tokens:\n");
    for (size_t i = 0; i < entry->count; i++) {
        buffer_format(out, "  %s %s: ", i ? " " : "-", entry->items[2 * i].data);
        json_append(out, &entry->items[2 * i + 1]);
        buffer_format(out, "\n");
    }
}

/* The daemon file's own reader judges the rights and bounds. */
static bool check_entry(const struct arguments *arguments, const struct value *entry)
{
    struct buffer snippet = {0};
    struct problems problems = {0};
    append_snippet(&snippet, entry);
    settings_free(settings_parse(buffer_text(&snippet), "", &problems));
    bool is_valid = problems.errors == 0;
    if (!is_valid) {
        const char *line = problems_first_error(&problems);
        command_usage_error(arguments, "%s", line + strspn(line, ":0123456789 "));
    }
    problems_free(&problems);
    buffer_free(&snippet);
    return is_valid;
}

static void print_entry(const struct arguments *arguments, const struct value *entry,
                        const char *secret)
{
    struct buffer out = {0};
    if (argument_flag(arguments, "json")) {
        json_append(&out, entry);
        puts(buffer_string(&out));
    } else {
        if (!argument_flag(arguments, "file"))
            puts(secret);
        fflush(stdout);
        append_snippet(&out, entry);
        fprintf(stderr, "Add this to the daemon file, then reload:\n\n%s", buffer_string(&out));
    }
    buffer_free(&out);
}

static enum exit_status issue(const struct arguments *arguments, const char *secret,
                              struct arena *arena)
{
    struct value entry = describe(arguments, "secret", secret, arena);
    if (!check_entry(arguments, &entry))
        return EXIT_USAGE;
    const char *path = argument_text(arguments, "file");
    char *whole_path = path ? write_secret(path, secret) : NULL;
    if (path && !whole_path)
        return EXIT_FAILED;
    if (path)
        entry = describe(arguments, "secret_file", whole_path, arena);
    print_entry(arguments, &entry, secret);
    free(whole_path);
    return EXIT_DONE;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (remote_token_is_asked(arguments))
        return remote_token_run(arguments);
    if (arguments->operand_count > 1 || argument_flag(arguments, "to") ||
        argument_flag(arguments, "days"))
        return command_usage_error(arguments,
                                   "for a running daemon, give issue NAME, revoke NAME, or list");
    struct buffer secret = {0};
    struct arena arena = {0};
    enum exit_status status = make_secret(&secret)
                                  ? issue(arguments, buffer_string(&secret), &arena)
                                  : command_fail("the system gives no random bytes");
    arena_free(&arena);
    buffer_free(&secret);
    return status;
}

const struct command token_command = {
    .name = "token",
    .group = GROUP_FILES,
    .usage = "[issue | revoke | list] [NAME]",
    .summary = "make a token for the daemon file, or issue one in a running world",
    .details = "With only a NAME, the secret goes to standard output, or to --file, and the lines\n"
               "for the daemon file to standard error. The actions ask a daemon, and take a token\n"
               "that can `manage`:\n"
               "\n"
               "  issue NAME    print the secret of a token that can watch one world\n"
               "  revoke NAME   end it, and disconnect whoever uses it\n"
               "  list          that world's tokens",
    .options =
        (const struct command_option[]){
            {"can", "RIGHTS", "of send, watch, edit, manage and admin; the default is send,watch"},
            {"world", "PATTERN",
             "bound it to these worlds, and may be repeated; for an action, its world"},
            {"owner", "FACTION", "bound it to watching this owner's zones; may be repeated"},
            {"file", "FILE", "put the secret in a new file that only you can read"},
            {"days", "N", "an issued token expires after this long (default: never)"},
            {"json", NULL, "print the daemon file's entry, or the daemon's reply, as JSON"},
            REMOTE_OPTIONS,
            {0}},
    .operands_max = 2,
    .run = run,
};
