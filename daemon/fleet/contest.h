/* Whether the game of a world that another node has is now here, or only one of its old batches. */
#ifndef DAEMON_FLEET_CONTEST_H
#define DAEMON_FLEET_CONTEST_H

#include "daemon/fleet/tenancy.h"

enum verdict { VERDICT_PENDING, VERDICT_HERE, VERDICT_ELSEWHERE };

/* Judges a batch, asking the other node as needed. Call it again while it is pending. */
enum verdict contest_batch(struct tenancy *tenancy, const struct hold *batch);

/* Judges a world that was served here without a claim: the node that heard it last has it. */
enum verdict contest_unclaimed(struct tenancy *tenancy);

/* Whether the deed alone shows that the batch is an old one. */
bool contest_is_outdated(const struct tenancy *tenancy, const struct hold *batch);

/* Takes the other node's answer, which is empty if it is not there, and advances. */
void contest_hear(struct tenancy *tenancy, struct text answer);

#endif
