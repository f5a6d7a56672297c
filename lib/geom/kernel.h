/* The choice of instruction set for the 32-lane kernels. */
#ifndef LIB_GEOM_KERNEL_H
#define LIB_GEOM_KERNEL_H

#define KERNEL_LANES 32

struct kernel;

/* The kernel called "scalar", "avx2", "avx512" or "neon"; for NULL or "", the fastest that this
 * processor runs. Returns NULL for an unknown name or one that it cannot run. */
const struct kernel *kernel_find(const char *name);

const char *kernel_name(const struct kernel *kernel);

#endif
