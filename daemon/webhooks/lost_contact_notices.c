#include "daemon/webhooks/lost_contact_notices.h"

#include <stdlib.h>

#include "daemon/webhooks/hmac.h"
#include "daemon/webhooks/message.h"
#include "lib/engine/query.h"

#define LOSS_PREFIX "contact lost "

/* The name of the cursor that holds the seq of an `offline`. */
struct loss_key {
    char name[sizeof LOSS_PREFIX + 17 + TEXT_NAME_MAX];
};

void contact_free(struct contact *contact)
{
    map_free(&contact->owners);
    arena_free(&contact->arena);
}

/* Kept from one call to the next, since each of a world's webhooks asks in turn. */
static void list_owners(struct contact *contact, const struct world_view *world)
{
    uint64_t seq = engine_seq(contact->engine);
    if (contact->owners_seq == seq && text_is(contact->owners_world, world->name))
        return;
    contact_free(contact);
    contact->owners.key_of = map_string_key;
    contact->owners_seq = seq;
    contact->owners_world = arena_copy(&contact->arena, text_of(world->name));
    struct index_hits zones = {0};
    world_zones_list(world->zones, &zones);
    for (size_t i = 0; i < zones.found.count; i++) {
        struct text owner = text_of(((const struct zone *)zones.found.items[i])->owner);
        if (owner.data && !map_find(&contact->owners, owner))
            map_add(&contact->owners, arena_copy(&contact->arena, owner).data);
    }
    free(zones.found.items);
}

bool contact_has_zone(struct contact *contact, const struct filter *filter, struct text world)
{
    const struct map *ids = filter_candidates(filter, FILTER_ZONES);
    const struct map *owners = filter_candidates(filter, FILTER_OWNERS);
    char name[TEXT_NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s", TEXT_ARGS(world));
    struct world_view view;
    if ((!ids && !owners) || !query_world(contact->engine, name, &view))
        return !ids && !owners;
    if (!ids)
        list_owners(contact, &view);
    size_t iter = 0;
    for (const struct text *wanted; (wanted = map_next(ids ? ids : owners, &iter));) {
        const struct zone *zone = ids ? world_zones_zone(view.zones, wanted->data) : NULL;
        if (ids ? zone && filter_passes(filter, FILTER_OWNERS, text_of(zone->owner))
                : map_find(&contact->owners, *wanted) != NULL)
            return true;
    }
    return false;
}

static struct loss_key loss_key(const struct contact *contact, const char *url, struct text world)
{
    struct loss_key key;
    snprintf(key.name, sizeof key.name, LOSS_PREFIX "%.16s %.*s",
             hmac_sha256(contact->salt, text_of(url)).hex, TEXT_ARGS(world));
    return key;
}

bool contact_is_lost(const struct contact *contact, const char *url, struct text world)
{
    return journal_find_cursor(contact->journal, loss_key(contact, url, world).name,
                               &(uint64_t){0});
}

void contact_note_delivered(struct contact *contact, const char *url, struct text events)
{
    struct arena scratch = {0};
    for (struct event_head event; events.size;) {
        event_head_read(&events, &scratch, &event);
        if (text_is(event.type, "offline"))
            journal_set_cursor(contact->journal, loss_key(contact, url, event.world).name,
                               message_first_seq(event.bytes));
        else if (text_is(event.type, "online"))
            journal_remove_cursor(contact->journal, loss_key(contact, url, event.world).name);
    }
    arena_free(&scratch);
}

void contact_prune(struct contact *contact)
{
    struct journal *journal = contact->journal;
    ARRAY(char *) stale = {0};
    size_t iter = 0;
    for (const struct named_cursor *cursor; (cursor = journal_next_cursor(journal, &iter));)
        if (cursor->seq <= journal->pruned_seq &&
            strncmp(cursor->name, LOSS_PREFIX, strlen(LOSS_PREFIX)) == 0)
            *ARRAY_ADD(&stale) = memory_copy_string(cursor->name);
    for (size_t i = 0; i < stale.count; i++) {
        journal_remove_cursor(journal, stale.items[i]);
        free(stale.items[i]);
    }
    free(stale.items);
}
