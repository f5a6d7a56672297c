/* The `positions` op. */
#ifndef DAEMON_OPS_POSITIONS_H
#define DAEMON_OPS_POSITIONS_H

#include "daemon/ops/op.h"

/* Puts `call->refusal`, of a batch that never reached the engine, where an operator will see it: a
 * game seldom shows its replies to anyone. */
void positions_note_refusal(struct call *call);

#endif
