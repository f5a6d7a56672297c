/* The daemon's own msgpack, as JSON. */
#ifndef DAEMON_HTTP_TO_JSON_H
#define DAEMON_HTTP_TO_JSON_H

#include "lib/base/arena.h"
#include "lib/base/buffer.h"
#include "proto/refusal.h"

/* Appends the value at the front of `*packed` as one line, and moves past it. Clears the arena. */
void to_json_value(struct buffer *out, struct text *packed, struct arena *scratch);

/* The same for a whole value. Any thread may call it. */
void to_json_append(struct buffer *out, struct text packed);

void to_json_refusal(struct buffer *out, const struct refusal *refusal);

/* The bytes that an event takes in a JSON list. Any thread may call it. */
size_t to_json_size(struct text event);

#endif
