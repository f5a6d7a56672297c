/* The kernels for NEON on 64-bit Arm. kernel_body.h says what each primitive does. */
#include "lib/geom/kernel_types.h"

#ifdef __aarch64__
#include <arm_neon.h>

#define WIDTH 4
#define TARGET
#define INLINE TARGET __attribute__((always_inline)) static inline

typedef float32x4_t lanes;

INLINE uint32x4_t bits_of(lanes a)
{
    return vreinterpretq_u32_f32(a);
}

/* Each lane is all ones or all zeros. */
INLINE unsigned mask_of(uint32x4_t truths)
{
    return vaddvq_u32(truths & (uint32x4_t){1, 2, 4, 8});
}

INLINE lanes narrow(float64x2_t first, float64x2_t second, double origin)
{
    return vcvt_high_f32_f64(vcvt_f32_f64(first - origin), second - origin);
}

INLINE lanes splat(float a)
{
    return vdupq_n_f32(a);
}

INLINE lanes load(const float *from)
{
    return vld1q_f32(from);
}

INLINE void store(float *to, lanes a)
{
    vst1q_f32(to, a);
}

INLINE lanes mul_add(lanes a, lanes b, lanes c)
{
    return vfmaq_f32(c, a, b);
}

INLINE lanes mul_sub(lanes a, lanes b, lanes c)
{
    return vfmsq_f32(c, a, b);
}

INLINE lanes least(lanes a, lanes b)
{
    return vminq_f32(a, b);
}

INLINE lanes most(lanes a, lanes b)
{
    return vmaxq_f32(a, b);
}

INLINE lanes magnitude(lanes a)
{
    return vabsq_f32(a);
}

INLINE lanes root(lanes a)
{
    return vsqrtq_f32(a);
}

INLINE lanes least_above(lanes a, lanes b, lanes limit)
{
    return vbslq_f32(vcgtq_f32(b, limit), least(a, b), a);
}

INLINE lanes overhang(lanes a, lanes half)
{
    return most(magnitude(a), half) - half;
}

INLINE lanes flip(lanes a, lanes b)
{
    return vreinterpretq_f32_u32(bits_of(a) ^ bits_of(b));
}

INLINE lanes crossing(lanes a, lanes b, lanes c)
{
    return vreinterpretq_f32_u32((bits_of(a) ^ bits_of(b)) & bits_of(c));
}

INLINE lanes with_sign(lanes a, lanes b)
{
    return vbslq_f32(bits_of(splat(-0.0F)), b, a);
}

INLINE unsigned negatives(lanes a)
{
    return mask_of(vcltzq_s32(vreinterpretq_s32_f32(a)));
}

INLINE unsigned at_most(lanes a, lanes b)
{
    return mask_of(vcleq_f32(a, b));
}

INLINE float lowest(lanes a)
{
    return vminvq_f32(a);
}

INLINE void load_points(const struct point *points, struct point origin, lanes *x, lanes *y)
{
    float64x2x2_t first = vld2q_f64((const double *)points);
    float64x2x2_t second = vld2q_f64((const double *)(points + 2));
    *x = narrow(first.val[0], second.val[0], origin.x);
    *y = narrow(first.val[1], second.val[1], origin.y);
}

INLINE void store_doubles(double *to, lanes a)
{
    vst1q_f64(to, vcvt_f64_f32(vget_low_f32(a)));
    vst1q_f64(to + 2, vcvt_high_f64_f32(a));
}

INLINE void store_estimates(struct estimate *to, lanes low, lanes high)
{
    store_doubles((double *)to, vzip1q_f32(low, high));
    store_doubles((double *)(to + 2), vzip2q_f32(low, high));
}

#include "lib/geom/kernel_body.h"

GROUP_FUNCTIONS(static, group, 8)

const struct kernel kernel_neon = KERNEL("neon", group);
#endif
