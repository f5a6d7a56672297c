#include <stdlib.h>

#include "daemon/cli/command.h"

const struct kernel *command_kernel(void)
{
    const char *name = getenv("PICKET_KERNEL");
    const struct kernel *kernel = kernel_find(name);
    if (!kernel)
        command_fail("PICKET_KERNEL is \"%s\", which this processor does not run; the kernels are "
                     "scalar, avx2, avx512 and neon, and the fastest here is %s",
                     name, kernel_name(kernel_find(NULL)));
    return kernel;
}
