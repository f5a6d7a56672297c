#include "daemon/journal/event_anonymise.h"

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

bool event_anonymise_may_apply(const struct event_renaming *renaming, struct text bytes)
{
    struct buffer packed = {0};
    pack_text(&packed, renaming->entity);
    bool is_found = bytes.size && memmem(bytes.data, bytes.size, packed.data, packed.size);
    buffer_free(&packed);
    return is_found;
}

static bool replace_if(struct value *value, struct text old, struct text alias)
{
    if (!old.size || !text_equal(value_text(value), old))
        return false;
    *value = value_of_text(alias);
    return true;
}

/* The `edits` of a deleted zone name entities in its lists of ids and in `follow`. */
static bool rename_in_edits(const struct event_renaming *renaming, struct value *value,
                            bool has_ids, struct arena *arena)
{
    static const char *const id_keys[] = {"allow",    "allow_add",   "allow_remove", "deny",
                                          "deny_add", "deny_remove", "follow",       "entity"};
    if (has_ids && text_equal(value_name(value, arena), renaming->entity)) {
        *value = value_of_text(renaming->alias);
        return true;
    }
    bool is_changed = false;
    for (size_t i = 0; i < value_length(value); i++)
        is_changed |= rename_in_edits(renaming, &value->items[i], has_ids, arena);
    for (size_t i = 0; value->type == VALUE_MAP && i < value->count; i++) {
        bool is_id_key = false;
        for (size_t k = 0; k < COUNT_OF(id_keys); k++)
            is_id_key |= text_is(value_text(&value->items[2 * i]), id_keys[k]);
        is_changed |= rename_in_edits(renaming, &value->items[2 * i + 1], is_id_key, arena);
    }
    return is_changed;
}

/* Games that have no sides give each player a faction of their own, named by id or label. */
static bool rename_event(const struct event_renaming *renaming, struct value *event,
                         struct arena *arena)
{
    bool is_own = text_equal(value_text(value_find(event, "entity")), renaming->entity);
    struct text label = is_own ? value_text(value_find(event, "label")) : (struct text){0};
    bool is_changed = false;
    for (size_t i = 0; i < event->count; i++) {
        struct text key = value_text(&event->items[2 * i]);
        struct value *value = &event->items[2 * i + 1];
        if (text_is(key, "entity") || text_is(key, "label") || text_is(key, "faction"))
            is_changed |= ((is_own || text_is(key, "faction")) &&
                           replace_if(value, renaming->entity, renaming->alias)) ||
                          replace_if(value, label, renaming->alias);
        if (text_is(key, "edits"))
            is_changed |= rename_in_edits(renaming, value, false, arena);
        for (size_t k = 0; text_is(key, "counts") && value->type == VALUE_MAP && k < value->count;
             k++)
            is_changed |= replace_if(&value->items[2 * k], renaming->entity, renaming->alias);
    }
    return is_changed;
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
