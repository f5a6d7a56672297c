/* The `positions` request, from a tree to the engine's batch. */
#ifndef PROTO_POSITIONS_DECODE_H
#define PROTO_POSITIONS_DECODE_H

#include "lib/base/value.h"
#include "lib/engine/position_batch.h"
#include "proto/refusal.h"

/* Reads everything but `world` and the event cursor. The batch borrows from the request and the
 * arena. A bad row is only marked; anything else that is wrong refuses the whole request. */
bool positions_read(const struct value *request, struct arena *arena, struct batch *batch,
                    struct refusal *refusal);

#endif
