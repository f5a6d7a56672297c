/* What is in force in a world, in the zone file's form. Any thread may use its own engine. */
#ifndef DAEMON_OPS_ZONE_DOCUMENT_H
#define DAEMON_OPS_ZONE_DOCUMENT_H

#include "daemon/ops/pack_zone_states.h"

/* A map of the file's settings, and of the `factions` and `zones` that pass the filter. */
struct value zone_document(const struct world_zones *in_force, const struct filter *filter,
                           struct arena *arena);

#endif
