/* Warns of schedules that no zone uses. A game may use them at run time, so a load does not. */
#ifndef LIB_CONFIG_LINT_SCHEDULES_H
#define LIB_CONFIG_LINT_SCHEDULES_H

#include "lib/config/zone_file.h"

void lint_schedules(const struct zone_file *file, struct problems *problems);

#endif
