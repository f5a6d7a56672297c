/* What frames a map: its grid, and around it the coordinates, the scale and the legend. */
#ifndef LIB_SVG_GRID_AND_LEGEND_H
#define LIB_SVG_GRID_AND_LEGEND_H

#include "lib/config/zone.h"
#include "lib/svg/canvas.h"
#include "lib/svg/palette.h"

/* In pixels; the legend is below the bottom margin. */
enum { MARGIN_TOP = 44, MARGIN_RIGHT = 36, MARGIN_BOTTOM = 40 };

/* What the map turned out to hold. */
struct legend {
    struct palette palette;
    bool has_bands, has_disabled, has_unarmed, has_scheduled, has_capture, has_recording;
    size_t alarms, breaches, escalations, warnings;
    size_t unlabelled, unplaced; /* the last are following zones without a place */
};

/* Wide enough for the coordinates. */
double frame_left_margin(const struct canvas *canvas);

void frame_draw_grid(const struct canvas *canvas);

/* The border, the coordinates, the title and the scale. */
void frame_draw(const struct canvas *canvas, enum up up, const char *title);

/* Returns the y at which it ends. */
double frame_draw_legend(const struct canvas *canvas, struct legend *legend);

#endif
