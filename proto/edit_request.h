/* The requests that edit a world, from a tree to the engine. The daemon serves them through this,
 * and a replay repeats them. */
#ifndef PROTO_EDIT_REQUEST_H
#define PROTO_EDIT_REQUEST_H

#include "lib/engine/edits/edits.h"
#include "proto/refusal.h"

/* `op` is zone.set, zone.delete, zone.revert, zone.restore, relation.set, relation.revert or reset.
 * Of `options` it takes `now`, `by`, `share_bytes` and `shapes`; the request gives the rest.
 * Returns false, having changed nothing, if it is refused. */
bool edit_request_apply(struct engine *engine, const char *op, const char *world,
                        const struct value *request, struct edit_options options,
                        struct arena *arena, struct refusal *refusal);

/* The maps that a `zone.set` gives, in `zone` or `zones`. Returns false unless it has just one of
 * those. */
bool edit_request_zones(const struct value *request, const struct value **zones, size_t *count);

struct world_zones;

/* The edits that each pair of an owner and a faction has now, in the form of `relation_edits`.
 * `pairs` is the `expect` of a relation's edit that was accepted. */
struct value edit_request_relation_edits(const struct world_zones *in_force,
                                         const struct value *pairs, struct arena *arena);

#endif
