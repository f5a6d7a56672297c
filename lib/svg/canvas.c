#include "lib/svg/canvas.h"

#include <math.h>
#include <unistr.h>
#include <uniwidth.h>

/* The shorter side is at least this fraction of the longer. */
#define ASPECT_MIN 0.4
/* Points nearer than this, in pixels, to the one before add nothing that shows. */
#define DETAIL_MIN 0.25
/* The usual width of a letter in a wide sans-serif font, as a fraction of the font size. */
#define COLUMN_WIDTH 0.6

struct canvas canvas_fit(struct box ground, double size)
{
    double width = ground.max.x - ground.min.x, height = ground.max.y - ground.min.y;
    double longer = fmax(fmax(width, height), 1e-3), scale = size / longer;
    struct point more = {fmax(longer * ASPECT_MIN - width, 0),
                         fmax(longer * ASPECT_MIN - height, 0)};
    ground.min = (struct point){ground.min.x - more.x / 2, ground.min.y - more.y / 2};
    ground.max = (struct point){ground.max.x + more.x / 2, ground.max.y + more.y / 2};
    return (struct canvas){NULL, ground, scale, round((width + more.x) * scale),
                           round((height + more.y) * scale)};
}

struct point canvas_pixel(const struct canvas *canvas, struct point ground)
{
    return (struct point){(ground.x - canvas->ground.min.x) * canvas->scale,
                          (canvas->ground.max.y - ground.y) * canvas->scale};
}

struct box canvas_box(const struct canvas *canvas, struct box ground)
{
    struct point low = canvas_pixel(canvas, ground.min), high = canvas_pixel(canvas, ground.max);
    return (struct box){{low.x, high.y}, {high.x, low.y}};
}

bool canvas_shows(const struct canvas *canvas, struct box ground)
{
    return ground.min.x <= canvas->ground.max.x && ground.max.x >= canvas->ground.min.x &&
           ground.min.y <= canvas->ground.max.y && ground.max.y >= canvas->ground.min.y;
}

void canvas_line(const struct canvas *canvas, const struct point *ground, size_t count)
{
    struct point last = {0, 0};
    for (size_t i = 0; i < count; i++) {
        struct point p = canvas_pixel(canvas, ground[i]);
        if (i > 0 && i + 1 < count && hypot(p.x - last.x, p.y - last.y) < DETAIL_MIN)
            continue;
        buffer_format(canvas->out, "%c%.1f,%.1f", i ? ' ' : 'M', p.x, p.y);
        last = p;
    }
}

void canvas_region(const struct canvas *canvas, struct region region)
{
    for (const struct part *part = region.parts; part < region.parts + region.count; part++)
        for (size_t r = 0; r < part->count; r++) {
            canvas_line(canvas, part->rings[r].points, part->rings[r].count);
            buffer_format(canvas->out, "Z");
        }
}

/* Appends up to `limit` columns of the text, unless `out` is NULL, and returns how many. */
static size_t append_columns(struct buffer *out, const char *text, size_t limit)
{
    struct buffer printable = {0};
    text_append_printable(&printable, text_of(text));
    size_t columns = 0;
    const uint8_t *at = (const uint8_t *)buffer_string(&printable), *next = NULL;
    for (ucs4_t c = 0; (next = u8_next(&c, at)); at = next) {
        bool is_cut = columns + 1 >= limit && *next;
        columns += uc_width(c, "UTF-8") == 2 ? 2 : 1;
        if (out && is_cut)
            buffer_format(out, "&#8230;");
        else if (out && (c == '<' || c == '>' || c == '&' || c == '"'))
            buffer_format(out, "&#%u;", c);
        else if (out && c != 0xfffe && c != 0xffff) /* which XML forbids */
            buffer_append(out, at, (size_t)(next - at));
        if (is_cut)
            break;
    }
    buffer_free(&printable);
    return columns;
}

void canvas_text(const struct canvas *canvas, const char *text)
{
    append_columns(canvas->out, text, SIZE_MAX);
}

void canvas_name(const struct canvas *canvas, const char *name)
{
    append_columns(canvas->out, name, CANVAS_NAME_COLUMNS_MAX);
}

double canvas_name_width(const char *name, double font_size)
{
    return (double)append_columns(NULL, name, CANVAS_NAME_COLUMNS_MAX) * COLUMN_WIDTH * font_size;
}
