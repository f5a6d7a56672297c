#include "daemon/cli/replay_hints.h"

#include <math.h>
#include <stdlib.h>

#include "lib/engine/query.h"

/* Of each sort of warning. */
enum { SHOWN_MAX = 5 };

static const struct place nowhere = {0};

/* The distinct names that rows have had, in the order of their first row. */
struct seen_names {
    struct map lookup;
    ARRAY(struct seen_name *) in_order;
};

struct seen_name {
    struct text name;
    struct text label; /* this and the next are of an id */
    bool has_heading;
};

struct replay_hints {
    const struct zone_file *zones;
    struct seen_names ids; /* kept only if a zone follows one */
    struct seen_names kinds, factions;
    bool has_alarmed, has_seen_enemy;
    struct arena arena;
};

static struct text name_key(const void *seen)
{
    return ((const struct seen_name *)seen)->name;
}

struct replay_hints *replay_hints_new(const struct zone_file *zones)
{
    struct replay_hints *hints = memory_new(1, sizeof *hints);
    hints->zones = zones;
    hints->ids.lookup.key_of = hints->kinds.lookup.key_of = hints->factions.lookup.key_of =
        name_key;
    return hints;
}

void replay_hints_free(struct replay_hints *hints)
{
    struct seen_names *all[] = {&hints->ids, &hints->kinds, &hints->factions};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        map_free(&all[i]->lookup);
        free(all[i]->in_order.items);
    }
    arena_free(&hints->arena);
    free(hints);
}

static struct seen_name *note_name(struct seen_names *names, struct text name, struct arena *arena)
{
    struct seen_name *seen = map_find(&names->lookup, name);
    if (!seen) {
        seen = *ARRAY_ADD(&names->in_order) = arena_take(arena, 1, sizeof *seen);
        *seen = (struct seen_name){.name = arena_copy(arena, name)};
        map_add(&names->lookup, seen);
    }
    return seen;
}

void replay_hints_add_batch(struct replay_hints *hints, const struct batch *batch)
{
    for (size_t i = 0; hints->zones && i < batch->row_count; i++) {
        const struct row *row = &batch->rows[i];
        if (row->fault != ROW_VALID)
            continue;
        if (row->kind_size)
            note_name(&hints->kinds, (struct text){row->kind, row->kind_size}, &hints->arena);
        if (row->faction_size)
            note_name(&hints->factions, (struct text){row->faction, row->faction_size},
                      &hints->arena);
        if (hints->zones->following.count == 0)
            continue;
        char digits[ROW_DIGITS_MAX];
        struct seen_name *id = note_name(&hints->ids, row_id(row, digits), &hints->arena);
        id->has_heading |= isfinite(row->heading) && row->heading != 0;
        if (row->label_size && !id->label.data)
            id->label = arena_copy(&hints->arena, (struct text){row->label, row->label_size});
    }
}

void replay_hints_add_event(struct replay_hints *hints, const struct event *event)
{
    hints->has_alarmed |= event->type == EVENT_ALARM;
    hints->has_seen_enemy |= event->type == EVENT_ENTER && event->relation == RELATION_ENEMY;
}

/* A daemon's recording may have an entity in its opening state and in no batch. */
static bool is_in_a_world(const struct engine *engine, struct text id)
{
    struct entity_view entity;
    for (struct world_view world = {0}; query_next_world(engine, &world);)
        if (query_entity(&world, id, &entity))
            return true;
    return false;
}

static void warn_of_missing_anchor(const struct replay_hints *hints, const struct zone *zone,
                                   struct problems *problems)
{
    struct caseless_names wanted = {0};
    caseless_names_add(&wanted, text_of(zone->follow));
    const char *meant = NULL;
    for (size_t i = 0; !meant && i < hints->ids.in_order.count; i++) {
        const struct seen_name *id = hints->ids.in_order.items[i];
        if (caseless_names_find(&wanted, id->name) ||
            (id->label.data && caseless_names_find(&wanted, id->label)))
            meant = id->name.data;
    }
    caseless_names_free(&wanted);
    problems_warn(problems, nowhere,
                  "zone \"%s\" was nowhere: it follows \"%s\", and no row has that id%s%s%s",
                  zone->id, zone->follow, meant ? "; did you mean \"" : "", meant ? meant : "",
                  meant ? "\"?" : "");
}

static void warn_of_anchors(const struct replay_hints *hints, const struct engine *engine,
                            struct problems *problems)
{
    size_t missing = 0, unturned = 0;
    for (size_t i = 0; i < hints->zones->following.count; i++) {
        const struct zone *zone = hints->zones->following.items[i];
        const struct seen_name *anchor = map_find(&hints->ids.lookup, text_of(zone->follow));
        if (!anchor && !is_in_a_world(engine, text_of(zone->follow)) && missing++ < SHOWN_MAX)
            warn_of_missing_anchor(hints, zone, problems);
        if (anchor && zone->rotates && !anchor->has_heading && unturned++ < SHOWN_MAX)
            problems_warn(problems, nowhere,
                          "zone \"%s\" never turned: no row gives \"%s\" a `heading` other than 0",
                          zone->id, zone->follow);
    }
    if (missing > SHOWN_MAX)
        problems_warn(problems, nowhere, "%zu more zones were nowhere", missing - SHOWN_MAX);
    if (unturned > SHOWN_MAX)
        problems_warn(problems, nowhere, "%zu more zones never turned", unturned - SHOWN_MAX);
}

static void warn_of_case(const struct seen_names *seen, const char *noun, const struct map *named,
                         const struct caseless_names *caseless, struct problems *problems)
{
    size_t shown = 0;
    for (size_t i = 0; i < seen->in_order.count && shown < SHOWN_MAX; i++) {
        struct text name = seen->in_order.items[i]->name;
        const char *twin = map_find(named, name) ? NULL : caseless_names_find(caseless, name);
        if (twin)
            problems_warn(problems, nowhere,
                          "%s \"%s\" is not the zone file's \"%s\": letter case counts", noun,
                          name.data, twin);
        shown += twin != NULL;
    }
}

static void warn_of_kinds(const struct replay_hints *hints, struct problems *problems)
{
    struct map named = {.key_of = map_string_key};
    struct caseless_names caseless = {0};
    const struct zone *choosy = NULL;
    for (size_t i = 0; i < hints->zones->zone_count; i++) {
        const struct zone *zone = hints->zones->zones[i];
        const struct name_set *lists[] = {&zone->kinds, &zone->ignore_kinds,
                                          zone->capture ? &zone->capture->kinds : &zone->kinds};
        if (!choosy && zone->enabled && lists[0]->count + lists[2]->count > 0)
            choosy = zone;
        for (size_t list = 0; list < COUNT_OF(lists); list++) {
            for (size_t k = 0; k < lists[list]->count; k++) {
                const char *kind = lists[list]->names[k];
                if (map_find(&named, text_of(kind)))
                    continue;
                map_add(&named, kind);
                caseless_names_add(&caseless, text_of(kind));
            }
        }
    }
    warn_of_case(&hints->kinds, "kind", &named, &caseless, problems);
    if (choosy && hints->kinds.in_order.count == 0)
        problems_warn(problems, nowhere,
                      "no row has a `kind`, so nobody counts where `kinds` are listed, as at zone "
                      "\"%s\"",
                      choosy->id);
    map_free(&named);
    caseless_names_free(&caseless);
}

static void explain_silent_world(struct replay_hints *hints, const struct world_view *world,
                                 struct problems *problems)
{
    struct position_diagnosis diagnosis = query_diagnosis(world);
    if (world->entity_count > 0 && !diagnosis.is_near)
        problems_warn(problems, nowhere, "no position in world \"%s\" came near any zone%s",
                      world->name,
                      diagnosis.other_up ? ": `up` in the zone file is likely wrong" : "");
    struct value unnamed = query_unnamed_factions(world, &hints->arena);
    for (size_t i = 0; i < unnamed.count && i < SHOWN_MAX; i++) {
        struct text faction = value_text(&unnamed.items[i]);
        if (!caseless_names_find(&hints->zones->named_caseless, faction))
            problems_warn(problems, nowhere,
                          "no alarm rose, and the zone file never names faction \"%.*s\"",
                          TEXT_ARGS(faction));
    }
}

void replay_hints_warn(struct replay_hints *hints, const struct engine *engine,
                       struct problems *problems)
{
    const struct zone_file *zones = hints->zones;
    if (!zones)
        return;
    warn_of_anchors(hints, engine, problems);
    warn_of_kinds(hints, problems);
    warn_of_case(&hints->factions, "faction", &zones->named, &zones->named_caseless, problems);
    if (hints->has_alarmed)
        return;
    if (hints->has_seen_enemy)
        problems_warn(
            problems, nowhere,
            "enemies came, but no alarm rose: see the zones' armed, dwell, kinds and priority");
    for (struct world_view world = {0}; !hints->has_seen_enemy && query_next_world(engine, &world);)
        explain_silent_world(hints, &world, problems);
}
