/* Which node has a world, and in which epoch.
 *
 * A reader of the stream believes the highest epoch that it has seen. So each epoch that reaches
 * the stream is in the record or below it, and an epoch that nobody can end is voided by a later
 * one. */
#ifndef DAEMON_FLEET_CLAIM_H
#define DAEMON_FLEET_CLAIM_H

#include "daemon/fleet/fleet_world.h"

/* The first is told of an epoch begun here, whose events come after `after_seq`, and the second of
 * any new record. An epoch is unsettled until the record gives it to this node, or has a later one.
 */
void claim_note_epoch(struct fleet_world *world, uint64_t epoch, uint64_t after_seq);
void claim_note_record(struct fleet_world *world);

/* Whether no event up to `seq` is of an unsettled epoch. Only then may they be relayed: such an
 * `online` would void the alarms of a node that, if this one died, would never learn of it. */
bool claim_is_settled_up_to(const struct fleet *fleet, uint64_t seq);

/* Hands the world over if the record has a later epoch. */
void claim_follow_record(struct fleet_world *world);

/* Serves the batches that need not wait any longer, and without a claim those that must not. */
void claim_end_waits(struct fleet_world *world);

/* Whether the stream may have open alarms of the world, and no node is going to end them. */
bool claim_is_orphaned(const struct fleet_world *world);

/* Works on a claim for a batch that waits, for an epoch that was begun without one, or for an
 * orphan. Returns false if there is none to make. It requires NATS, and no pending write. */
bool claim_pursue(struct fleet_world *world);

/* The record as it should now be, edits aside. Returns whether that is worth a write. */
bool claim_refresh_record(struct fleet_world *world, struct world_record *record);

#endif
