/* This node's copy of a world's edits, and the stamps that its journal keeps with them.
 *
 * The copy can change without the bucket: by a capture, a new run or a reset, and in any way while
 * the daemon is outside its fleet. Such changes are found by their digests, and stamped. */
#ifndef DAEMON_FLEET_OWN_EDITS_H
#define DAEMON_FLEET_OWN_EDITS_H

#include "daemon/fleet/edit_merge.h"
#include "daemon/fleet/fleet_world.h"

/* Stamps what has changed before this start. */
void own_edits_start(struct fleet_world *world);

/* Stamps what has changed since the last call, if the world is online here or this node's. At any
 * other node that is the work of a reload, which must not pass for an edit. */
void own_edits_notice(struct fleet_world *world);

/* The same at any node, after a request has changed them. */
void own_edits_stamp(struct fleet_world *world);

/* Later than any that this node has given the world. */
struct stamp own_edits_next_stamp(struct fleet_world *world, const struct edit_stamps *stamps);

/* The caller frees what these two give. The copy borrows from `exported`, which is appended to. */
struct edit_stamps own_edits_stamps(const struct fleet_world *world);
struct edit_copy own_edits_copy(const struct fleet_world *world, struct buffer *exported);

/* Stores stamps for the edits as they are, or are about to be. */
void own_edits_set_stamps(struct fleet_world *world, struct edit_stamps *stamps);

/* Replaces the edits, and takes stamps for them, which it changes. */
void own_edits_import(struct fleet_world *world, struct text exported, struct edit_stamps *stamps,
                      bool is_merged);

#endif
