#include "lib/config/lint_factions.h"

#include <stdlib.h>
#include <unicase.h>

#include "lib/base/suggest.h"
#include "lib/config/caseless_names.h"
#include "lib/config/factions_internal.h"

/* Checks of one name against another look at this many of the most used, which keeps them linear
 * when every player is a faction. */
enum { COMPARED_MAX = 256 };

struct used_name {
    struct text name, folded;
    size_t number, uses;
    struct place place;       /* of its first use */
    struct text zone;         /* the first that it owns, or absent */
    struct place owner_place; /* where that zone names it */
    bool is_excused;
};

struct faction_lint {
    const struct factions *factions;
    const struct name_set *distinct; /* may be NULL */
    struct problems *problems;
    ARRAY(struct used_name *) names;
    struct map by_name, by_folded;
    struct arena arena;
};

static struct text name_key(const void *used)
{
    return ((const struct used_name *)used)->name;
}

static struct text folded_key(const void *used)
{
    return ((const struct used_name *)used)->folded;
}

static struct used_name *add_use(struct faction_lint *lint, struct text name, struct place place)
{
    struct used_name *used = map_find(&lint->by_name, name);
    if (used) {
        used->uses++;
        return used;
    }
    used = arena_take(&lint->arena, 1, sizeof *used);
    *used = (struct used_name){.name = name,
                               .folded = name_fold_case(name, &lint->arena),
                               .number = lint->names.count,
                               .uses = 1,
                               .place = place};
    *ARRAY_ADD(&lint->names) = used;
    map_add(&lint->by_name, used);
    const struct used_name *twin = map_find(&lint->by_folded, used->folded);
    if (!twin)
        map_add(&lint->by_folded, used);
    else if (!lint->distinct || !name_set_has(lint->distinct, name) ||
             !name_set_has(lint->distinct, twin->name))
        problems_error(
            lint->problems, place,
            "faction \"%.*s\" differs only in case from \"%.*s\" on line %u; if they are "
            "two, list both in `distinct_factions`",
            TEXT_ARGS(name), TEXT_ARGS(twin->name), twin->place.line);
    return used;
}

struct faction_lint *faction_lint_new(const struct factions *factions,
                                      const struct name_set *distinct, struct problems *problems)
{
    struct faction_lint *lint = memory_new(1, sizeof *lint);
    *lint = (struct faction_lint){.factions = factions,
                                  .distinct = distinct,
                                  .problems = problems,
                                  .by_name = {.key_of = name_key},
                                  .by_folded = {.key_of = folded_key}};
    LIST_EACH(place, &factions->owners) {
        const struct owner_relations *lists = owner_relations_at(place);
        if (!text_is(lists->owner, "*"))
            add_use(lint, lists->owner, lists->place);
        LIST_EACH(link, &lists->entries)
            add_use(lint, relation_entry_at(link)->faction, relation_entry_at(link)->place);
    }
    return lint;
}

static bool same_place(struct place a, struct place b)
{
    return a.line == b.line && a.column == b.column;
}

void faction_lint_add_owner(struct faction_lint *lint, struct text owner, struct place place,
                            struct text zone)
{
    struct used_name *used = map_find(&lint->by_name, owner);
    if (!used || !same_place(used->owner_place, place))
        used = add_use(lint, owner, place);
    if (!used->zone.data) {
        used->zone = zone;
        used->owner_place = place;
    }
}

void faction_lint_add_capturer(struct faction_lint *lint, struct text faction, struct place place)
{
    add_use(lint, faction, place);
}

void faction_lint_excuse_owner(struct faction_lint *lint, struct text owner)
{
    struct used_name *used = map_find(&lint->by_name, owner);
    if (used)
        used->is_excused = true;
}

/* "team1" beside "team2", or "clan_a" beside "clan_b", is a series rather than a slip. */
static bool is_series(struct text a, struct text b)
{
    size_t at = 0;
    while (at < a.size && at < b.size && a.data[at] == b.data[at])
        at++;
    bool a_counts = at < a.size && a.data[at] >= '0' && a.data[at] <= '9';
    bool b_counts = at < b.size && b.data[at] >= '0' && b.data[at] <= '9';
    if (a_counts && b_counts)
        return true;
    if (at == 0)
        return false;
    if (a.data[at - 1] >= '0' && a.data[at - 1] <= '9')
        return a_counts || b_counts;
    return a.size == b.size && at + 1 == a.size && strchr("_- ", a.data[at - 1]);
}

static bool is_misspelling(const struct used_name *used, const struct used_name *other)
{
    /* Of two names used once each, only the later is blamed. */
    if (other->uses == 1 && other->number >= used->number)
        return false;
    return (used->name.size > 2 || other->name.size > 2) &&
           !text_equal(used->folded, other->folded) &&
           suggest_is_typo(used->folded, other->folded) && !is_series(used->folded, other->folded);
}

static void warn_of_spelling(struct faction_lint *lint, const struct used_name *used,
                             struct used_name *const *common, size_t count)
{
    for (size_t i = 0; used->uses == 1 && i < count; i++) {
        if (is_misspelling(used, common[i])) {
            problems_warn(lint->problems, used->place,
                          "faction \"%.*s\" is used only once; did you mean \"%.*s\"?",
                          TEXT_ARGS(used->name), TEXT_ARGS(common[i]->name));
            return;
        }
    }
}

static bool is_enemy(const struct faction_lint *lint, struct text owner, struct text faction)
{
    return factions_relation(lint->factions, owner, faction) == RELATION_ENEMY;
}

static void warn_if_no_enemy(struct relations relations, struct text owner, struct place place,
                             struct problems *problems)
{
    if (!relations_have_enemy(relations, owner))
        problems_warn(problems, place,
                      "owner \"%.*s\" has no possible enemy, so its zones never alarm; "
                      "give it enemies under factions",
                      TEXT_ARGS(owner));
}

/* Warns if `target`, an enemy of `hostile`, does not have it as an enemy. */
static bool warn_if_one_way(struct faction_lint *lint, const struct used_name *hostile,
                            const struct used_name *target, struct place place)
{
    if (!hostile->zone.data || !target->zone.data || is_enemy(lint, target->name, hostile->name))
        return false;
    problems_warn(lint->problems, place,
                  "hostility is one way: \"%.*s\" has \"%.*s\" as an enemy but not the reverse, "
                  "so \"%.*s\" raises no alarm in zones of \"%.*s\"",
                  TEXT_ARGS(hostile->name), TEXT_ARGS(target->name), TEXT_ARGS(hostile->name),
                  TEXT_ARGS(target->name));
    return true;
}

static void warn_of_listed_hostility(struct faction_lint *lint, const struct used_name *owner)
{
    const struct owner_relations *lists = map_find(&lint->factions->by_owner, owner->name);
    if (!lists)
        return;
    for (struct link *link = lists->entries.next; link != lists->first_other_entry;
         link = link->next) {
        const struct relation_entry *enemy = relation_entry_at(link);
        warn_if_one_way(lint, owner, map_find(&lint->by_name, enemy->faction), enemy->place);
    }
}

/* Hostility that comes from `others` or from "*" is reported once for each target. */
static void warn_of_implied_hostility(struct faction_lint *lint, const struct used_name *target,
                                      struct used_name *const *common, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!factions_listed(lint->factions, common[i]->name, target->name) &&
            is_enemy(lint, common[i]->name, target->name) &&
            warn_if_one_way(lint, common[i], target, target->owner_place))
            return;
}

static int compare_uses(const void *first, const void *second)
{
    const struct used_name *a = *(struct used_name *const *)first,
                           *b = *(struct used_name *const *)second;
    if (a->uses != b->uses)
        return a->uses > b->uses ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void faction_lint_warn(struct faction_lint *lint)
{
    size_t count = lint->names.count;
    if (count == 0)
        return;
    struct used_name **common = memory_copy(lint->names.items, count * sizeof *common);
    qsort(common, count, sizeof *common, compare_uses);
    size_t compared = count < COMPARED_MAX ? count : COMPARED_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct used_name *used = lint->names.items[i];
        lint->problems->zone = used->zone;
        if (used->zone.data && !used->is_excused)
            warn_if_no_enemy((struct relations){.file = lint->factions}, used->name,
                             used->owner_place, lint->problems);
        warn_of_spelling(lint, used, common, compared);
        lint->problems->zone = (struct text){0};
        warn_of_listed_hostility(lint, used);
    }
    for (size_t i = 0; i < compared; i++) {
        lint->problems->zone = common[i]->zone;
        warn_of_implied_hostility(lint, common[i], common, compared);
    }
    lint->problems->zone = (struct text){0};
    free(common);
}

void faction_lint_warn_if_unowned(struct faction_lint *lint, struct place place)
{
    for (size_t i = 0; i < lint->names.count; i++)
        if (lint->names.items[i]->zone.data)
            return;
    if (lint->names.count > 0 &&
        !relations_have_enemy((struct relations){.file = lint->factions}, (struct text){0}))
        problems_warn(lint->problems, place,
                      "no zone has an owner, so none can alarm; give each an `owner`, or \"*\" "
                      "enemies under factions");
}

void faction_lint_copy_names(const struct faction_lint *lint, struct arena *arena,
                             struct map *names)
{
    for (size_t i = 0; i < lint->names.count; i++)
        map_add(names, arena_copy(arena, lint->names.items[i]->name).data);
}

void faction_lint_free(struct faction_lint *lint)
{
    free(lint->names.items);
    map_free(&lint->by_name);
    map_free(&lint->by_folded);
    arena_free(&lint->arena);
    free(lint);
}

static bool differ_only_in_case(struct text a, struct text b)
{
    int order = 1;
    u8_casecmp((const uint8_t *)a.data, a.size, (const uint8_t *)b.data, b.size, NULL, NULL,
               &order);
    return order == 0 && !text_equal(a, b);
}

void faction_lint_zone(const struct zone *zone, struct relations relations, const struct map *named,
                       struct problems *problems)
{
    struct text owner = text_of(zone->owner);
    size_t cursor = 0;
    bool is_unknown = zone->owner && !map_find(named, owner);
    for (const char *name; is_unknown && (name = map_next(named, &cursor));)
        if (differ_only_in_case(owner, text_of(name)))
            problems_warn(problems, zone->place, "owner \"%s\" differs only in case from \"%s\"",
                          zone->owner, name);
    if (zone->deny.count > 0)
        return;
    if (zone->owner)
        warn_if_no_enemy(relations, owner, zone->place, problems);
    else if (!zone->capture && !relations_have_enemy(relations, owner))
        problems_warn(problems, zone->place, "without an owner, this zone never alarms");
}

struct value faction_lint_case_twins(const struct text *names, size_t count, struct arena *arena)
{
    struct problems ignored = {0};
    struct factions *none = factions_new();
    struct faction_lint *lint = faction_lint_new(none, NULL, &ignored);
    for (size_t i = 0; i < count; i++)
        add_use(lint, names[i], (struct place){0});
    bool *is_twin = memory_new(lint->names.count + 1, sizeof *is_twin);
    for (size_t i = 0; i < lint->names.count; i++) {
        const struct used_name *first = map_find(&lint->by_folded, lint->names.items[i]->folded);
        if (first->number != i)
            is_twin[i] = is_twin[first->number] = true;
    }
    struct value twins = value_new_list(arena, lint->names.count);
    twins.count = 0;
    for (size_t i = 0; i < lint->names.count; i++)
        if (is_twin[i])
            twins.items[twins.count++] = value_of_text(lint->names.items[i]->name);
    free(is_twin);
    faction_lint_free(lint);
    factions_free(none);
    problems_free(&ignored);
    return twins;
}
