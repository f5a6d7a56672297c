#include "lib/geom/kernel.h"

#include <string.h>

struct kernel {
    const char *name;
};

static const struct kernel scalar = {"scalar"};

const struct kernel *kernel_find(const char *name)
{
    return !name || !*name || strcmp(name, scalar.name) == 0 ? &scalar : NULL;
}

const char *kernel_name(const struct kernel *kernel)
{
    return kernel->name;
}
