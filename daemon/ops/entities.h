/* A world's entities, as the `entities` op tells them. Any thread may pack its own engine. */
#ifndef DAEMON_OPS_ENTITIES_H
#define DAEMON_OPS_ENTITIES_H

#include "daemon/ops/pack_zone_states.h"

#define ENTITIES_LISTED_MAX 5000

/* Whether the filter lets the entity be seen. With zones or owners, it must be in such a zone. */
bool entities_filter_passes(const struct filter *filter, const struct entity_view *entity);

/* Adds `entities`, `total`, `online`, `time` and `placed`. */
void entities_pack(struct pack_open *reply, const struct world_view *world,
                   const struct filter *filter, uint64_t limit);

#endif
