#include "daemon/journal/event_anonymise.h"

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

bool event_anonymise_may_apply(const struct event_renaming *renaming, struct text bytes)
{
    struct buffer packed = {0};
    pack_text(&packed, renaming->names.id);
    bool is_found = bytes.size && memmem(bytes.data, bytes.size, packed.data, packed.size);
    buffer_free(&packed);
    return is_found;
}

/* A player's own faction may also be named by their label. */
static bool rename_event(const struct event_renaming *renaming, struct value *event,
                         struct arena *arena)
{
    const struct value *faction = value_find(event, "faction");
    if (text_equal(value_text(value_find(event, "entity")), renaming->names.id) &&
        value_text(faction).size > 0 &&
        text_equal(value_text(faction), value_text(value_find(event, "label"))) &&
        !text_equal(value_text(faction), renaming->names.id))
        event->items[faction - event->items] = value_of_text(renaming->names.alias);
    return value_anonymise(event, &renaming->names, arena);
}

/* Appends a copy of the events. Returns whether it differs; if not, it may be incomplete. */
static bool append_renamed(const struct event_renaming *renaming, struct text events,
                           struct buffer *out)
{
    if (!event_anonymise_may_apply(renaming, events))
        return false;
    struct arena arena = {0};
    bool is_changed = false;
    struct value event;
    for (const char *start = events.data;
         events.size && unpack_value(&events, SIZE_MAX, &arena, &event) == UNPACK_OK;
         start = events.data) {
        uint64_t seq = 0;
        if (value_natural(value_find(&event, "seq"), &seq) && seq <= renaming->last_seq &&
            text_equal(value_text(value_find(&event, "world")), renaming->world) &&
            rename_event(renaming, &event, &arena)) {
            is_changed = true;
            pack_value(out, &event);
        } else {
            buffer_append(out, start, (size_t)(events.data - start));
        }
        arena_clear(&arena);
    }
    arena_free(&arena);
    return is_changed;
}

bool event_anonymise_in_block(const struct event_renaming *renaming, struct event_block *block)
{
    struct buffer renamed = {0};
    bool is_changed = append_renamed(renaming, buffer_text(&block->bytes), &renamed);
    if (is_changed) {
        event_block_clear(block);
        buffer_append_text(&block->bytes, buffer_text(&renamed));
    }
    buffer_free(&renamed);
    return is_changed;
}

bool event_anonymise_in_buffer(const struct event_renaming *renaming, struct buffer *events,
                               size_t start)
{
    struct buffer renamed = {0};
    bool is_changed =
        start < events->size &&
        append_renamed(renaming, (struct text){events->data + start, events->size - start},
                       &renamed);
    if (is_changed) {
        events->size = start;
        buffer_append_text(events, buffer_text(&renamed));
    }
    buffer_free(&renamed);
    return is_changed;
}
