/* What still names an id after `forget`, because taking it out would change who is let in or who
 * may see what, or because it is in a file of the operator's. */
#ifndef DAEMON_OPS_FORGET_REMAINS_H
#define DAEMON_OPS_FORGET_REMAINS_H

#include "daemon/ops/op.h"

/* Adds `zones` and `remaining` to the reply. Call it once the entity is dropped and the edits are
 * renamed. Returns whether anything remains. */
bool forget_remains_pack(struct call *call, struct text id);

#endif
