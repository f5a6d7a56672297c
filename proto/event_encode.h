/* Events as they are stored and sent: each is one msgpack map. */
#ifndef PROTO_EVENT_ENCODE_H
#define PROTO_EVENT_ENCODE_H

#include "lib/base/buffer.h"
#include "lib/engine/event.h"

/* Appends the event, stamped with Unix time in milliseconds. */
void event_pack(struct buffer *out, const struct event *event, uint64_t at_ms);

#endif
