/* An order of points in which neighbours in the order are neighbours on the ground. */
#ifndef LIB_GEOM_HILBERT_H
#define LIB_GEOM_HILBERT_H

#include <stdint.h>

#include "lib/geom/point.h"

/* A place along one Hilbert curve that fills the whole range of coordinates, 2^-33 at a step. */
struct hilbert {
    uint64_t high, low;
};

/* Points beyond the range count as on its edge. */
struct hilbert hilbert_of(struct point p);

/* Negative, zero or positive, as for qsort(). */
static inline int hilbert_compare(struct hilbert a, struct hilbert b)
{
    if (a.high != b.high)
        return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

#endif
