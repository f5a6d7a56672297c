#include "lib/svg/document.h"

#include <math.h>
#include <stdlib.h>

#include "lib/polygon_ops/band_outline.h"
#include "lib/svg/grid_and_legend.h"
#include "lib/svg/labels.h"
#include "lib/svg/placed_zone.h"

#define LABEL_FONT_SIZE 12
#define MARK_RADIUS 6
/* A zone fewer pixels across than this gets a dot, so that it can be found. */
#define ZONE_PIXELS_MIN 3

static const char definitions[] =
    "<style>\n"
    ".zone,.band,.disabled,.unarmed,.scheduled,.capture{fill:currentColor;stroke:currentColor;"
    "stroke-linejoin:round}\n"
    ".zone{fill-opacity:.3;stroke-width:1.5}\n"
    ".band{fill-opacity:.08;stroke-opacity:.8;stroke-dasharray:4 3}\n"
    ".disabled{fill-opacity:.04;stroke-width:1.5;stroke-dasharray:1.5 3}\n"
    ".unarmed{fill-opacity:.04;stroke-width:1.5}\n"
    ".scheduled{fill-opacity:.18;stroke-width:1.5;stroke-dasharray:9 3}\n"
    ".capture{fill-opacity:.3;stroke-width:4;stroke-opacity:.75}\n"
    ".track{fill:none;stroke-linejoin:round;stroke-linecap:round}\n"
    ".label{text-anchor:middle;stroke:#fcfbf7;stroke-width:3.5;stroke-linejoin:round;"
    "paint-order:stroke}\n"
    "</style>\n"
    "<defs>\n"
    "<path id=\"alarm\" d=\"M0,-7L6,4H-6Z\" fill=\"#ffc61a\" stroke=\"#4a3800\" "
    "stroke-linejoin=\"round\"/>\n"
    "<path id=\"breach\" d=\"M0,-4L4,0L0,4L-4,0Z\" fill=\"#111\" stroke=\"#fff\" "
    "stroke-width=\".8\"/>\n"
    "<path id=\"escalate\" d=\"M0,-6L5,3H-5Z\" fill=\"#fff\" stroke=\"#b36b00\"/>\n"
    "<circle id=\"inbound\" r=\"2.5\" fill=\"#fff\" stroke=\"#7a3db8\"/>\n"
    "</defs>\n";

struct document {
    struct canvas canvas;
    ARRAY(const struct zone *) zones; /* those in view, the largest first */
    ARRAY(struct zone *) placed;      /* those among them that follow an entity */
    struct labels labels;
    struct legend legend;
};

static int larger_first(const void *left, const void *right)
{
    const struct zone *a = *(const struct zone *const *)left,
                      *b = *(const struct zone *const *)right;
    double a_radius = outline_disc(a->outline).radius, b_radius = outline_disc(b->outline).radius;
    if (a_radius != b_radius)
        return a_radius > b_radius ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Colours go by the whole file, so that an owner has the same one in every view of it. */
static void choose_colours(struct palette *palette, const struct zone_file *file,
                           const struct tracks *tracks)
{
    for (size_t i = 0; i < file->zone_count; i++)
        palette_reserve(palette, file->zones[i]->owner);
    for (size_t i = 0; tracks && i < tracks->strokes.count; i++)
        palette_reserve(palette, tracks->strokes.items[i].faction);
    for (size_t i = 0; i < file->zone_count; i++)
        palette_colour(palette, file->zones[i]->owner);
}

/* A following zone is drawn where the recording leaves its anchor, or else about (0, 0) if the
 * picture is of such zones alone. Returns NULL otherwise. */
static const struct zone *place(struct document *document, const struct zone *zone,
                                const struct tracks *tracks, bool is_about_anchors)
{
    struct point at;
    double heading = 0;
    if (!tracks || !tracks_find_anchor(tracks, zone->follow, &at, &heading))
        return is_about_anchors ? zone : NULL;
    return *ARRAY_ADD(&document->placed) = placed_zone_new(zone, at, zone->rotates ? heading : 0);
}

static void choose_zones(struct document *document, const struct zone_file *file,
                         const struct tracks *tracks, bool is_about_anchors)
{
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        if (zone->follow)
            zone = place(document, zone, tracks, is_about_anchors);
        else if (is_about_anchors)
            continue;
        if (!zone)
            document->legend.unplaced++;
        else if (canvas_shows(&document->canvas, zone_reach(zone)))
            *ARRAY_ADD(&document->zones) = zone;
    }
    if (document->zones.count > 0)
        qsort(document->zones.items, document->zones.count, sizeof *document->zones.items,
              larger_first);
}

/* Leaves the element open. Frees the region. */
static void begin_area(struct document *document, const char *class, const struct zone *zone,
                       struct region region, enum label_cost cost)
{
    buffer_format(document->canvas.out, "<path class=\"%s\" color=\"%s\" d=\"", class,
                  palette_colour(&document->legend.palette, zone->owner));
    canvas_region(&document->canvas, region);
    labels_shun_edges(&document->labels, region, cost);
    region_free(&region);
}

static void draw_band(struct document *document, const struct zone *zone)
{
    if (zone->ring == 0 || !zone->enabled || !zone->armed)
        return;
    struct region band = band_region(zone, BAND_ROUND);
    bool has_boundary = band.count > 0;
    begin_area(document, "band", zone, has_boundary ? band : band_zone_region(zone),
               LABEL_OVER_BAND);
    /* Without GEOS, or where it fails, a wide stroke covers the same ground. */
    if (!has_boundary) {
        region_free(&band);
        buffer_format(document->canvas.out,
                      "\" style=\"stroke-width:%.1f;stroke-opacity:.1;stroke-dasharray:none",
                      2 * zone->ring * document->canvas.scale);
    }
    buffer_format(document->canvas.out, "\"/>\n");
    document->legend.has_bands = true;
}

/* Also notes it for the legend. */
static const char *class_of(const struct zone *zone, struct legend *legend)
{
    const struct {
        bool applies, *is_in_legend;
        const char *name;
    } classes[] = {{!zone->enabled, &legend->has_disabled, "disabled"},
                   {!zone->armed, &legend->has_unarmed, "unarmed"},
                   {zone->capture != NULL, &legend->has_capture, "capture"},
                   {zone->schedule != NULL, &legend->has_scheduled, "scheduled"}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (classes[i].applies) {
            *classes[i].is_in_legend = true;
            return classes[i].name;
        }
    }
    return "zone";
}

static void describe(const struct canvas *canvas, const char *what, const char *name)
{
    if (!name)
        return;
    buffer_format(canvas->out, ", %s ", what);
    canvas_text(canvas, name);
}

static void draw_zone(struct document *document, const struct zone *zone)
{
    const struct canvas *canvas = &document->canvas;
    begin_area(document, class_of(zone, &document->legend), zone, band_zone_region(zone),
               LABEL_OVER_ZONE);
    struct disc disc = outline_disc(zone->outline);
    if (2 * disc.radius * canvas->scale < ZONE_PIXELS_MIN) {
        struct point center = canvas_pixel(canvas, disc.center);
        buffer_format(canvas->out, "M%.1f,%.1fh2v2h-2Z", center.x - 1, center.y - 1);
    }
    buffer_format(canvas->out, "\"><title>");
    canvas_text(canvas, zone->id);
    describe(canvas, "owner", zone->owner);
    describe(canvas, "armed during", zone->schedule_name);
    describe(canvas, "follows", zone->follow);
    if (zone->priority)
        buffer_format(canvas->out, ", priority %d", (int)zone->priority);
    if (zone->warn > 0)
        buffer_format(canvas->out, ", warns %.10g s ahead", zone->warn);
    if (zone->capture)
        buffer_format(canvas->out, ", captured in %.10g s", zone->capture->seconds);
    buffer_format(canvas->out, "</title></path>\n");
}

/* The more line there is, the fainter it is drawn, so that zones show through a busy match. */
static double track_opacity(const struct canvas *canvas, const struct tracks *tracks)
{
    double length = 0;
    for (size_t i = 0; i < tracks->strokes.count; i++) {
        const struct point *p = tracks->strokes.items[i].points.items;
        for (size_t k = 1; k < tracks->strokes.items[i].points.count; k++)
            length += fmin(hypot(p[k].x - p[k - 1].x, p[k].y - p[k - 1].y) * canvas->scale,
                           canvas->width);
    }
    double covered = length / (canvas->width * canvas->height);
    return fmin(fmax(0.15 / sqrt(covered + 1e-9), 0.1), 0.7);
}

static void draw_tracks(struct document *document, const struct tracks *tracks)
{
    const struct canvas *canvas = &document->canvas;
    buffer_format(canvas->out, "<g stroke-width=\".8\" stroke-opacity=\"%.2f\">\n",
                  track_opacity(canvas, tracks));
    for (size_t i = 0; i < tracks->strokes.count; i++) {
        const struct stroke *stroke = &tracks->strokes.items[i];
        buffer_format(canvas->out, "<path class=\"track\" stroke=\"%s\" d=\"",
                      palette_colour(&document->legend.palette, stroke->faction));
        canvas_line(canvas, stroke->points.items, stroke->points.count);
        buffer_format(canvas->out, "\"/>\n");
    }
    buffer_format(canvas->out, "</g>\n");
}

/* Draws the marks of one type, and returns how many. */
static size_t draw_marks(struct document *document, const struct tracks *tracks,
                         enum event_type type)
{
    const struct canvas *canvas = &document->canvas;
    const char *kind = event_type_name(type);
    size_t count = 0;
    for (size_t i = 0; i < tracks->marks.count; i++) {
        const struct mark *mark = &tracks->marks.items[i];
        if (mark->type != type)
            continue;
        struct point at = canvas_pixel(canvas, mark->at);
        buffer_format(canvas->out,
                      "<use class=\"%s\" xlink:href=\"#%s\" x=\"%.1f\" y=\"%.1f\"><title>%s in ",
                      kind, kind, at.x, at.y, kind);
        canvas_text(canvas, mark->zone);
        buffer_format(canvas->out, " at %.10g s, by ", mark->time);
        canvas_text(canvas, mark->entity);
        buffer_format(canvas->out, "</title></use>\n");
        labels_shun_box(&document->labels, box_grow((struct box){at, at}, MARK_RADIUS),
                        LABEL_OVER_MARK);
        count++;
    }
    return count;
}

static void draw_label(struct document *document, const struct zone *zone)
{
    const struct canvas *canvas = &document->canvas;
    const char *name = zone->name ? zone->name : zone->id;
    const char *colour = palette_colour(&document->legend.palette, zone->owner);
    struct point size = {canvas_name_width(name, LABEL_FONT_SIZE), LABEL_FONT_SIZE + 1};
    struct label label;
    if (!canvas_shows(canvas, outline_box(zone->outline)))
        return;
    if (!labels_place(&document->labels, zone->outline,
                      zone->enabled && zone->armed ? zone->ring : 0, size, &label)) {
        document->legend.unlabelled++;
        return;
    }
    if (label.has_leader)
        buffer_format(
            canvas->out, "<path stroke=\"#444\" stroke-width=\".7\" d=\"M%.1f,%.1f %.1f,%.1f\"/>\n",
            label.leader_from.x, label.leader_from.y, label.leader_to.x, label.leader_to.y);
    buffer_format(canvas->out, "<text class=\"label\" x=\"%.1f\" y=\"%.1f\" fill=\"%s\">",
                  (label.box.min.x + label.box.max.x) / 2, label.box.max.y - 2.5, colour);
    canvas_name(canvas, name);
    buffer_format(canvas->out, "</text>\n");
}

static void draw_map(struct document *document, const struct tracks *tracks)
{
    const struct canvas *canvas = &document->canvas;
    buffer_format(
        canvas->out,
        "<clipPath id=\"view\"><rect width=\"%.0f\" height=\"%.0f\"/></clipPath>\n"
        "<g clip-path=\"url(#view)\">\n<rect width=\"%.0f\" height=\"%.0f\" fill=\"#fcfbf7\"/>\n",
        canvas->width, canvas->height, canvas->width, canvas->height);
    frame_draw_grid(canvas);
    if (tracks)
        draw_tracks(document, tracks);
    for (size_t i = 0; i < document->zones.count; i++)
        draw_band(document, document->zones.items[i]);
    for (size_t i = 0; i < document->zones.count; i++)
        draw_zone(document, document->zones.items[i]);
    if (tracks) {
        document->legend.warnings = draw_marks(document, tracks, EVENT_INBOUND);
        document->legend.escalations = draw_marks(document, tracks, EVENT_ESCALATE);
        document->legend.alarms = draw_marks(document, tracks, EVENT_ALARM);
        document->legend.breaches = draw_marks(document, tracks, EVENT_BREACH);
    }
    for (size_t i = 0; i < document->zones.count; i++)
        draw_label(document, document->zones.items[i]);
    buffer_format(canvas->out, "</g>\n");
}

void svg_write_document(struct buffer *out, struct canvas canvas, const struct zone_file *file,
                        const struct tracks *tracks, const char *title, bool is_about_anchors)
{
    /* The <svg> tag needs the height, which is known only once the legend is laid out. */
    struct buffer body = {0};
    struct document document = {.canvas = canvas, .legend.has_recording = tracks != NULL};
    document.canvas.out = &body;
    document.labels = labels_new(&document.canvas);
    choose_colours(&document.legend.palette, file, tracks);
    choose_zones(&document, file, tracks, is_about_anchors);
    draw_map(&document, tracks);
    frame_draw(&document.canvas, file->context.up, title);
    double height = MARGIN_TOP + frame_draw_legend(&document.canvas, &document.legend);
    double left = frame_left_margin(&canvas), width = left + canvas.width + MARGIN_RIGHT;

    buffer_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
        "font-family=\"sans-serif\" font-size=\"%d\" fill=\"#222\">\n%s"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<g transform=\"translate(%.0f,%d)\">\n",
        width, height, width, height, LABEL_FONT_SIZE, definitions, left, MARGIN_TOP);
    buffer_append_text(out, buffer_text(&body));
    buffer_format(out, "</g>\n</svg>\n");
    labels_free(&document.labels);
    for (size_t i = 0; i < document.placed.count; i++)
        placed_zone_free(document.placed.items[i]);
    free(document.placed.items);
    free(document.zones.items);
    buffer_free(&body);
}
