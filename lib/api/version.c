#include <picket/picket.h>

const char *picket_library_version(void)
{
    return PICKET_VERSION;
}
