/* Run-time edits in a fleet. Each is tried on a copy of its world, the result is stored in the
 * bucket, and only then is it made and acknowledged. Any node may take one. */
#ifndef DAEMON_FLEET_AMEND_H
#define DAEMON_FLEET_AMEND_H

#include "daemon/fleet/tenancy.h"

/* Gives the world the deed's edits if they are later than its own. So every node's journal has
 * every world's edits, and one that starts while NATS is down still knows who holds a base. */
void amend_follow_deed(struct tenancy *tenancy);

/* Answers the edits that NATS cannot store, or has not stored in time. */
void amend_end_waits(struct tenancy *tenancy);

/* These two require NATS and a clerk that is free, and return false if they had nothing to do.
 * The first takes a refused edit out of the bucket, or keeps it from arriving there late. */
bool amend_undo(struct tenancy *tenancy);
bool amend_pursue(struct tenancy *tenancy);

/* Gives `deed` the world's edits as a new edition, which borrows from `edits`. Returns false,
 * leaving `edits` empty, if it has them already or cannot have them. */
bool amend_deed(const struct tenancy *tenancy, struct deed *deed, struct buffer *edits);

#endif
