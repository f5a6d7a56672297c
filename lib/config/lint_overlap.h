/* Warnings about zones that lie in or near each other. */
#ifndef LIB_CONFIG_LINT_OVERLAP_H
#define LIB_CONFIG_LINT_OVERLAP_H

#include "lib/config/zone_file.h"

/* Warns once for each zone that an enemy's zone overlaps, or reaches with its band, and for each
 * disarmed one inside another that it does not shield from. The work is bounded: on a tangle of
 * thousands of near misses it warns that it stopped, and where. */
void lint_overlap(const struct zone_file *file, const struct kernel *kernel,
                  struct problems *problems);

#endif
