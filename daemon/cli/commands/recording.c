/* `picket recording`: writes a stretch of what the daemon recorded. */
#include <stdlib.h>
#include <uv.h>

#include "daemon/cli/data_option.h"
#include "daemon/cli/print.h"
#include "daemon/cli/recording_export.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/time_arg.h"
#include "daemon/recorder/segment_files.h"

/* A world's segments, from a daemon or from its data folder. */
struct segment_source {
    struct client_connection *connection; /* NULL for a folder */
    char *root;
    const char *world;
    struct segment_list list;
    bool is_off; /* the daemon says that it is not recording */
};

static struct pack_open begin_request(const struct segment_source *source, const char *op)
{
    struct pack_open request = client_connection_begin(source->connection, op);
    pack_string(pack_key(&request, "world"), source->world);
    return request;
}

static bool list_segments(struct segment_source *source)
{
    if (!source->connection) {
        struct world_folder folder = world_folder_of(source->world);
        int error = segment_list_read(&source->list, source->root, &folder);
        if (error)
            command_fail("cannot read %s: %s", source->root, uv_strerror(error));
        return !error;
    }
    struct pack_open request = begin_request(source, "recording");
    pack_bool(pack_key(&request, "segments"), true);
    const struct value *reply = remote_call(source->connection, &request);
    const struct value *segments = value_find(reply, "segments");
    source->is_off = reply_is_false(reply, "is_on");
    for (size_t i = 0; i < value_length(segments); i++) {
        struct segment_file *file = ARRAY_ADD(&source->list.files);
        *file = (struct segment_file){
            .continues = value_is_true(value_find(&segments->items[i], "continues"))};
        value_natural(value_find(&segments->items[i], "from"), &file->start);
        value_natural(value_find(&segments->items[i], "to"), &file->written_at);
    }
    return reply != NULL;
}

/* One that has expired meanwhile is empty. */
static bool read_segment(const struct segment_source *source, const struct segment_file *file,
                         struct buffer *frames)
{
    if (!source->connection) {
        struct world_folder folder = world_folder_of(source->world);
        char *path = segment_path(source->root, &folder, file);
        int error = segment_file_read(path, 0, SIZE_MAX, frames);
        if (error && error != UV_ENOENT)
            command_fail("cannot read %s: %s", path, uv_strerror(error));
        free(path);
        return !error || error == UV_ENOENT;
    }
    const struct value *reply = NULL;
    do {
        struct pack_open request = begin_request(source, "recording.read");
        pack_natural(pack_key(&request, "segment"), file->start);
        pack_natural(pack_key(&request, "offset"), frames->size);
        reply = remote_call(source->connection, &request);
        buffer_append_text(frames, value_bytes(value_find(reply, "data")));
    } while (value_is_true(value_find(reply, "more")));
    return reply != NULL;
}

static void print_stretches(FILE *stream, const struct segment_list *list, bool as_json)
{
    for (size_t first = 0, last = 0; first < list->files.count; first = ++last) {
        last = segment_list_last_of_stretch(list, first);
        uint64_t from = list->files.items[first].start;
        uint64_t to = segment_list_end(list, last);
        struct buffer line = {0};
        print_append_time(&line, (double)from, "%F %T");
        print_append_time(&line, (double)to, " to %F %T");
        if (as_json)
            fprintf(stream, "{\"from\":%ju,\"to\":%ju}\n", (uintmax_t)from, (uintmax_t)to);
        else
            fprintf(stream, "%s\n", buffer_string(&line));
        buffer_free(&line);
    }
}

static bool tell_of_nothing(const struct segment_source *source)
{
    bool has_other = source->list.files.count > 0;
    command_fail("nothing of world \"%s\" was recorded%s", source->world,
                 has_other        ? " then; there is:"
                 : source->is_off ? ": set `record` in the daemon file, or give `serve --record`"
                                  : " (letter case counts)");
    print_stretches(stderr, &source->list, false);
    return false;
}

static bool export_segments(const struct segment_source *source, struct recording_export *export)
{
    const struct segment_file *files = source->list.files.items;
    size_t count = source->list.files.count;
    struct buffer frames = {0};
    bool is_read = true;
    for (size_t i = 0; is_read && i < count && (double)files[i].start <= export->until; i++) {
        if (i + 1 < count && (double)files[i + 1].start < export->since)
            continue;
        bool follows_gap = i > 0 && frames.size == 0;
        frames.size = 0;
        is_read = read_segment(source, &files[i], &frames) && !ferror(stdout);
        if (is_read)
            recording_export_add(export, buffer_text(&frames), files[i].continues && !follows_gap);
    }
    buffer_free(&frames);
    return is_read && !export->has_failed && (export->has_begun || tell_of_nothing(source));
}

static bool write_from(const struct arguments *arguments, struct segment_source *source,
                       struct recording_export *export)
{
    export->world = source->world;
    bool is_done = list_segments(source);
    if (is_done && argument_flag(arguments, "list") && source->list.files.count > 0)
        print_stretches(stdout, &source->list, argument_flag(arguments, "json"));
    else if (is_done)
        is_done = export_segments(source, export);
    free(source->list.files.items);
    return is_done;
}

static bool write_from_daemon(const struct arguments *arguments,
                              struct client_connection *connection, void *export)
{
    struct buffer world = {0};
    bool is_done =
        remote_choose_world(arguments, connection, NULL, &world) &&
        write_from(arguments, &(struct segment_source){connection, .world = buffer_string(&world)},
                   export);
    buffer_free(&world);
    return is_done;
}

static enum exit_status write_from_folder(const struct arguments *arguments,
                                          struct recording_export *export)
{
    struct segment_source source = {.world = argument_text(arguments, "world")};
    if (!source.world)
        return command_usage_error(arguments, "give --world to read a data folder");
    char *folder = NULL;
    enum exit_status status = data_option_read(arguments, &folder);
    if (status != EXIT_DONE)
        return status;
    source.root = memory_format("%s/" RECORDINGS_FOLDER, folder);
    status = write_from(arguments, &source, export) ? EXIT_DONE : EXIT_FAILED;
    free(source.root);
    free(folder);
    return status;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct recording_export export = {.since = -INFINITY, .until = INFINITY};
    if (!time_arg_range(arguments, &export.since, &export.until))
        return EXIT_USAGE;
    export.player.options.kernel = command_kernel();
    if (!export.player.options.kernel)
        return EXIT_FAILED;
    enum exit_status status = argument_flag(arguments, "data") || argument_flag(arguments, "config")
                                  ? write_from_folder(arguments, &export)
                                  : remote_run(arguments, write_from_daemon, &export);
    recording_export_free(&export);
    return status;
}

const struct command recording_command = {
    .name = "recording",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "write a stretch of what the daemon recorded, for `replay`",
    .details = "It goes to standard output as JSON Lines, with the zones and state at its start.\n"
               "With --data or --config it reads the files, and needs no daemon.",
    .options =
        (const struct command_option[]){
            REMOTE_WORLD_OPTION,
            {"since", "TIME",
             "such as \"2026-12-24 20:00\", 20:00 or 2h (default: the oldest kept)"},
            {"until", "TIME", "the same (default: now)"},
            {"list", NULL, "list the stretches that are recorded instead"},
            {"json", NULL, "with --list, print JSON"},
            DATA_OPTIONS,
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
