/* Events as lines of a Discord message. Whatever a name holds, it shows as text: it cannot format,
 * link, begin a line or mention anyone. */
#ifndef DAEMON_WEBHOOKS_DISCORD_H
#define DAEMON_WEBHOOKS_DISCORD_H

#include "daemon/settings/webhooks.h"
#include "lib/base/buffer.h"

#define DISCORD_LENGTH_MAX 2000

/* In UTF-16 units, which is never less than Discord's count of characters. Requires UTF-8. */
size_t discord_length(struct text text);

/* How much a line says. Each is tried when Discord has refused the one before. */
enum discord_detail {
    DISCORD_FULL,
    DISCORD_ANONYMOUS,      /* no player's name, faction or kind */
    DISCORD_NAMELESS,       /* nor the zone's, owner's or world's */
    DISCORD_REFUSAL_NOTICE, /* only that there was an event; see discord_append_refusal() */
};

struct discord_style {
    enum discord_detail detail;
    uint64_t now_ms;
    bool online_is_return;
};

/* Appends one line, of under half the limit, with no line break. */
void discord_append_event(struct buffer *out, const struct value *event,
                          struct discord_style style);

/* Appends a line that says only that Discord refused event `seq`, with that code if not 0. */
void discord_append_refusal(struct buffer *out, uint64_t seq, uint64_t code);

/* How loudly an event should be told. */
enum discord_urgency { DISCORD_CONTACT, DISCORD_PLAIN, DISCORD_ALARM };
enum discord_urgency discord_urgency_of(const struct value *event);

/* What a mention adds to the length of a message, at most. */
#define DISCORD_MENTION_LENGTH 32

/* Appends the JSON that posts `content`. It pings `mention` alone, if that has an id. A silent
 * message marks the channel as unread, but gives no notification. */
void discord_append_body(struct buffer *out, struct text content, struct webhook_mention mention,
                         bool is_silent);

#endif
