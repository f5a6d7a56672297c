/* An SVG picture of a piece of ground. Pixels run right and down from the map's top left corner. */
#ifndef LIB_SVG_CANVAS_H
#define LIB_SVG_CANVAS_H

#include <math.h>

#include "lib/base/buffer.h"
#include "lib/polygon_ops/region.h"

/* Longer names are cut short, with an ellipsis. */
#define CANVAS_NAME_COLUMNS_MAX 28

struct canvas {
    struct buffer *out;
    struct box ground;
    double scale;         /* pixels for each ground unit */
    double width, height; /* of the map, in pixels */
};

/* A map whose longer side has `size` pixels. It shows `ground`, widened if that is a thin strip. */
struct canvas canvas_fit(struct box ground, double size);

struct point canvas_pixel(const struct canvas *canvas, struct point ground);

/* The same box in pixels. */
struct box canvas_box(const struct canvas *canvas, struct box ground);

/* Whether any of a box on the ground is in view. */
bool canvas_shows(const struct canvas *canvas, struct box ground);

/* Each appends path data: an open line, or the closed rings of a region. */
void canvas_line(const struct canvas *canvas, const struct point *ground, size_t count);
void canvas_region(const struct canvas *canvas, struct region region);

/* Appends what a user typed, as text that cannot end an element or an attribute. */
void canvas_text(const struct canvas *canvas, const char *text);

/* As canvas_text(), cut to CANVAS_NAME_COLUMNS_MAX; and about how many pixels wide that is. */
void canvas_name(const struct canvas *canvas, const char *name);
double canvas_name_width(const char *name, double font_size);

static inline struct box box_join(struct box a, struct box b)
{
    return (struct box){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y)},
                        {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y)}};
}

#endif
