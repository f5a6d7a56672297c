/* Warnings about the geometry of a valid zone file. They cost more than a load should. */
#ifndef LIB_CONFIG_LINT_GEOMETRY_H
#define LIB_CONFIG_LINT_GEOMETRY_H

#include "lib/config/zone_file.h"

/* Warns of duplicate zones and stray points, then calls lint_overlap(). */
void lint_geometry(const struct zone_file *file, const struct kernel *kernel,
                   struct problems *problems);

#endif
