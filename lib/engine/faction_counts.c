#include "lib/engine/faction_counts.h"

int faction_compare(const void *a, const void *b)
{
    const struct text *first = a;
    const struct text *second = b;
    int order =
        memcmp(first->data, second->data, first->size < second->size ? first->size : second->size);
    return order ? order : (int)first->size - (int)second->size;
}

static struct text count_key(const void *count)
{
    return ((const struct faction_count *)count)->faction;
}

static struct faction_count *count_for(struct map *by_faction, struct arena *arena,
                                       const struct interned *name)
{
    struct text faction = name ? intern_text(name) : TEXT("");
    struct faction_count *count = map_find(by_faction, faction);
    if (!count) {
        count = arena_take(arena, 1, sizeof *count);
        *count = (struct faction_count){faction, 0};
        map_add(by_faction, count);
    }
    return count;
}

struct faction_counts faction_counts_of(const struct zone_state *state, bool for_capture)
{
    struct map by_faction = {.key_of = count_key};
    struct arena arena = {0};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        LIST_EACH(link, &state->present[role]) {
            const struct presence *presence = presence_in_zone(link);
            if (for_capture ? presence->side != SIDE_NONE : presence->level == LEVEL_INSIDE)
                count_for(&by_faction, &arena, presence->entity->faction)->count++;
        }
    }
    struct faction_counts counts = {0};
    size_t cursor = 0;
    for (const struct faction_count *count; (count = map_next(&by_faction, &cursor));)
        *ARRAY_ADD(&counts.list) = *count;
    /* A count begins with its faction. */
    if (counts.list.items)
        qsort(counts.list.items, counts.list.count, sizeof *counts.list.items, faction_compare);
    map_free(&by_faction);
    arena_free(&arena);
    return counts;
}
