/* The kernels for AVX-512 F and DQ. kernel_body.h says what each primitive does. */
#include "lib/geom/kernel_types.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WIDTH 16
#define TARGET __attribute__((target("avx512f,avx512dq,fma")))
#define INLINE TARGET __attribute__((always_inline)) static inline

/* For a range instruction: the lesser magnitude, with the first operand's sign. */
#define RANGE_CLAMP 0x2
/* Truth tables of three operands. */
#define A_XOR_B_THEN_AND_C 0x28
#define A_XOR_B_XOR_C 0x96
#define A_OR_BOTH_B_AND_C 0xf8

typedef __m512 lanes;

#define LOGIC(a, b, c, table)                                                                      \
    _mm512_castsi512_ps(_mm512_ternarylogic_epi32(_mm512_castps_si512(a), _mm512_castps_si512(b),  \
                                                  _mm512_castps_si512(c), table))

/* Eight points, as x y x y and so on. */
INLINE lanes load_eight(const struct point *points, struct point origin)
{
    __m512d origins = _mm512_broadcast_f64x2(_mm_setr_pd(origin.x, origin.y));
    __m256 first = _mm512_cvtpd_ps(_mm512_loadu_pd(points) - origins);
    __m256 second = _mm512_cvtpd_ps(_mm512_loadu_pd(points + 4) - origins);
    return _mm512_insertf32x8(_mm512_castps256_ps512(first), second, 1);
}

INLINE lanes splat(float a)
{
    return _mm512_set1_ps(a);
}

INLINE lanes load(const float *from)
{
    return _mm512_loadu_ps(from);
}

INLINE void store(float *to, lanes a)
{
    _mm512_storeu_ps(to, a);
}

INLINE lanes mul_add(lanes a, lanes b, lanes c)
{
    return _mm512_fmadd_ps(a, b, c);
}

INLINE lanes mul_sub(lanes a, lanes b, lanes c)
{
    return _mm512_fnmadd_ps(a, b, c);
}

INLINE lanes least(lanes a, lanes b)
{
    return _mm512_min_ps(a, b);
}

INLINE lanes most(lanes a, lanes b)
{
    return _mm512_max_ps(a, b);
}

INLINE lanes magnitude(lanes a)
{
    return _mm512_abs_ps(a);
}

INLINE lanes root(lanes a)
{
    return _mm512_sqrt_ps(a);
}

INLINE lanes least_above(lanes a, lanes b, lanes limit)
{
    return _mm512_mask_min_ps(a, _mm512_cmp_ps_mask(b, limit, _CMP_GT_OQ), a, b);
}

INLINE lanes overhang(lanes a, lanes half)
{
    return a - _mm512_range_ps(a, half, RANGE_CLAMP);
}

INLINE lanes flip(lanes a, lanes b)
{
    return (lanes)((__m512i)a ^ (__m512i)b);
}

#define FLIP_TWICE(a, b, c) LOGIC(a, b, c, A_XOR_B_XOR_C)

INLINE lanes crossing(lanes a, lanes b, lanes c)
{
    return LOGIC(a, b, c, A_XOR_B_THEN_AND_C);
}

INLINE lanes with_sign(lanes a, lanes b)
{
    return LOGIC(a, b, splat(-0.0F), A_OR_BOTH_B_AND_C);
}

INLINE unsigned negatives(lanes a)
{
    return _mm512_movepi32_mask(_mm512_castps_si512(a));
}

INLINE unsigned at_most(lanes a, lanes b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

INLINE float lowest(lanes a)
{
    return _mm512_reduce_min_ps(a);
}

INLINE void load_points(const struct point *points, struct point origin, lanes *x, lanes *y)
{
    lanes a = load_eight(points, origin), b = load_eight(points + 8, origin);
    __m512i even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    __m512i odd = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    *x = _mm512_permutex2var_ps(a, even, b);
    *y = _mm512_permutex2var_ps(a, odd, b);
}

INLINE void store_doubles(double *to, lanes a)
{
    _mm512_storeu_pd(to, _mm512_cvtps_pd(_mm512_castps512_ps256(a)));
    _mm512_storeu_pd(to + 8, _mm512_cvtps_pd(_mm512_extractf32x8_ps(a, 1)));
}

INLINE void store_estimates(struct estimate *to, lanes low, lanes high)
{
    __m512i first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    __m512i second =
        _mm512_setr_epi32(8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    store_doubles((double *)to, _mm512_permutex2var_ps(low, first, high));
    store_doubles((double *)(to + 8), _mm512_permutex2var_ps(low, second, high));
}

#include "lib/geom/kernel_body.h"

const struct kernel kernel_avx512 = KERNEL("avx512", kernel_avx2);
#endif
