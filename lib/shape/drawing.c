#include "lib/shape/drawing.h"

#include <math.h>
#include <stdlib.h>

#include "lib/shape/band.h"
#include "lib/shape/labels.h"
#include "lib/shape/margins.h"

#define LABEL_FONT_SIZE 12
#define MARK_RADIUS 6
/* A zone fewer pixels across than this gets a dot, so that it can be found. */
#define ZONE_PIXELS_MIN 3

static const char definitions[] =
    "<style>\n"
    ".zone,.band,.disabled{fill:currentColor;stroke:currentColor;stroke-linejoin:round}\n"
    ".zone{fill-opacity:.3;stroke-width:1.5}\n"
    ".band{fill-opacity:.08;stroke-opacity:.8;stroke-dasharray:4 3}\n"
    ".disabled{fill-opacity:.04;stroke-width:1.5;stroke-dasharray:1.5 3}\n"
    ".track{fill:none;stroke-linejoin:round;stroke-linecap:round}\n"
    ".label{text-anchor:middle;stroke:#fcfbf7;stroke-width:3.5;stroke-linejoin:round;"
    "paint-order:stroke}\n"
    "</style>\n"
    "<defs>\n"
    "<path id=\"alarm\" d=\"M0,-7L6,4H-6Z\" fill=\"#ffc61a\" stroke=\"#4a3800\" "
    "stroke-linejoin=\"round\"/>\n"
    "<path id=\"breach\" d=\"M0,-4L4,0L0,4L-4,0Z\" fill=\"#111\" stroke=\"#fff\" "
    "stroke-width=\".8\"/>\n"
    "</defs>\n";

struct drawing {
    struct canvas canvas;
    ARRAY(const struct zone *) zones; /* those in view, the largest first */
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

static void choose_zones(struct drawing *drawing, const struct zone_file *file)
{
    for (size_t i = 0; i < file->zone_count; i++)
        if (canvas_shows(&drawing->canvas, zone_reach(file->zones[i])))
            *ARRAY_ADD(&drawing->zones) = file->zones[i];
    if (drawing->zones.count > 0)
        qsort(drawing->zones.items, drawing->zones.count, sizeof *drawing->zones.items,
              larger_first);
}

/* Leaves the element open. Frees the region. */
static void begin_area(struct drawing *drawing, const char *class, const struct zone *zone,
                       struct region region, enum label_cost cost)
{
    buffer_format(drawing->canvas.out, "<path class=\"%s\" color=\"%s\" d=\"", class,
                  palette_colour(&drawing->legend.palette, zone->owner));
    canvas_region(&drawing->canvas, region);
    labels_shun_edges(&drawing->labels, region, cost);
    region_free(&region);
}

static void draw_band(struct drawing *drawing, const struct zone *zone)
{
    if (zone->ring == 0 || !zone->enabled)
        return;
    begin_area(drawing, "band", zone, band_region(zone, BAND_ROUND), LABEL_OVER_BAND);
    buffer_format(drawing->canvas.out, "\"/>\n");
    drawing->legend.has_bands = true;
}

static void draw_zone(struct drawing *drawing, const struct zone *zone)
{
    const struct canvas *canvas = &drawing->canvas;
    begin_area(drawing, zone->enabled ? "zone" : "disabled", zone, band_zone_region(zone),
               LABEL_OVER_ZONE);
    struct disc disc = outline_disc(zone->outline);
    if (2 * disc.radius * canvas->scale < ZONE_PIXELS_MIN) {
        struct point center = canvas_pixel(canvas, disc.center);
        buffer_format(canvas->out, "M%.1f,%.1fh2v2h-2Z", center.x - 1, center.y - 1);
    }
    buffer_format(canvas->out, "\"><title>");
    canvas_text(canvas, zone->id);
    if (zone->owner) {
        buffer_format(canvas->out, ", owner ");
        canvas_text(canvas, zone->owner);
    }
    buffer_format(canvas->out, "</title></path>\n");
    drawing->legend.has_disabled |= !zone->enabled;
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

static void draw_tracks(struct drawing *drawing, const struct tracks *tracks)
{
    const struct canvas *canvas = &drawing->canvas;
    buffer_format(canvas->out, "<g stroke-width=\".8\" stroke-opacity=\"%.2f\">\n",
                  track_opacity(canvas, tracks));
    for (size_t i = 0; i < tracks->strokes.count; i++) {
        const struct stroke *stroke = &tracks->strokes.items[i];
        buffer_format(canvas->out, "<path class=\"track\" stroke=\"%s\" d=\"",
                      palette_colour(&drawing->legend.palette, stroke->faction));
        canvas_line(canvas, stroke->points.items, stroke->points.count);
        buffer_format(canvas->out, "\"/>\n");
    }
    buffer_format(canvas->out, "</g>\n");
}

/* Draws the breaches, or else the alarms, and returns how many. */
static size_t draw_marks(struct drawing *drawing, const struct tracks *tracks, bool breaches)
{
    const struct canvas *canvas = &drawing->canvas;
    const char *kind = breaches ? "breach" : "alarm";
    size_t count = 0;
    for (size_t i = 0; i < tracks->marks.count; i++) {
        const struct mark *mark = &tracks->marks.items[i];
        if (mark->is_breach != breaches)
            continue;
        struct point at = canvas_pixel(canvas, mark->at);
        buffer_format(canvas->out,
                      "<use class=\"%s\" xlink:href=\"#%s\" x=\"%.1f\" y=\"%.1f\"><title>%s in ",
                      kind, kind, at.x, at.y, kind);
        canvas_text(canvas, mark->zone);
        buffer_format(canvas->out, " at %.10g s, by ", mark->time);
        canvas_text(canvas, mark->entity);
        buffer_format(canvas->out, "</title></use>\n");
        labels_shun_box(&drawing->labels, box_grow((struct box){at, at}, MARK_RADIUS),
                        LABEL_OVER_MARK);
        count++;
    }
    return count;
}

static void draw_label(struct drawing *drawing, const struct zone *zone)
{
    const struct canvas *canvas = &drawing->canvas;
    const char *name = zone->name ? zone->name : zone->id;
    const char *colour = palette_colour(&drawing->legend.palette, zone->owner);
    struct point size = {canvas_name_width(name, LABEL_FONT_SIZE), LABEL_FONT_SIZE + 1};
    struct label label;
    if (!canvas_shows(canvas, outline_box(zone->outline)))
        return;
    if (!labels_place(&drawing->labels, zone->outline, zone->enabled ? zone->ring : 0, size,
                      &label)) {
        drawing->legend.unlabelled++;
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

static void draw_map(struct drawing *drawing, const struct tracks *tracks)
{
    const struct canvas *canvas = &drawing->canvas;
    buffer_format(
        canvas->out,
        "<clipPath id=\"view\"><rect width=\"%.0f\" height=\"%.0f\"/></clipPath>\n"
        "<g clip-path=\"url(#view)\">\n<rect width=\"%.0f\" height=\"%.0f\" fill=\"#fcfbf7\"/>\n",
        canvas->width, canvas->height, canvas->width, canvas->height);
    margins_draw_grid(canvas);
    if (tracks)
        draw_tracks(drawing, tracks);
    for (size_t i = 0; i < drawing->zones.count; i++)
        draw_band(drawing, drawing->zones.items[i]);
    for (size_t i = 0; i < drawing->zones.count; i++)
        draw_zone(drawing, drawing->zones.items[i]);
    if (tracks) {
        drawing->legend.alarms = draw_marks(drawing, tracks, false);
        drawing->legend.breaches = draw_marks(drawing, tracks, true);
    }
    for (size_t i = 0; i < drawing->zones.count; i++)
        draw_label(drawing, drawing->zones.items[i]);
    buffer_format(canvas->out, "</g>\n");
}

void drawing_write(struct buffer *out, struct canvas canvas, const struct zone_file *file,
                   const struct tracks *tracks, const char *title)
{
    /* The head gives the height, which is known only once the legend is laid out. */
    struct buffer body = {0};
    struct drawing drawing = {.canvas = canvas, .legend.has_recording = tracks != NULL};
    drawing.canvas.out = &body;
    drawing.labels = labels_new(&drawing.canvas);
    choose_colours(&drawing.legend.palette, file, tracks);
    choose_zones(&drawing, file);
    draw_map(&drawing, tracks);
    margins_draw_frame(&drawing.canvas, file->context.up, title);
    double height = MARGIN_TOP + margins_draw_legend(&drawing.canvas, &drawing.legend);
    double left = margins_left(&canvas), width = left + canvas.width + MARGIN_RIGHT;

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
    labels_free(&drawing.labels);
    free(drawing.zones.items);
    buffer_free(&body);
}
