#include <math.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/playback.h"
#include "lib/shape/drawing.h"

#define SIZE_DEFAULT 1200
/* Room around the zones, as a share of their extent: enough for a label, and for some of the way
 * that intruders came when only a few zones are asked for. */
#define SURROUND_ALL 0.04
#define SURROUND_CHOSEN 0.2

static const struct box nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
static const struct box without_zones = {{0, 0}, {1000, 1000}};

static struct box box_join(struct box a, struct box b)
{
    return (struct box){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y)},
                        {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y)}};
}

static struct box surround(struct box box, double share)
{
    return box_grow(box, share * fmax(box.max.x - box.min.x, box.max.y - box.min.y));
}

/* Reads two opposite corners. */
static bool parse_area(const char *text, struct box *area)
{
    double numbers[4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        char *end = NULL;
        numbers[i] = strtod(text, &end);
        if (end == text || !(fabs(numbers[i]) <= COORDINATE_MAX))
            return false;
        end += strspn(end, " ");
        if (*end != (i + 1 < COUNT_OF(numbers) ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    struct point a = {numbers[0], numbers[1]}, b = {numbers[2], numbers[3]};
    *area = box_join((struct box){a, a}, (struct box){b, b});
    return a.x != b.x && a.y != b.y;
}

/* Frames the zones that --zone names, or all. Returns false after an error. */
static bool frame_zones(const struct arguments *arguments, const struct zone_file *file,
                        struct box *view)
{
    struct box box = nowhere;
    if (!argument_flag(arguments, "zone")) {
        for (size_t i = 0; i < file->zone_count; i++)
            box = box_join(box, zone_reach(file->zones[i]));
        *view = file->zone_count ? surround(box, SURROUND_ALL) : without_zones;
        return true;
    }
    const char *id = NULL;
    for (size_t i = 0; (id = argument_at(arguments, "zone", i)); i++) {
        const struct zone *zone = map_find(&file->by_id, text_of(id));
        if (!zone) {
            command_fail("%s: no zone has the id \"%s\"", arguments->operands[0], id);
            return false;
        }
        box = box_join(box, zone_reach(zone));
    }
    *view = surround(box, SURROUND_CHOSEN);
    return true;
}

struct follower {
    struct playback playback;
    struct tracks *tracks;
    const char *world; /* NULL for all */
    bool has_seen_world;
};

static bool follows(const struct follower *follower, const char *world)
{
    return !follower->world || text_is(text_of(world), follower->world);
}

static void on_batch(void *context, const char *world, const struct batch *batch)
{
    struct follower *follower = context;
    if (!follows(follower, world))
        return;
    follower->has_seen_world = true;
    tracks_add_batch(follower->tracks, world, batch,
                     batch->has_time ? batch->time : (double)follower->playback.batches);
}

static void on_event(void *context, const struct event *event)
{
    struct follower *follower = context;
    if (follows(follower, event->world))
        tracks_add_event(follower->tracks, event);
}

/* Returns false after an error. */
static bool follow(const char *recording, const char *world, struct tracks *tracks)
{
    struct follower follower = {{.path = recording}, .tracks = tracks, .world = world};
    if (!playback_run(&follower.playback, tracks->file,
                      (struct playback_hooks){on_batch, on_event, &follower}))
        return false;
    if (world && !follower.has_seen_world) {
        command_fail("%s: no batch is for the world \"%s\"", recording, world);
        return false;
    }
    if (tracks->is_cut_short)
        fputs("picket: warning: the recording is too long to draw whole; its end is left out. "
              "Choose less with --world, --zone or --area\n",
              stderr);
    if (tracks->strokes.count == 0)
        fputs("picket: warning: nobody in the recording moves within the picture; "
              "is `up` the game's vertical axis?\n",
              stderr);
    return true;
}

static enum exit_status draw(const struct arguments *arguments, const struct zone_file *file,
                             struct canvas canvas)
{
    const char *recording = argument_text(arguments, "recording");
    const char *title = argument_text(arguments, "title");
    struct tracks tracks = tracks_new(file, &canvas);
    bool is_ready = !recording || follow(recording, argument_text(arguments, "world"), &tracks);
    if (is_ready) {
        struct buffer svg = {0};
        drawing_write(&svg, canvas, file, recording ? &tracks : NULL,
                      title ? title : basename(arguments->operands[0]));
        fputs(buffer_string(&svg), stdout);
        buffer_free(&svg);
    }
    tracks_free(&tracks);
    return is_ready ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct arguments *arguments)
{
    double size = SIZE_DEFAULT;
    struct box view = nowhere;
    const char *area = argument_text(arguments, "area");
    if (!argument_number(arguments, "size", 400, 10000, &size))
        return EXIT_USAGE;
    if (area && argument_flag(arguments, "zone"))
        return command_usage_error(arguments, "give --zone or --area, not both");
    if (area && !parse_area(area, &view))
        return command_usage_error(
            arguments, "--area needs two opposite corners, such as 0,0,800,600, not \"%s\"", area);
    if (argument_flag(arguments, "world") && !argument_flag(arguments, "recording"))
        return command_usage_error(arguments, "--world needs --recording");

    struct zone_file *file = playback_read_zones(arguments->operands[0]);
    enum exit_status status = EXIT_FAILED;
    if (file && (area || frame_zones(arguments, file, &view)))
        status = draw(arguments, file, canvas_fit(view, size));
    zone_file_free(file);
    return status;
}

const struct command draw_command = {
    .name = "draw",
    .group = GROUP_FILES,
    .usage = "FILE",
    .summary = "draw a zone file, and a recording over it, as SVG",
    .details = "Writes the picture to standard output:\n"
               "  picket draw zones.yaml --recording match.jsonl > match.svg",
    .options =
        (const struct command_option[]){
            {"recording", "FILE", "add its tracks, and where its alarms rose"},
            {"world", "NAME", "draw only this world of the recording"},
            {"zone", "ID", "show just the ground around this zone; may be repeated"},
            {"area", "X,Y,X,Y", "show the ground between these two corners"},
            {"size", "PIXELS", "the map's longer side (default 1200)"},
            {"title", "TEXT", "the heading (default: the file's name)"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
