/* What frames a map: its grid, and around it the coordinates, the scale and the legend. */
#ifndef LIB_SHAPE_MARGINS_H
#define LIB_SHAPE_MARGINS_H

#include "lib/config/zone.h"
#include "lib/shape/canvas.h"
#include "lib/shape/palette.h"

/* In pixels; the legend is below the bottom margin. */
enum { MARGIN_TOP = 44, MARGIN_RIGHT = 36, MARGIN_BOTTOM = 40 };

/* What the map turned out to hold. */
struct legend {
    struct palette palette;
    bool has_bands, has_disabled, has_recording;
    size_t alarms, breaches, unlabelled;
};

/* Wide enough for the coordinates. */
double margins_left(const struct canvas *canvas);

void margins_draw_grid(const struct canvas *canvas);

/* The border, the coordinates, the title and the scale. */
void margins_draw_frame(const struct canvas *canvas, enum up up, const char *title);

/* Returns the y at which it ends. */
double margins_draw_legend(const struct canvas *canvas, struct legend *legend);

#endif
