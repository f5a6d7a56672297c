#include "daemon/notify/message.h"

#include <assert.h>

#include "daemon/notify/discord.h"
#include "lib/formats/json.h"
#include "proto/event.h"
#include "proto/unpack.h"

static const char gap_line[] =
    "⚠️ **Alarms may have been missed**: some events were dropped before they could be sent";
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
        discord_append_event(items, event, options->now_ms, options->is_anonymous);
    if (before == 0 || (is_json ? items->size <= MESSAGE_JSON_BYTES
                                : discord_length(buffer_text(items)) <= DISCORD_LENGTH_MAX))
        return true;
    items->size = before;
    return false;
}

struct portion message_compose(struct buffer *body, struct text queue,
                               const struct message_options *options)
{
    bool has_gap = message_first_seq(queue) == 0;
    struct portion portion = {.last_seq = options->after};
    struct buffer items = {0};
    if (options->format == WEBHOOK_DISCORD && (has_gap || options->is_test))
        buffer_append_text(&items, text_of(has_gap ? gap_line : test_line));

    struct arena arena = {0};
    for (struct text rest = queue; rest.size; portion.bytes = queue.size - rest.size) {
        arena_clear(&arena);
        struct value entry = take(&rest, &arena);
        /* A later gap begins the next body, so that a gap always lies before a body's events. */
        if (entry.type == VALUE_NIL ? portion.last_seq != options->after
                                    : !add_event(&items, &entry, options))
            break;
        value_natural(value_find(&entry, "seq"), &portion.last_seq);
    }
    if (options->format == WEBHOOK_DISCORD)
        discord_append_body(body, buffer_text(&items));
    else
        buffer_format(body, "{\"journal\":\"%s\",\"seq\":%ju,%s%s\"events\":[%s]}",
                      options->journal, (uintmax_t)portion.last_seq, has_gap ? "\"gap\":true," : "",
                      options->is_test ? "\"test\":true," : "", buffer_string(&items));
    arena_free(&arena);
    buffer_free(&items);
    return portion;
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
                                .episode = 1,
                                .intruders = 1};
    event_pack(queue, &alarm, now_ms);
}
