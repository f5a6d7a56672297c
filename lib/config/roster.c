#include "lib/config/roster.h"

#include <stdlib.h>
#include <unicase.h>

#include "lib/config/faction_views.h"
#include "lib/config/spelling.h"

/* Checks of one name against another look at this many of the most used, which keeps them linear
 * when every player is a faction. */
enum { COMPARED_MAX = 256 };

struct member {
    struct text name, folded;
    size_t number, uses;
    struct place place;       /* of its first use */
    struct text zone;         /* the first that it owns, or absent */
    struct place owner_place; /* where that zone names it */
};

struct roster {
    const struct factions *factions;
    struct problems *problems;
    ARRAY(struct member *) members;
    struct map by_name, by_folded;
    struct arena arena;
};

static struct text name_key(const void *member)
{
    return ((const struct member *)member)->name;
}

static struct text folded_key(const void *member)
{
    return ((const struct member *)member)->folded;
}

static struct text fold_case(struct text name, struct arena *arena)
{
    size_t size = 0;
    uint8_t *folded = u8_casefold((const uint8_t *)name.data, name.size, NULL, NULL, NULL, &size);
    struct text copy = folded ? arena_copy(arena, (struct text){(char *)folded, size}) : name;
    free(folded);
    return copy;
}

static struct member *add_use(struct roster *roster, struct text name, struct place place)
{
    struct member *member = map_find(&roster->by_name, name);
    if (member) {
        member->uses++;
        return member;
    }
    member = arena_take(&roster->arena, 1, sizeof *member);
    *member = (struct member){.name = name,
                              .folded = fold_case(name, &roster->arena),
                              .number = roster->members.count,
                              .uses = 1,
                              .place = place};
    *ARRAY_ADD(&roster->members) = member;
    map_add(&roster->by_name, member);
    const struct member *twin = map_find(&roster->by_folded, member->folded);
    if (twin)
        problems_error(roster->problems, place,
                       "faction \"%.*s\" differs only in case from \"%.*s\" on line %u",
                       TEXT_ARGS(name), TEXT_ARGS(twin->name), twin->place.line);
    else
        map_add(&roster->by_folded, member);
    return member;
}

struct roster *roster_new(const struct factions *factions, struct problems *problems)
{
    struct roster *roster = memory_new(1, sizeof *roster);
    *roster = (struct roster){.factions = factions,
                              .problems = problems,
                              .by_name = {.key_of = name_key},
                              .by_folded = {.key_of = folded_key}};
    for (size_t i = 0; i < factions->views.count; i++) {
        const struct view *view = factions->views.items[i];
        if (!text_is(view->owner, "*"))
            add_use(roster, view->owner, view->place);
        for (size_t j = 0; j < view->stances.count; j++)
            add_use(roster, view->stances.items[j]->faction, view->stances.items[j]->place);
    }
    return roster;
}

static bool same_place(struct place a, struct place b)
{
    return a.line == b.line && a.column == b.column;
}

void roster_add_owner(struct roster *roster, struct text owner, struct place place,
                      struct text zone)
{
    struct member *member = map_find(&roster->by_name, owner);
    if (!member || !same_place(member->owner_place, place))
        member = add_use(roster, owner, place);
    if (!member->zone.data) {
        member->zone = zone;
        member->owner_place = place;
    }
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

static bool is_misspelling(const struct member *member, const struct member *other)
{
    /* Of two names used once each, only the later is blamed. */
    if (other->uses == 1 && other->number >= member->number)
        return false;
    return (member->name.size > 2 || other->name.size > 2) &&
           spelling_is_slip(member->folded, other->folded) &&
           !is_series(member->folded, other->folded);
}

static void warn_of_spelling(struct roster *roster, const struct member *member,
                             struct member *const *common, size_t count)
{
    for (size_t i = 0; member->uses == 1 && i < count; i++) {
        if (is_misspelling(member, common[i])) {
            problems_warn(roster->problems, member->place,
                          "faction \"%.*s\" is used only once; did you mean \"%.*s\"?",
                          TEXT_ARGS(member->name), TEXT_ARGS(common[i]->name));
            return;
        }
    }
}

static bool is_enemy(const struct roster *roster, struct text owner, struct text faction)
{
    return factions_relation(roster->factions, owner, faction) == RELATION_ENEMY;
}

/* Whether one of the enemies that `lister` lists is an enemy of `owner`. They come first. */
static bool lists_enemy(const struct roster *roster, struct text lister, struct text owner)
{
    const struct view *view = map_find(&roster->factions->by_owner, lister);
    for (size_t i = 0; view && i < view->stances.count; i++) {
        if (view->stances.items[i]->relation != RELATION_ENEMY)
            break;
        if (is_enemy(roster, owner, view->stances.items[i]->faction))
            return true;
    }
    return false;
}

static void warn_of_no_enemy(struct roster *roster, const struct member *owner)
{
    if (!is_enemy(roster, owner->name, (struct text){0}) &&
        !lists_enemy(roster, owner->name, owner->name) &&
        !lists_enemy(roster, TEXT("*"), owner->name))
        problems_warn(roster->problems, owner->owner_place,
                      "owner \"%.*s\" has no possible enemy, so its zones never alarm; "
                      "give it enemies under factions",
                      TEXT_ARGS(owner->name));
}

/* Warns if `target`, an enemy of `hostile`, does not return the feeling. */
static bool warn_if_one_way(struct roster *roster, const struct member *hostile,
                            const struct member *target, struct place place)
{
    if (!hostile->zone.data || !target->zone.data || is_enemy(roster, target->name, hostile->name))
        return false;
    problems_warn(roster->problems, place,
                  "hostility is one way: \"%.*s\" has \"%.*s\" as an enemy but not the reverse, "
                  "so \"%.*s\" raises no alarm in zones of \"%.*s\"",
                  TEXT_ARGS(hostile->name), TEXT_ARGS(target->name), TEXT_ARGS(hostile->name),
                  TEXT_ARGS(target->name));
    return true;
}

static void warn_of_listed_hostility(struct roster *roster, const struct member *owner)
{
    const struct view *view = map_find(&roster->factions->by_owner, owner->name);
    for (size_t i = 0; view && i < view->stances.count; i++) {
        const struct stance *stance = view->stances.items[i];
        if (stance->relation == RELATION_ENEMY)
            warn_if_one_way(roster, owner, map_find(&roster->by_name, stance->faction),
                            stance->place);
    }
}

/* Hostility that comes from `others` or from "*" is reported once for each target. */
static void warn_of_implied_hostility(struct roster *roster, const struct member *target,
                                      struct member *const *common, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!factions_listed(roster->factions, common[i]->name, target->name) &&
            is_enemy(roster, common[i]->name, target->name) &&
            warn_if_one_way(roster, common[i], target, target->owner_place))
            return;
}

static int compare_uses(const void *first, const void *second)
{
    const struct member *a = *(struct member *const *)first, *b = *(struct member *const *)second;
    if (a->uses != b->uses)
        return a->uses > b->uses ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void roster_warn(struct roster *roster)
{
    size_t count = roster->members.count;
    if (count == 0)
        return;
    struct member **common = memory_copy(roster->members.items, count * sizeof *common);
    qsort(common, count, sizeof *common, compare_uses);
    size_t compared = count < COMPARED_MAX ? count : COMPARED_MAX;
    for (size_t i = 0; i < count; i++) {
        const struct member *member = roster->members.items[i];
        roster->problems->zone = member->zone;
        if (member->zone.data)
            warn_of_no_enemy(roster, member);
        warn_of_spelling(roster, member, common, compared);
        roster->problems->zone = (struct text){0};
        warn_of_listed_hostility(roster, member);
    }
    for (size_t i = 0; i < compared; i++) {
        roster->problems->zone = common[i]->zone;
        warn_of_implied_hostility(roster, common[i], common, compared);
    }
    roster->problems->zone = (struct text){0};
    free(common);
}

void roster_warn_if_unowned(struct roster *roster, struct place place)
{
    for (size_t i = 0; i < roster->members.count; i++)
        if (roster->members.items[i]->zone.data)
            return;
    struct text nobody = {0};
    if (roster->members.count > 0 && !is_enemy(roster, nobody, nobody) &&
        !lists_enemy(roster, TEXT("*"), nobody))
        problems_warn(roster->problems, place,
                      "no zone has an owner, so none can alarm; give each an `owner`, or \"*\" "
                      "enemies under factions");
}

void roster_copy_names(const struct roster *roster, struct arena *arena, struct map *names)
{
    for (size_t i = 0; i < roster->members.count; i++)
        map_add(names, arena_copy(arena, roster->members.items[i]->name).data);
}

void roster_free(struct roster *roster)
{
    free(roster->members.items);
    map_free(&roster->by_name);
    map_free(&roster->by_folded);
    arena_free(&roster->arena);
    free(roster);
}
