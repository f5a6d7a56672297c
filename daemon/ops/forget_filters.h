/* What `forget` does to the run-time webhooks whose `entities` have the id. They get the alias in
 * its place, since to take it out would leave some with no filter. While stored events are being
 * renamed they have both, so that none of those passes them by. */
#ifndef DAEMON_OPS_FORGET_FILTERS_H
#define DAEMON_OPS_FORGET_FILTERS_H

#include "daemon/ops/op_context.h"
#include "lib/recording/value_anonymise.h"
#include "proto/refusal.h"

/* Packs a list of their names, and returns whether there are any. The world must not be busy. A
 * webhook that cannot be changed fills in `refusal`. */
bool forget_filters_add_alias(struct op_context *ops, const char *world,
                              const struct id_renaming *names, struct buffer *out,
                              struct refusal *refusal);

void forget_filters_remove_id(struct op_context *ops, const char *world,
                              const struct id_renaming *names, struct refusal *refusal);

#endif
