#include "daemon/webhooks/message.h"

#include <assert.h>

#include "lib/codec/json.h"
#include "lib/codec/unpack.h"
#include "proto/event_encode.h"

static const char gap_line[] =
    "⚠️ **Alarms may have been missed**: some events were dropped before they could be sent";
static const char restore_line[] =
    "⚠️ **Earlier alarms may never be cleared**: Picket was restored from a backup, and "
    "has lost track of those raised since it was made. Intruders who are still there will be "
    "announced again";
static const char test_line[] = "🧪 **Test** from Picket. The alarm below is not real.";

static struct value take(struct text *queue, struct arena *arena)
{
    struct value entry;
    enum unpack_result result = unpack_value(queue, UNPACK_ITEMS_MAX, arena, &entry);
    assert(result == UNPACK_OK);
    return entry;
}

uint64_t message_first_seq(struct text queue)
{
    struct arena arena = {0};
    struct value entry = take(&queue, &arena);
    uint64_t seq = 0;
    value_natural(value_find(&entry, "seq"), &seq);
    arena_free(&arena);
    return seq;
}

size_t message_count(struct text queue)
{
    struct arena arena = {0};
    size_t count = 0;
    for (; queue.size; arena_clear(&arena))
        count += take(&queue, &arena).type != VALUE_NIL;
    arena_free(&arena);
    return count;
}

/* Adds the event to a list's items or a message's lines, unless there is no room for it. */
static bool add_event(struct buffer *items, const struct value *event,
                      const struct message_options *options)
{
    bool is_json = options->format == WEBHOOK_JSON;
    size_t before = items->size;
    if (before)
        buffer_append(items, is_json ? "," : "\n", 1);
    if (is_json)
        json_append(items, event);
    else
        discord_append_event(
            items, event,
            (struct discord_style){options->detail, options->now_ms, options->online_is_return});
    size_t length_max = DISCORD_LENGTH_MAX - (options->mention.id ? DISCORD_MENTION_LENGTH : 0);
    if (before == 0 || (is_json ? items->size <= MESSAGE_JSON_BYTES
                                : discord_length(buffer_text(items)) <= length_max))
        return true;
    items->size = before;
    return false;
}

static void append_discord_body(struct buffer *body, struct buffer *lines, uint64_t last_seq,
                                enum discord_urgency urgency, const struct message_options *options)
{
    if (options->detail == DISCORD_REFUSAL_NOTICE) {
        lines->size = 0;
        discord_append_refusal(lines, last_seq, options->refusal_code);
    }
    /* The mention too may be what Discord objects to. */
    bool pings = urgency == DISCORD_ALARM && options->detail < DISCORD_REFUSAL_NOTICE;
    discord_append_body(body, buffer_text(lines),
                        pings ? options->mention : (struct webhook_mention){0},
                        urgency == DISCORD_CONTACT && options->is_for_owners);
}

struct body_extent message_compose(struct buffer *body, struct text queue,
                                   const struct message_options *options)
{
    bool has_gap = message_first_seq(queue) == 0;
    enum discord_urgency urgency = has_gap ? DISCORD_PLAIN : DISCORD_CONTACT;
    struct body_extent extent = {.last_seq = options->after};
    struct buffer items = {0};
    if (options->format == WEBHOOK_DISCORD && has_gap)
        buffer_append_text(&items, text_of(options->gap_is_restore ? restore_line : gap_line));
    else if (options->format == WEBHOOK_DISCORD && options->is_test)
        buffer_append_text(&items, text_of(test_line));

    struct arena arena = {0};
    for (struct text rest = queue; rest.size && !(options->is_single && extent.count > 0);
         extent.bytes = queue.size - rest.size) {
        arena_clear(&arena);
        struct value entry = take(&rest, &arena);
        /* A later gap begins the next body, so that a gap always lies before a body's events. */
        if (entry.type == VALUE_NIL ? extent.count > 0 : !add_event(&items, &entry, options))
            break;
        extent.count += value_natural(value_find(&entry, "seq"), &extent.last_seq);
        if (discord_urgency_of(&entry) > urgency)
            urgency = discord_urgency_of(&entry);
    }
    if (options->format == WEBHOOK_DISCORD)
        append_discord_body(body, &items, extent.last_seq, urgency, options);
    else
        buffer_format(body, "{\"journal\":\"%s\",\"seq\":%ju,%s%s\"events\":[%s]}",
                      options->journal, (uintmax_t)extent.last_seq, has_gap ? "\"gap\":true," : "",
                      options->is_test ? "\"test\":true," : "", buffer_string(&items));
    arena_free(&arena);
    buffer_free(&items);
    return extent;
}

void message_add_sample(struct buffer *queue, uint64_t now_ms)
{
    static const double pos[] = {-120, 15, 40};
    const struct zone zone = {.id = "sample", .name = "Sample zone", .owner = "blue"};
    const struct event alarm = {.seq = 1,
                                .type = EVENT_ALARM,
                                .world = "picket-test",
                                .zone = &zone,
                                .entity = TEXT("1"),
                                .faction = TEXT("red"),
                                .label = TEXT("Sample intruder"),
                                .pos = pos,
                                .pos_count = COUNT_OF(pos),
                                .distance = 120,
                                .bearing = 270,
                                .episode = 1,
                                .intruders = 1};
    event_pack(queue, &alarm, now_ms);
}
