/* All of libpicket. Link with `pkg-config --libs picket`, or CMake's picket::picket. */
#ifndef PICKET_PICKET_H
#define PICKET_PICKET_H

#include <picket/client.h>
#include <picket/engine.h>
#include <picket/polygon.h>

/* The release of the library that is running, such as "0.1.0". */
PICKET_API const char *picket_library_version(void);

#endif
