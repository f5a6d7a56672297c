/* `picket draw`: draws a zone file, and a recording over it, as SVG. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/playback.h"
#include "lib/svg/document.h"

#define SIZE_DEFAULT 1200
/* Room around the zones, as a fraction of their extent: enough for a label, and for some of the way
 * that intruders came when only a few zones are asked for. */
#define SURROUND_ALL 0.04
#define SURROUND_CHOSEN 0.2

static const struct box nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
static const struct box without_zones = {{0, 0}, {1000, 1000}};

static struct box surround(struct box box, double fraction)
{
    return box_grow(box, fraction * fmax(box.max.x - box.min.x, box.max.y - box.min.y));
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

struct tracing {
    struct playback playback;
    struct tracks *tracks;
    const char *world; /* NULL for all */
    bool has_seen_world;
};

static bool is_traced(const struct tracing *tracing, const char *world)
{
    return !tracing->world || text_is(text_of(world), tracing->world);
}

static void on_batch(void *context, const char *world, const struct batch *batch)
{
    struct tracing *tracing = context;
    if (!is_traced(tracing, world))
        return;
    tracing->has_seen_world = true;
    tracks_add_batch(tracing->tracks, world, batch,
                     batch->has_time ? batch->time : (double)tracing->playback.batches);
}

static void on_event(void *context, const struct event *event)
{
    struct tracing *tracing = context;
    if (is_traced(tracing, event->world))
        tracks_add_event(tracing->tracks, event);
}

/* One picture in the making. */
struct drawing {
    const struct arguments *arguments;
    const struct zone_file *file;
    struct playback playback; /* copied for each reading; its path is NULL without a recording */
    double size;
    struct box view;
    bool is_about_anchors; /* it shows following zones alone, with their anchors at (0, 0) */
};

/* Returns false after an error. */
static bool trace(const struct drawing *drawing, bool hides_warnings, struct tracks *tracks)
{
    const char *world = argument_text(drawing->arguments, "world");
    struct tracing tracing = {drawing->playback, .tracks = tracks, .world = world};
    tracing.playback.hides_warnings = hides_warnings;
    if (!playback_run(&tracing.playback, tracks->file,
                      (struct playback_hooks){on_batch, on_event, &tracing}))
        return false;
    if (world && !tracing.has_seen_world)
        command_fail("%s: no batch is for the world \"%s\"", drawing->playback.path, world);
    return !world || tracing.has_seen_world;
}

struct zone_list {
    ARRAY(const struct zone *) zones;
};

/* Adds to the view all the ground that the zones pass over, which takes a reading of its own.
 * Returns false after an error. */
static bool frame_routes(struct drawing *drawing, const struct zone_list *following)
{
    const char *path = drawing->playback.path;
    if (strcmp(path, "-") == 0 ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        command_fail("to frame a following zone, the recording is read twice: save it to a file, "
                     "or give --area");
        return false;
    }
    struct canvas unused = canvas_fit(without_zones, drawing->size);
    struct tracks tracks = tracks_new(drawing->file, &unused);
    bool was_read = trace(drawing, true, &tracks);
    for (size_t i = 0; i < following->zones.count; i++) {
        const struct zone *zone = following->zones.items[i];
        struct box route, reach = zone_reach(zone);
        double radius = hypot(fmax(-reach.min.x, reach.max.x), fmax(-reach.min.y, reach.max.y));
        if (tracks_find_route(&tracks, zone->follow, &route))
            drawing->view = box_join(drawing->view, box_grow(route, radius));
    }
    tracks_free(&tracks);
    if (was_read && isinf(drawing->view.min.x))
        command_fail("%s: no row has the id \"%s\", which zone \"%s\" follows", path,
                     following->zones.items[0]->follow, following->zones.items[0]->id);
    return was_read && !isinf(drawing->view.min.x);
}

static void include(struct drawing *drawing, const struct zone *zone, struct zone_list *following)
{
    if (zone->follow)
        *ARRAY_ADD(&following->zones) = zone;
    else
        drawing->view = box_join(drawing->view, zone_reach(zone));
}

/* Frames the zones that --zone names, or all. Following zones count if there are no others, or if
 * they are named and a recording places them. Returns false after an error. */
static bool frame_zones(struct drawing *drawing)
{
    const struct zone_file *file = drawing->file;
    struct zone_list following = {0};
    bool are_chosen = argument_flag(drawing->arguments, "zone"), is_framed = true;
    for (size_t i = 0; !are_chosen && i < file->zone_count; i++)
        include(drawing, file->zones[i], &following);
    const char *id = NULL;
    for (size_t i = 0; is_framed && (id = argument_at(drawing->arguments, "zone", i)); i++) {
        const struct zone *zone = map_find(&file->by_id, text_of(id));
        is_framed = zone != NULL;
        if (zone)
            include(drawing, zone, &following);
        else
            command_fail("%s: no zone has the id \"%s\"", drawing->arguments->operands[0], id);
    }
    bool has_fixed = !isinf(drawing->view.min.x), has_recording = drawing->playback.path != NULL;
    if (is_framed && following.zones.count > 0 && has_recording && (are_chosen || !has_fixed))
        is_framed = frame_routes(drawing, &following);
    drawing->is_about_anchors = following.zones.count > 0 && !has_fixed && !has_recording;
    for (size_t i = 0; drawing->is_about_anchors && i < following.zones.count; i++)
        drawing->view = box_join(drawing->view, zone_reach(following.zones.items[i]));
    drawing->view = file->zone_count
                        ? surround(drawing->view, are_chosen ? SURROUND_CHOSEN : SURROUND_ALL)
                        : without_zones;
    free(following.zones.items);
    return is_framed;
}

static void warn_of_tracks(const struct tracks *tracks)
{
    if (tracks->is_cut_short)
        fputs("picket: warning: the recording is too long to draw whole; its end is left out. "
              "Choose less with --world, --zone or --area\n",
              stderr);
    if (tracks->strokes.count == 0)
        fputs("picket: warning: nobody in the recording moves within the picture; "
              "is `up` the game's vertical axis?\n",
              stderr);
}

static enum exit_status draw(const struct drawing *drawing)
{
    const char *title = argument_text(drawing->arguments, "title");
    struct canvas canvas = canvas_fit(drawing->view, drawing->size);
    struct tracks tracks = tracks_new(drawing->file, &canvas);
    bool has_recording = drawing->playback.path != NULL;
    bool is_ready = !has_recording || trace(drawing, false, &tracks);
    if (is_ready && has_recording)
        warn_of_tracks(&tracks);
    if (is_ready) {
        struct buffer svg = {0};
        svg_write_document(&svg, canvas, drawing->file, has_recording ? &tracks : NULL,
                           title ? title : basename(drawing->arguments->operands[0]),
                           drawing->is_about_anchors);
        fputs(buffer_string(&svg), stdout);
        buffer_free(&svg);
    }
    tracks_free(&tracks);
    return is_ready ? EXIT_DONE : EXIT_FAILED;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct drawing drawing = {.arguments = arguments,
                              .playback.path = argument_text(arguments, "recording"),
                              .size = SIZE_DEFAULT,
                              .view = nowhere};
    const char *area = argument_text(arguments, "area");
    if (!argument_number(arguments, "size", 400, 10000, &drawing.size) ||
        !playback_read_start(&drawing.playback, arguments))
        return EXIT_USAGE;
    if (area && argument_flag(arguments, "zone"))
        return command_usage_error(arguments, "give --zone or --area, not both");
    if (area && !parse_area(area, &drawing.view))
        return command_usage_error(
            arguments, "--area needs two opposite corners, such as 0,0,800,600, not \"%s\"", area);
    if (!drawing.playback.path && (argument_flag(arguments, "world") || drawing.playback.has_start))
        return command_usage_error(arguments, "--%s needs --recording",
                                   drawing.playback.has_start ? "start" : "world");

    struct zone_file *file = playback_read_zones(arguments->operands[0]);
    drawing.file = file;
    enum exit_status status =
        file && (area || frame_zones(&drawing)) ? draw(&drawing) : EXIT_FAILED;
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
            PLAYBACK_START_OPTION,
            {"zone", "ID", "show just the ground around this zone or its route; may be repeated"},
            {"area", "X,Y,X,Y", "show the ground between these two corners"},
            {"size", "PIXELS", "the map's longer side (default 1200)"},
            {"title", "TEXT", "the heading (default: the file's name)"},
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
