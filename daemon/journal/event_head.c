#include "daemon/journal/event_head.h"

#include "lib/codec/unpack.h"

void event_head_read(struct text *rest, struct arena *scratch, struct event_head *head)
{
    const char *start = rest->data;
    struct value event = {0};
    arena_clear(scratch);
    unpack_value(rest, SIZE_MAX, scratch, &event);
    *head = (struct event_head){.bytes = {start, (size_t)(rest->data - start)}};
    bool has_no_path = false;
    bool is_outside = false;
    for (size_t i = 0; event.type == VALUE_MAP && i < event.count; i++) {
        struct text key = value_text(&event.items[2 * i]);
        const struct value *value = &event.items[2 * i + 1];
        if (text_equal(key, TEXT("at")))
            value_natural(value, &head->at_ms);
        else if (text_equal(key, TEXT("type")))
            head->type = value_text(value);
        else if (text_equal(key, TEXT("world")))
            head->world = value_text(value);
        else if (text_equal(key, TEXT("zone")))
            head->zone = value_text(value);
        else if (text_equal(key, TEXT("owner")))
            head->owner = value_text(value);
        else if (text_equal(key, TEXT("entity")))
            head->entity = value_text(value);
        else if (text_equal(key, TEXT("relation")))
            head->relation = value_text(value);
        else if (text_equal(key, TEXT("to")))
            is_outside = text_equal(value_text(value), TEXT("outside"));
        else if (text_equal(key, TEXT("reason")))
            has_no_path |= text_equal(value_text(value), TEXT("teleported"));
        else if (text_equal(key, TEXT("no_path")))
            has_no_path = true;
    }
    head->has_left_without_path = is_outside && has_no_path;
    /* A `config` event's owner and relation are those of an edit. */
    if (!head->zone.data)
        head->owner = head->relation = (struct text){0};
}
