/* The fleet's names in NATS, and how any name of Picket's becomes one token of a subject or key. */
#ifndef DAEMON_FLEET_NATS_SUBJECT_H
#define DAEMON_FLEET_NATS_SUBJECT_H

#include "lib/base/buffer.h"

#define FLEET_STREAM "PICKET"
#define FLEET_EVENTS "picket.events"
#define FLEET_NODES "picket.nodes"
#define FLEET_BUCKET "picket"
#define FLEET_BUCKET_STREAM "KV_" FLEET_BUCKET
#define FLEET_WORLD_KEYS "$KV." FLEET_BUCKET ".world"
#define FLEET_NODE_KEYS "$KV." FLEET_BUCKET ".node"
#define FLEET_KEYS "$KV." FLEET_BUCKET ".>"

/* Appends a dot and the name, with each byte but a letter, a digit, - and _ as =XX. No name is a
 * lone =. */
void subject_add(struct buffer *subject, struct text name);

/* Reads a subject that is `prefix` and one more token. Returns false unless that is a valid name.
 */
bool subject_read(const char *subject, const char *prefix, char name[TEXT_NAME_MAX + 1]);

#endif
