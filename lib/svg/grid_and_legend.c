#include "lib/svg/grid_and_legend.h"

#include <math.h>
#include <stdio.h>

#define GRID_PIXELS_MIN 70
#define FONT_SIZE 12
#define LEGEND_ROW 22
#define KEY_WIDTH 28

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    if (least <= power)
        return power;
    if (least <= 2 * power)
        return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

static double grid_step(const struct canvas *canvas)
{
    return round_step(GRID_PIXELS_MIN / canvas->scale);
}

/* The grid lines along one axis: `count` of them, the first at `first` steps from zero. */
struct lines {
    double first;
    int count;
};

static struct lines lines_between(double low, double high, double step)
{
    return (struct lines){ceil(low / step), (int)(floor(high / step) - ceil(low / step)) + 1};
}

static int decimals_of(double step)
{
    return (int)fmax(ceil(-log10(step) - 1e-9), 0);
}

static double number_width(double number, double step)
{
    char digits[64];
    snprintf(digits, sizeof digits, "%.*f", decimals_of(step), number);
    return canvas_name_width(digits, FONT_SIZE);
}

double frame_left_margin(const struct canvas *canvas)
{
    double step = grid_step(canvas);
    return 22 + ceil(fmax(number_width(canvas->ground.min.y, step),
                          number_width(canvas->ground.max.y, step)));
}

/* Draws each line or, with `as_numbers`, its coordinate. */
static void draw_lines(const struct canvas *canvas, bool as_numbers)
{
    struct box ground = canvas->ground;
    double step = grid_step(canvas);
    struct lines columns = lines_between(ground.min.x, ground.max.x, step);
    struct lines rows = lines_between(ground.min.y, ground.max.y, step);
    double widest = fmax(number_width(ground.min.x, step), number_width(ground.max.x, step));
    int every = (int)ceil((widest + FONT_SIZE) / (step * canvas->scale));
    for (int i = 0; i < columns.count; i++) {
        double at = (columns.first + i) * step + 0.0;
        double x = canvas_pixel(canvas, (struct point){at, 0}).x;
        if (!as_numbers)
            buffer_format(canvas->out, "M%.1f,0V%.0f", x, canvas->height);
        else if (i % every == 0)
            buffer_format(canvas->out,
                          "<text x=\"%.1f\" y=\"%.0f\" text-anchor=\"middle\">%.*f</text>\n", x,
                          canvas->height + 17, decimals_of(step), at);
    }
    for (int i = 0; i < rows.count; i++) {
        double at = (rows.first + i) * step + 0.0;
        double y = canvas_pixel(canvas, (struct point){0, at}).y;
        if (as_numbers)
            buffer_format(canvas->out,
                          "<text x=\"-7\" y=\"%.1f\" text-anchor=\"end\">%.*f</text>\n", y + 4,
                          decimals_of(step), at);
        else
            buffer_format(canvas->out, "M0,%.1fH%.0f", y, canvas->width);
    }
}

void frame_draw_grid(const struct canvas *canvas)
{
    buffer_format(canvas->out, "<path id=\"grid\" fill=\"none\" stroke=\"#e4e2da\" d=\"");
    draw_lines(canvas, false);
    buffer_format(canvas->out, "\"/>\n");
}

static void draw_scale(const struct canvas *canvas, enum up up)
{
    double step = grid_step(canvas), left = canvas->width - step * canvas->scale;
    buffer_format(canvas->out,
                  "<g id=\"scale\"><path fill=\"none\" stroke=\"#333\" stroke-width=\"1.5\" "
                  "d=\"M%.1f,-21v6H%.0fv-6\"/><text x=\"%.1f\" y=\"-14\" text-anchor=\"end\">"
                  "x &#8594;&#160;&#160;%c &#8593;&#160;&#160;&#160;&#160;%.*f unit%s</text></g>\n",
                  left, canvas->width, left - 8, up == UP_Y ? 'z' : 'y', decimals_of(step), step,
                  step == 1 ? "" : "s");
}

void frame_draw(const struct canvas *canvas, enum up up, const char *title)
{
    buffer_format(canvas->out,
                  "<rect width=\"%.0f\" height=\"%.0f\" fill=\"none\" stroke=\"#9a988f\"/>\n<g "
                  "fill=\"#5c5c58\">\n",
                  canvas->width, canvas->height);
    draw_lines(canvas, true);
    draw_scale(canvas, up);
    buffer_format(canvas->out, "</g>\n<text y=\"-14\" font-size=\"16\" font-weight=\"bold\">");
    canvas_name(canvas, title);
    buffer_format(canvas->out, "</text>\n");
}

/* Draws a key, which is SVG about the origin, and its text at `*pen`, and moves that on. */
static void draw_entry(const struct canvas *canvas, struct point *pen, const char *key,
                       const char *colour, const char *text)
{
    double width = KEY_WIDTH + canvas_name_width(text, FONT_SIZE);
    if (pen->x > 0 && pen->x + width > canvas->width)
        *pen = (struct point){0, pen->y + LEGEND_ROW};
    buffer_format(canvas->out,
                  "<g transform=\"translate(%.0f,%.0f)\" color=\"%s\">%s<text x=\"17\" y=\"4\">",
                  pen->x + 11, pen->y, colour, key);
    canvas_name(canvas, text);
    buffer_format(canvas->out, "</text></g>\n");
    pen->x += width + 18;
}

#define SWATCH(class) "<path class=\"" class "\" d=\"M-10,-6h20v12h-20Z\"/>"

static void draw_count(const struct canvas *canvas, struct point *pen, const char *key,
                       const char *what, size_t count)
{
    char text[64];
    snprintf(text, sizeof text, "%s (%zu)", what, count);
    draw_entry(canvas, pen, key, "#555", text);
}

double frame_draw_legend(const struct canvas *canvas, struct legend *legend)
{
    struct palette *palette = &legend->palette;
    struct point pen = {0, canvas->height + MARGIN_BOTTOM + 4};
    buffer_format(canvas->out, "<g id=\"legend\">\n");
    for (size_t i = 0; i < PALETTE_SIZE; i++)
        if (palette->factions[i])
            draw_entry(canvas, &pen, SWATCH("zone"), palette_colour(palette, palette->factions[i]),
                       palette->factions[i]);
    if (palette->has_others)
        draw_entry(canvas, &pen, SWATCH("zone"), PALETTE_OTHERS, "other factions");
    if (palette->has_no_faction)
        draw_entry(canvas, &pen, SWATCH("zone"), PALETTE_NO_FACTION, "no owner or faction");
    if (legend->has_bands)
        draw_entry(canvas, &pen, SWATCH("band"), "#555", "alarm band");
    if (legend->has_disabled)
        draw_entry(canvas, &pen, SWATCH("disabled"), "#555", "disabled");
    if (legend->has_unarmed)
        draw_entry(canvas, &pen, SWATCH("unarmed"), "#555", "not armed");
    if (legend->has_scheduled)
        draw_entry(canvas, &pen, SWATCH("scheduled"), "#555", "armed by a schedule");
    if (legend->has_capture)
        draw_entry(canvas, &pen, SWATCH("capture"), "#555", "can be captured");
    if (legend->has_recording) {
        draw_entry(canvas, &pen,
                   "<path fill=\"none\" stroke=\"currentColor\" d=\"M-10,4l7,-7l6,5l7,-6\"/>",
                   "#555", "track");
        draw_count(canvas, &pen, "<use xlink:href=\"#alarm\"/>", "alarm", legend->alarms);
        draw_count(canvas, &pen, "<use xlink:href=\"#breach\"/>", "breach", legend->breaches);
    }
    if (legend->escalations)
        draw_count(canvas, &pen, "<use xlink:href=\"#escalate\"/>", "escalate",
                   legend->escalations);
    if (legend->warnings)
        draw_count(canvas, &pen, "<use xlink:href=\"#inbound\"/>", "inbound", legend->warnings);
    if (legend->unplaced)
        draw_count(canvas, &pen, SWATCH("disabled"), "following, not shown", legend->unplaced);
    if (legend->unlabelled)
        draw_count(canvas, &pen, SWATCH("zone"), "no room for a label", legend->unlabelled);
    buffer_format(canvas->out, "</g>\n");
    return pen.y + LEGEND_ROW;
}
