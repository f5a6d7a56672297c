/* Preparing an outline for the kernels. Private to lib/geom and its tests. */
#ifndef LIB_GEOM_KERNEL_EDGES_H
#define LIB_GEOM_KERNEL_EDGES_H

#include "lib/geom/kernel_types.h"

struct outline {
    struct edges edges;
    struct disc disc;
    struct box box;
    struct ring *rings;
    size_t ring_count;
};

/* The disc must hold the rings, of which there may be none. Release with edges_free(). */
struct edges edges_new(const struct ring *rings, size_t count, struct disc disc);

void edges_free(struct edges *edges);

#endif
