/* Which node has a world, and in which epoch. */
#ifndef DAEMON_FLEET_CLAIM_H
#define DAEMON_FLEET_CLAIM_H

#include "daemon/fleet/tenancy.h"

/* Whether its batches go straight through. `world` may be NULL. */
static inline bool claim_is_served(const struct world *world)
{
    return world && world->is_online && world->epoch;
}

/* The first is told of an epoch whose events come after `after_seq`, and the second of any new
 * deed. An epoch is unsettled until the deed gives it to this node, or has a later one. */
void claim_note_epoch(struct tenancy *tenancy, uint64_t epoch, uint64_t after_seq);
void claim_note_deed(struct tenancy *tenancy);

/* Whether no event up to `seq` is of an unsettled epoch. Only then may they be relayed: such an
 * `online` would void the alarms of a node that, if this one died, would never learn of it. */
bool claim_is_settled_up_to(const struct fleet *fleet, uint64_t seq);

/* Hands the world over if the deed has a later epoch. */
void claim_follow_deed(struct tenancy *tenancy);

/* Serves the batches that need wait no longer, or must not: without a claim, if it comes to that.
 */
void claim_end_waits(struct tenancy *tenancy);

/* Whether the deed has the world online at a node that has long been silent. */
bool claim_is_orphaned(const struct tenancy *tenancy);

/* Works on a claim for a batch that waits, for an epoch that was begun without one, or for an
 * orphan. Returns false if there is none to make. Like the next, it requires NATS and a clerk that
 * is free. */
bool claim_pursue(struct tenancy *tenancy);

/* Writes the deed of a world that this node has, if its edits, its run or its being online have
 * changed without one: a new mission drops transient edits, for instance. */
void claim_keep_up(struct tenancy *tenancy);

#endif
