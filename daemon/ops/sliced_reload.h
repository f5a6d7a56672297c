/* Puts reloaded zone files in force world by world, a slice of time at a go. A world that is asked
 * about meanwhile is reloaded first, so nobody sees its old zones after the reload's event. */
#ifndef DAEMON_OPS_SLICED_RELOAD_H
#define DAEMON_OPS_SLICED_RELOAD_H

#include "daemon/ops/op_context.h"

/* Once the live configuration has changed. The old files and `problems`, which gets the warnings,
 * must last until sliced_reload_go_on() has returned true. */
void sliced_reload_begin(struct op_context *ops, struct problems *problems);

/* Returns whether every world is reloaded, as each is once the daemon stops. */
bool sliced_reload_go_on(struct op_context *ops);

/* Before a request about this world. One that is in the midst of a step stays due. */
void sliced_reload_catch_up(struct op_context *ops, const char *world);
bool sliced_reload_is_due(const struct op_context *ops, const char *world);

#endif
