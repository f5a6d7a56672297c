/* Warnings about the geometry of a valid zone file. They cost more than a load should. */
#ifndef LIB_CONFIG_REVIEW_H
#define LIB_CONFIG_REVIEW_H

#include "lib/config/zone_file.h"

/* Warns of duplicate zones and stray points, then calls review_neighbours(). */
void review_zones(const struct zone_file *file, const struct kernel *kernel,
                  struct problems *problems);

/* Warns once for each zone that an enemy's zone overlaps, or reaches with its band. The work is
 * bounded: on a tangle of thousands of near misses it warns that it stopped, and where. */
void review_neighbours(const struct zone_file *file, const struct kernel *kernel,
                       struct problems *problems);

#endif
