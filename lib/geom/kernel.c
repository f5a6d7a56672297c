#include "lib/geom/kernel.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/geom/kernel_types.h"

const struct kernel *kernel_find(const char *name)
{
    const struct kernel *fastest_first[3];
    size_t count = 0;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
            fastest_first[count++] = &kernel_avx512;
        fastest_first[count++] = &kernel_avx2;
    }
#elif defined(__aarch64__)
    fastest_first[count++] = &kernel_neon;
#endif
    fastest_first[count++] = &kernel_scalar;

    for (size_t i = 0; i < count; i++) {
        if (!name || !*name || strcmp(name, fastest_first[i]->name) == 0)
            return fastest_first[i];
    }
    return NULL;
}

const char *kernel_name(const struct kernel *kernel)
{
    return kernel->name;
}

/* Windows has no aligned_alloc(). The byte before the lanes says how far in they begin. */
void *lanes_new(size_t bytes)
{
    size_t alignment = _Alignof(struct boxes);
    unsigned char *memory = memory_new(1, bytes + alignment);
    size_t offset = alignment - (uintptr_t)memory % alignment;
    memory[offset - 1] = (unsigned char)offset;
    return memory + offset;
}

void lanes_free(void *lanes)
{
    unsigned char *start = lanes;
    if (start)
        free(start - start[-1]);
}
