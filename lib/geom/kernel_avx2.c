/* The kernels for AVX2 with FMA. kernel_body.h says what each primitive does. */
#include "lib/geom/kernel_types.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDTH 8
#define TARGET __attribute__((target("avx2,fma")))
#define INLINE TARGET __attribute__((always_inline)) static inline

typedef __m256 lanes;

/* Two points, as x y x y. */
INLINE __m128 load_pair(const struct point *points, struct point origin)
{
    __m256d origins = _mm256_setr_pd(origin.x, origin.y, origin.x, origin.y);
    return _mm256_cvtpd_ps(_mm256_loadu_pd((const double *)points) - origins);
}

INLINE void store_halves(double *first, double *second, lanes a)
{
    _mm256_storeu_pd(first, _mm256_cvtps_pd(_mm256_castps256_ps128(a)));
    _mm256_storeu_pd(second, _mm256_cvtps_pd(_mm256_extractf128_ps(a, 1)));
}

INLINE lanes splat(float a)
{
    return _mm256_set1_ps(a);
}

INLINE lanes load(const float *from)
{
    return _mm256_loadu_ps(from);
}

INLINE void store(float *to, lanes a)
{
    _mm256_storeu_ps(to, a);
}

INLINE lanes mul_add(lanes a, lanes b, lanes c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE lanes mul_sub(lanes a, lanes b, lanes c)
{
    return _mm256_fnmadd_ps(a, b, c);
}

INLINE lanes least(lanes a, lanes b)
{
    return _mm256_min_ps(a, b);
}

INLINE lanes most(lanes a, lanes b)
{
    return _mm256_max_ps(a, b);
}

INLINE lanes magnitude(lanes a)
{
    return _mm256_andnot_ps(splat(-0.0F), a);
}

INLINE lanes root(lanes a)
{
    return _mm256_sqrt_ps(a);
}

INLINE lanes least_above(lanes a, lanes b, lanes limit)
{
    /* Lanes within the limit become NaN, for which the minimum is its second operand. */
    return least(_mm256_or_ps(b, _mm256_cmp_ps(b, limit, _CMP_LE_OQ)), a);
}

INLINE lanes overhang(lanes a, lanes half)
{
    return most(magnitude(a), half) - half;
}

INLINE lanes flip(lanes a, lanes b)
{
    return _mm256_xor_ps(a, b);
}

INLINE lanes crossing(lanes a, lanes b, lanes c)
{
    return _mm256_and_ps(_mm256_xor_ps(a, b), c);
}

INLINE lanes with_sign(lanes a, lanes b)
{
    return _mm256_or_ps(a, _mm256_and_ps(b, splat(-0.0F)));
}

INLINE unsigned negatives(lanes a)
{
    return (unsigned)_mm256_movemask_ps(a);
}

INLINE unsigned at_most(lanes a, lanes b)
{
    return negatives(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

INLINE float lowest(lanes a)
{
    __m128 four = _mm_min_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps(a, 1));
    __m128 two = _mm_min_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_min_ss(two, _mm_movehdup_ps(two)));
}

INLINE void load_points(const struct point *points, struct point origin, lanes *x, lanes *y)
{
    lanes a = _mm256_setr_m128(load_pair(points, origin), load_pair(points + 4, origin));
    lanes b = _mm256_setr_m128(load_pair(points + 2, origin), load_pair(points + 6, origin));
    *x = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(2, 0, 2, 0));
    *y = _mm256_shuffle_ps(a, b, _MM_SHUFFLE(3, 1, 3, 1));
}

INLINE void store_doubles(double *to, lanes a)
{
    store_halves(to, to + 4, a);
}

INLINE void store_estimates(struct estimate *to, lanes low, lanes high)
{
    store_halves((double *)to, (double *)(to + 4), _mm256_unpacklo_ps(low, high));
    store_halves((double *)(to + 2), (double *)(to + 6), _mm256_unpackhi_ps(low, high));
}

#include "lib/geom/kernel_body.h"

GROUP_FUNCTIONS(extern, kernel_avx2, 8)

const struct kernel kernel_avx2 = KERNEL("avx2", kernel_avx2);
#endif
