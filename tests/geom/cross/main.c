/* The comparisons of test_kernels.c for a processor that is emulated, where Check is not built. */
#include "lib/geom/kernel.h"
#include "tests/geom/compare.h"

int main(void)
{
    bool good = kernel_find("neon") || compare_fail("there is no NEON kernel to test");
    for (unsigned seed = 0; good && seed < COMPARE_OUTLINE_SEEDS; seed++)
        good = compare_outline(seed);
    for (unsigned seed = 0; good && seed < COMPARE_INDEX_SEEDS; seed++)
        good = compare_index(seed);
    return !good;
}
