/* The daemon's own msgpack, as JSON. */
#ifndef DAEMON_HTTP_RENDER_H
#define DAEMON_HTTP_RENDER_H

#include "lib/base/arena.h"
#include "lib/base/buffer.h"
#include "proto/refusal.h"

/* Appends the value at the front of `*packed` as one line, and moves past it. Clears the arena. */
void render_value(struct buffer *out, struct text *packed, struct arena *scratch);

void render_refusal(struct buffer *out, const struct refusal *refusal);

/* The bytes that an event takes in a JSON list. Any thread may call it. */
size_t render_weigh(struct text event);

#endif
