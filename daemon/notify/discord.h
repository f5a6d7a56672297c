/* Events as lines of a Discord message. Whatever a name holds, it shows as text: it cannot format,
 * link, begin a line or mention anyone. */
#ifndef DAEMON_NOTIFY_DISCORD_H
#define DAEMON_NOTIFY_DISCORD_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

#define DISCORD_LENGTH_MAX 2000

/* In UTF-16 units, which is never less than Discord's count of characters. Requires UTF-8. */
size_t discord_length(struct text text);

/* Appends one line, of under half the limit, with no line break. With `is_anonymous` it leaves out
 * what players could have chosen. */
void discord_append_event(struct buffer *out, const struct value *event, uint64_t now_ms,
                          bool is_anonymous);

/* Appends the JSON that posts `content`. */
void discord_append_body(struct buffer *out, struct text content);

#endif
