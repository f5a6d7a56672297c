/* Whether the game of a world that another node has is now here, or only one of its old batches. */
#ifndef DAEMON_FLEET_TAKEOVER_H
#define DAEMON_FLEET_TAKEOVER_H

#include "daemon/fleet/fleet_world.h"

enum takeover_result { TAKEOVER_PENDING, TAKEOVER_HERE, TAKEOVER_ELSEWHERE };

/* Judges a batch, asking the other node as needed. Call it again while it is pending. */
enum takeover_result takeover_judge_batch(struct fleet_world *world,
                                          const struct parked_call *batch);

/* Judges a world that was served here without a claim: the node that heard it last has it. */
enum takeover_result takeover_judge_unclaimed(struct fleet_world *world);

/* Whether the record alone shows that the batch is an old one. */
bool takeover_is_outdated(const struct fleet_world *world, const struct parked_call *batch);

/* Takes the other node's answer, which is empty if that node is not there. */
void takeover_take_answer(struct fleet_world *world, struct text answer);

#endif
