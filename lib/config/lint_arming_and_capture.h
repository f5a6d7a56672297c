/* Warnings of a zone whose `armed`, `capture`, `follow` or kinds cannot do what they seem to. */
#ifndef LIB_CONFIG_LINT_ARMING_AND_CAPTURE_H
#define LIB_CONFIG_LINT_ARMING_AND_CAPTURE_H

#include "lib/config/factions.h"
#include "lib/config/zone.h"

void lint_live_zone(const struct zone *zone, struct relations relations, struct problems *problems);

#endif
