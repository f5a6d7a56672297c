#include "proto/clients/c/bookmark.h"

#include <stdio.h>

void bookmark_pack(const struct bookmark *bookmark, struct pack_open *request)
{
    if (!bookmark->is_set)
        return;
    pack_natural(pack_key(request, "after"), bookmark->after);
    if (*bookmark->journal)
        pack_string(pack_key(request, "journal"), bookmark->journal);
}

static void note_journal(struct bookmark *bookmark, const struct value *frame)
{
    struct text journal = value_text(value_find(frame, "journal"));
    if (journal.data)
        snprintf(bookmark->journal, sizeof bookmark->journal, "%.*s", TEXT_ARGS(journal));
    bookmark->is_set = true;
}

bool bookmark_subscribed(struct bookmark *bookmark, const struct value *reply)
{
    /* A reply with a snapshot goes on from now; one without, from where it was asked to. */
    if (!bookmark->is_set || value_find(reply, "worlds"))
        value_natural(value_find(reply, "seq"), &bookmark->after);
    note_journal(bookmark, reply);
    return value_is_true(value_find(reply, "gap"));
}

void bookmark_advance(struct bookmark *bookmark, const struct value *frame)
{
    value_natural(value_find(frame, "next"), &bookmark->after);
    note_journal(bookmark, frame);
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
