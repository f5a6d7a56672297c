/* Asking the node that has a world how its game stands, and answering the same. It is plain NATS,
 * so the server itself says at once when nobody is there to answer. */
#ifndef DAEMON_FLEET_PARLEY_H
#define DAEMON_FLEET_PARLEY_H

#include "daemon/fleet/fleet.h"

/* Release with parley_free() when the loop has ended and the connection is interrupted. Its
 * memory goes when the loop runs again, and libnats must have been ended by then. */
struct parley *parley_new(struct fleet *fleet);
void parley_free(struct parley *parley);

/* Begins to listen, unless it does. Requires an open broker. */
void parley_listen(struct parley *parley);

/* The answer, if one comes, goes to contest_hear(). */
void parley_ask(struct parley *parley, struct text node, const char *world);

#endif
