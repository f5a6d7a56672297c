/* Sines and cosines in plain arithmetic. Those of the C library differ between systems in the last
 * bit, which could put an entity on another side of a turned zone's edge. */
#include <math.h>

#include "lib/geom/point.h"

/* The Taylor series after its first term: of the cosine for `first` 1, or of sin(x) / x for 2.
 * Up to an eighth of a turn, the terms that are left out come to less than 1e-19. */
static double series_tail(double x, int first)
{
    double tail = 0;
#pragma GCC unroll 9
    for (int n = first + 16; n >= first; n -= 2)
        tail = x * x * (-1.0 / (n * (n + 1))) * (1 + tail);
    return tail;
}

struct point point_direction(double degrees)
{
    int quarters;
    double rest = remquo(degrees, 90, &quarters) * (M_PI / 180);
    struct point direction = {1 + series_tail(rest, 1), rest + rest * series_tail(rest, 2)};
    for (int turn = 0; turn < (quarters & 3); turn++)
        direction = (struct point){-direction.y, direction.x};
    return direction;
}
