/* libpicket's version. */
#include <picket/picket.h>

#include "lib/base/version.h"

const char *picket_library_version(void)
{
    return picket_version;
}
