#include "proto/clients/c/event_cursor.h"

#include <stdio.h>

void event_cursor_pack(const struct event_cursor *cursor, struct pack_open *request)
{
    if (!cursor->is_set)
        return;
    pack_natural(pack_key(request, "after"), cursor->after);
    if (*cursor->journal)
        pack_string(pack_key(request, "journal"), cursor->journal);
}

static void note_journal(struct event_cursor *cursor, const struct value *frame)
{
    struct text journal = value_text(value_find(frame, "journal"));
    if (journal.data)
        snprintf(cursor->journal, sizeof cursor->journal, "%.*s", TEXT_ARGS(journal));
    cursor->is_set = true;
}

bool event_cursor_subscribed(struct event_cursor *cursor, const struct value *reply)
{
    /* A reply with a snapshot goes on from now; one without, from where it was asked to. */
    if (!cursor->is_set || value_find(reply, "worlds"))
        value_natural(value_find(reply, "seq"), &cursor->after);
    note_journal(cursor, reply);
    return value_is_true(value_find(reply, "gap"));
}

void event_cursor_advance(struct event_cursor *cursor, const struct value *frame)
{
    value_natural(value_find(frame, "next"), &cursor->after);
    note_journal(cursor, frame);
}

void open_alarms_visit(const struct value *reply, open_alarm_fn *visit, void *context)
{
    const struct value *worlds = value_find(reply, "worlds");
    for (size_t w = 0; w < value_length(worlds); w++) {
        const struct value *zones = value_find(&worlds->items[w], "zones");
        for (size_t z = 0; z < value_length(zones); z++)
            if (!text_is(value_text(value_find(&zones->items[z], "status")), "clear"))
                visit(&worlds->items[w], &zones->items[z], context);
    }
}
