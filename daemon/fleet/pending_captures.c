#include "daemon/fleet/pending_captures.h"

#include <stdlib.h>

#include "lib/engine/edits/edits.h"
#include "lib/engine/query.h"

static char *copy_text(struct text text)
{
    return memory_format("%.*s", TEXT_ARGS(text));
}

/* A zone that keeps changing hands during an outage takes one entry. */
static struct unstored_capture *find_unsent(const struct captures *captures, const char *zone,
                                            struct text run)
{
    for (size_t i = captures->sent_count; i < captures->list.count; i++) {
        struct unstored_capture *capture = &captures->list.items[i];
        if (strcmp(capture->zone, zone) == 0 && text_is(run, capture->run))
            return capture;
    }
    return NULL;
}

void captures_add(struct captures *captures, const char *zone, struct text old_owner,
                  struct text new_owner, struct text run)
{
    struct unstored_capture *capture = find_unsent(captures, zone, run);
    if (!capture) {
        capture = ARRAY_ADD(&captures->list);
        *capture = (struct unstored_capture){.zone = memory_copy_string(zone),
                                             .old_owner = copy_text(old_owner),
                                             .run = copy_text(run)};
    }
    free(capture->new_owner);
    capture->new_owner = copy_text(new_owner);
}

void captures_drop(struct captures *captures, size_t count)
{
    struct unstored_capture *all = captures->list.items;
    for (size_t i = 0; i < count; i++) {
        free(all[i].zone);
        free(all[i].old_owner);
        free(all[i].new_owner);
        free(all[i].run);
    }
    captures->list.count -= count;
    captures->sent_count = 0;
    if (count)
        memmove(all, all + count, captures->list.count * sizeof *all);
}

void captures_free(struct captures *captures)
{
    captures_drop(captures, captures->list.count);
    free(captures->list.items);
}

/* The zone of that id, if it has that owner. */
static const struct zone *zone_owned_by(const struct world_view *view, const char *id,
                                        const char *owner)
{
    const struct zone *zone = world_zones_zone(view->zones, id);
    return zone && text_is(text_of(zone->owner), owner) ? zone : NULL;
}

static const char *last_capturer(const struct captures *captures, const char *zone)
{
    size_t i = captures->list.count - 1;
    while (strcmp(captures->list.items[i].zone, zone) != 0)
        i--;
    return captures->list.items[i].new_owner;
}

void captures_apply(const struct captures *captures, const struct engine *engine,
                    struct engine *scratch, const char *world, double now)
{
    struct arena arena = {0};
    struct problems problems = {0};
    struct world_view here;
    struct world_view there;
    query_world(engine, world, &here);
    for (size_t i = 0; i < captures->list.count && query_world(scratch, world, &there); i++) {
        const struct unstored_capture *capture = &captures->list.items[i];
        const struct zone *zone = zone_owned_by(&there, capture->zone, capture->old_owner);
        if (!zone || !zone_owned_by(&here, capture->zone, last_capturer(captures, capture->zone)))
            continue;
        struct edit_options options = {.now = now,
                                       .transient = !zone->capture || !zone->capture->lasting,
                                       .run = text_of(capture->run),
                                       .problems = &problems};
        if (options.transient && there.run.size && !text_equal(there.run, options.run))
            continue;
        struct value edit = value_new_map(&arena);
        value_put(&edit, "id", value_of_text(text_of(capture->zone)));
        value_put(&edit, "owner", value_of_text(text_of(capture->new_owner)));
        edits_set_zones(scratch, world, &edit, 1, &options);
    }
    problems_free(&problems);
    arena_free(&arena);
}
