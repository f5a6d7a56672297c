/* Run-time edits in a fleet. Each is tried on a copy of its world, the result is stored in the
 * bucket, and only then is it made and acknowledged. Any node may take one. */
#ifndef DAEMON_FLEET_EDIT_SYNC_H
#define DAEMON_FLEET_EDIT_SYNC_H

#include "daemon/fleet/fleet_world.h"

/* Gives the world the changes in the record that it has not seen. So every node's journal has
 * every world's edits, and one that starts while NATS is down still knows who holds a base. */
void edit_sync_follow_record(struct fleet_world *world);

/* Whether the record has edits that this release cannot read. They are never replaced. */
bool edit_sync_is_unreadable(const struct fleet_world *world);

/* Answers the edits that NATS cannot store, or has not stored in time. */
void edit_sync_end_waits(struct fleet_world *world);

/* These three require NATS and no pending write, and return false if they had nothing to do. */

/* Takes a refused edit out of the bucket, or keeps it from arriving there late. */
bool edit_sync_undo(struct fleet_world *world);

/* Works on the oldest edit that waits. */
bool edit_sync_pursue(struct fleet_world *world);

/* Writes `record` with the world's edits, if those have changed without the bucket: by a capture or
 * a new mission, for instance. */
bool edit_sync_store_changes(struct fleet_world *world, struct world_record record);

#endif
