#include "lib/config/factions.h"

#include <stdlib.h>

#include "lib/config/faction_views.h"
#include "lib/config/field.h"
#include "lib/config/spelling.h"

/* The keys of a view: first its lists, then `others`. */
enum { LIST_COUNT = 3 };
static const char *const view_keys[] = {"enemies", "friends", "neutrals", "others"};
static const enum relation list_relations[LIST_COUNT] = {RELATION_ENEMY, RELATION_FRIENDLY,
                                                         RELATION_NEUTRAL};

const char *relation_name(enum relation relation)
{
    if (relation == RELATION_ENEMY)
        return "enemy";
    return relation == RELATION_FRIENDLY ? "friendly" : "neutral";
}

enum relation relation_parse(struct text text)
{
    for (size_t i = 0; i < LIST_COUNT; i++)
        if (spelling_is(text, relation_name(list_relations[i])))
            return list_relations[i];
    return spelling_is(text, "friend") ? RELATION_FRIENDLY : RELATION_UNSTATED;
}

static struct text view_key(const void *view)
{
    return ((const struct view *)view)->owner;
}

static struct text stance_key(const void *stance)
{
    return ((const struct stance *)stance)->faction;
}

static struct factions *factions_new(void)
{
    struct factions *factions = memory_new(1, sizeof *factions);
    factions->by_owner.key_of = view_key;
    return factions;
}

/* These two find one or add it, borrowing the name. */
static struct view *view_for(struct factions *factions, struct text owner)
{
    struct view *view = map_find(&factions->by_owner, owner);
    if (!view) {
        view = arena_take(&factions->arena, 1, sizeof *view);
        *view = (struct view){.owner = owner, .by_faction = {.key_of = stance_key}};
        *ARRAY_ADD(&factions->views) = view;
        map_add(&factions->by_owner, view);
    }
    return view;
}

static struct stance *stance_for(struct factions *factions, struct view *view, struct text faction)
{
    struct stance *stance = map_find(&view->by_faction, faction);
    if (!stance) {
        stance = arena_take(&factions->arena, 1, sizeof *stance);
        *stance = (struct stance){.faction = faction};
        *ARRAY_ADD(&view->stances) = stance;
        map_add(&view->by_faction, stance);
    }
    return stance;
}

static void read_list(struct factions *factions, struct view *view, const struct value *value,
                      size_t list, struct problems *problems)
{
    struct field_list names = field_names(value, view_keys[list], problems);
    for (size_t i = 0; i < names.count; i++) {
        struct place place = names.items[i].place;
        const char *name = field_name(&names.items[i], "a faction", &factions->arena, problems);
        if (!name)
            continue;
        if (strcmp(name, "*") == 0) {
            problems_error(problems, place, "\"*\" cannot be listed; write `others: %s`",
                           relation_name(list_relations[list]));
            continue;
        }
        struct stance *stance = stance_for(factions, view, text_of(name));
        if (stance->relation == RELATION_UNSTATED)
            *stance = (struct stance){stance->faction, list_relations[list], place};
        else if (stance->relation != list_relations[list])
            problems_error(problems, place,
                           "faction \"%s\" is in two lists of \"%.*s\", as %s and as %s", name,
                           TEXT_ARGS(view->owner), relation_name(stance->relation),
                           relation_name(list_relations[list]));
    }
}

static void read_view(struct factions *factions, const struct value *pair,
                      struct problems *problems)
{
    const char *owner = field_name(pair, "a faction", &factions->arena, problems);
    if (!owner)
        return;
    if (map_find(&factions->by_owner, text_of(owner)))
        problems_error(problems, pair->place, "repeated key \"%s\" in factions", owner);
    struct view *view = view_for(factions, text_of(owner));
    view->place = pair->place;
    if (!field_is_given(pair + 1))
        return;
    const struct value *fields[COUNT_OF(view_keys)];
    field_sort(pair + 1, FIELD_KEYS("a faction", view_keys), fields, problems);
    for (size_t list = 0; list < LIST_COUNT; list++)
        read_list(factions, view, fields[list], list, problems);
    const struct value *others = fields[LIST_COUNT];
    view->others = relation_parse(value_text(others));
    if (view->others == RELATION_UNSTATED && (field_is_given(others) || field_is_blank(others)))
        problems_error(problems, others->place,
                       "others must be enemy, neutral or friendly, not \"%.*s\"",
                       FIELD_SHOWN(value_text(others)));
}

struct factions *factions_read(const struct value *map, struct problems *problems)
{
    struct factions *factions = factions_new();
    if (value_is(map, VALUE_MAP))
        for (size_t i = 0; i < map->count; i++)
            read_view(factions, &map->items[2 * i], problems);
    else if (field_is_given(map) && !field_is_empty(map))
        problems_error(problems, map->place,
                       "factions must be a map, such as {blue: {enemies: [red]}}");
    return factions;
}

void factions_free(struct factions *factions)
{
    if (!factions)
        return;
    for (size_t i = 0; i < factions->views.count; i++) {
        free(factions->views.items[i]->stances.items);
        map_free(&factions->views.items[i]->by_faction);
    }
    free(factions->views.items);
    map_free(&factions->by_owner);
    arena_free(&factions->arena);
    free(factions);
}

enum relation factions_listed(const struct factions *factions, struct text owner,
                              struct text faction)
{
    const struct view *view = map_find(&factions->by_owner, owner);
    const struct stance *stance = view ? map_find(&view->by_faction, faction) : NULL;
    return stance ? stance->relation : RELATION_UNSTATED;
}

enum relation factions_others(const struct factions *factions, struct text owner)
{
    const struct view *view = map_find(&factions->by_owner, owner);
    return view ? view->others : RELATION_UNSTATED;
}

enum relation factions_relation(const struct factions *factions, struct text owner,
                                struct text faction)
{
    enum relation relation = factions_listed(factions, owner, faction);
    if (!relation && faction.size && text_equal(owner, faction))
        relation = RELATION_FRIENDLY;
    if (!relation)
        relation = factions_listed(factions, TEXT("*"), faction);
    if (!relation)
        relation = factions_others(factions, owner);
    if (!relation)
        relation = factions_others(factions, TEXT("*"));
    return relation ? relation : RELATION_NEUTRAL;
}

static struct value view_value(const struct view *view, struct arena *arena)
{
    struct value map = value_new_map(arena, COUNT_OF(view_keys));
    map.count = 0;
    for (size_t list = 0; list < LIST_COUNT; list++) {
        struct value names = value_new_list(arena, view->stances.count);
        names.count = 0;
        for (size_t i = 0; i < view->stances.count; i++)
            if (view->stances.items[i]->relation == list_relations[list])
                names.items[names.count++] = value_of_text(view->stances.items[i]->faction);
        if (names.count)
            value_put(&map, view_keys[list], names);
    }
    if (view->others)
        value_put(&map, "others", value_of_text(text_of(relation_name(view->others))));
    return map;
}

struct value factions_to_value(const struct factions *factions, const struct relation_edit *edits,
                               size_t edit_count, struct arena *arena)
{
    struct factions *edited = factions_new();
    for (size_t i = 0; i < factions->views.count; i++) {
        const struct view *view = factions->views.items[i];
        struct view *copy = view_for(edited, view->owner);
        copy->others = view->others;
        for (size_t j = 0; j < view->stances.count; j++)
            *stance_for(edited, copy, view->stances.items[j]->faction) = *view->stances.items[j];
    }
    for (size_t i = 0; i < edit_count; i++)
        stance_for(edited, view_for(edited, edits[i].owner), edits[i].faction)->relation =
            edits[i].relation;

    struct value map = value_new_map(arena, edited->views.count);
    for (size_t i = 0; i < edited->views.count; i++) {
        map.items[2 * i] = value_of_text(edited->views.items[i]->owner);
        map.items[2 * i + 1] = view_value(edited->views.items[i], arena);
    }
    factions_free(edited);
    return map;
}
