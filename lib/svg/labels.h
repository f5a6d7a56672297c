/* Finding room for labels on a map. Everything here is in pixels, but for outlines. */
#ifndef LIB_SVG_LABELS_H
#define LIB_SVG_LABELS_H

#include <stdint.h>

#include "lib/svg/canvas.h"

/* How much it would cost to cover each small square of the map. */
struct labels {
    const struct canvas *canvas;
    uint8_t *costs;
    int columns, rows;
    double room; /* the area that further labels may cover */
};

enum label_cost { LABEL_OVER_BAND = 1, LABEL_OVER_ZONE = 6, LABEL_OVER_MARK = 40 };

struct label {
    struct box box;
    bool has_leader; /* it is far enough from its zone to need a line to it */
    struct point leader_from, leader_to;
};

/* Release with labels_free(). */
struct labels labels_new(const struct canvas *canvas);
void labels_free(struct labels *labels);

/* Makes labels shun a box, or the edges of a region, which is on the ground. */
void labels_shun_box(struct labels *labels, struct box box, enum label_cost cost);
void labels_shun_edges(struct labels *labels, struct region region, enum label_cost cost);

/* Takes the best free place for a label of `size`: inside the outline, or else around it and its
 * band of `ring`. Returns false if there is none, or labels cover enough of the map. */
bool labels_place(struct labels *labels, const struct outline *outline, double ring,
                  struct point size, struct label *label);

#endif
