/* The fleet's part of `status`. */
#ifndef DAEMON_CLI_FLEET_STATUS_H
#define DAEMON_CLI_FLEET_STATUS_H

#include "lib/base/value.h"

/* Both take the reply of `state`, which need not be a node's. */
void fleet_status_print(const struct value *state);

/* The other node that has the world online; absent text if there is none. */
struct text fleet_status_other_node(const struct value *state, struct text world);

#endif
