/* For the ops that show the whole world unless they are given owners. */
#ifndef DAEMON_OPS_OWNER_KEYS_H
#define DAEMON_OPS_OWNER_KEYS_H

#include "lib/base/value.h"
#include "proto/refusal.h"

/* Refuses a nil under `owners`, `owner` or a misspelling of either. Elsewhere nil is the same as no
 * key, but a clan that the game failed to look up must not be shown the whole world. */
bool owner_keys_refuse_nil(const struct value *request, struct refusal *refusal);

#endif
