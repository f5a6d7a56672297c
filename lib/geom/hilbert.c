#include "lib/geom/hilbert.h"

#include "lib/geom/segment.h"

static uint64_t cell_of(double coordinate)
{
    double within = lesser(greater(coordinate, -COORDINATE_MAX), COORDINATE_MAX);
    return (uint64_t)(int64_t)(within * 0x1p33) + (UINT64_C(1) << 63);
}

struct hilbert hilbert_of(struct point p)
{
    uint64_t x = cell_of(p.x), y = cell_of(p.y);
    struct hilbert place = {0, 0};
    for (int bit = 63; bit >= 0; bit--) {
        uint64_t right = x >> bit & 1, up = y >> bit & 1;
        place.high = place.high << 2 | place.low >> 62;
        place.low = place.low << 2 | ((3 * right) ^ up);
        /* In a lower quadrant the curve is mirrored in one diagonal or the other. */
        uint64_t lower = up - 1, change = ((x ^ y) ^ -right) & lower;
        x ^= change;
        y ^= change;
    }
    return place;
}
