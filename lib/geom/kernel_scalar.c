/* The kernels in plain C, a lane at a time. kernel_body.h says what each primitive does. */
#include <math.h>

#include "lib/geom/kernel_types.h"

#define WIDTH 1
#define TARGET
#define INLINE TARGET __attribute__((always_inline)) static inline

typedef float lanes;

union word {
    float real;
    uint32_t bits;
};

INLINE uint32_t bits_of(float a)
{
    return (union word){.real = a}.bits;
}

INLINE lanes splat(float a)
{
    return a;
}

INLINE lanes load(const float *from)
{
    return *from;
}

INLINE void store(float *to, lanes a)
{
    *to = a;
}

INLINE lanes mul_add(lanes a, lanes b, lanes c)
{
    return c + a * b;
}

INLINE lanes mul_sub(lanes a, lanes b, lanes c)
{
    return c - a * b;
}

INLINE lanes least(lanes a, lanes b)
{
    return a < b ? a : b;
}

INLINE lanes most(lanes a, lanes b)
{
    return a > b ? a : b;
}

INLINE lanes magnitude(lanes a)
{
    return fabsf(a);
}

INLINE lanes root(lanes a)
{
    return sqrtf(a);
}

INLINE lanes least_above(lanes a, lanes b, lanes limit)
{
    return b > limit ? least(a, b) : a;
}

INLINE lanes overhang(lanes a, lanes half)
{
    return most(fabsf(a), half) - half;
}

INLINE lanes flip(lanes a, lanes b)
{
    return (union word){.bits = bits_of(a) ^ bits_of(b)}.real;
}

INLINE lanes crossing(lanes a, lanes b, lanes c)
{
    return (union word){.bits = (bits_of(a) ^ bits_of(b)) & bits_of(c)}.real;
}

INLINE lanes with_sign(lanes a, lanes b)
{
    return copysignf(a, b);
}

INLINE unsigned negatives(lanes a)
{
    return bits_of(a) >> 31;
}

INLINE unsigned at_most(lanes a, lanes b)
{
    return a <= b;
}

INLINE float lowest(lanes a)
{
    return a;
}

INLINE void load_points(const struct point *points, struct point origin, lanes *x, lanes *y)
{
    *x = (float)(points->x - origin.x);
    *y = (float)(points->y - origin.y);
}

INLINE void store_doubles(double *to, lanes a)
{
    *to = a;
}

INLINE void store_estimates(struct estimate *to, lanes low, lanes high)
{
    *to = (struct estimate){low, high};
}

#include "lib/geom/kernel_body.h"

GROUP_FUNCTIONS(static, group, 8)

const struct kernel kernel_scalar = KERNEL("scalar", group);
