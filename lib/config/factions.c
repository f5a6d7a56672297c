#include "lib/config/factions.h"

#include <stdlib.h>

#include "lib/base/suggest.h"
#include "lib/config/factions_internal.h"
#include "lib/config/field.h"

/* The keys under an owner: first its lists, then `others`. */
enum { LIST_COUNT = 3 };
static const char *const owner_keys[] = {"enemies", "friends", "neutrals", "others"};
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
        if (text_is_ignoring_case(text, relation_name(list_relations[i])))
            return list_relations[i];
    return text_is_ignoring_case(text, "friend") ? RELATION_FRIENDLY : RELATION_UNSTATED;
}

static struct text owner_key(const void *lists)
{
    return ((const struct owner_relations *)lists)->owner;
}

static struct text entry_key(const void *entry)
{
    return ((const struct relation_entry *)entry)->faction;
}

struct factions *factions_new(void)
{
    struct factions *factions = memory_new(1, sizeof *factions);
    factions->by_owner.key_of = owner_key;
    list_init(&factions->owners);
    return factions;
}

static struct owner_relations *find_or_add_owner(struct factions *factions, struct text owner)
{
    struct owner_relations *lists = map_find(&factions->by_owner, owner);
    if (lists)
        return lists;
    lists = memory_new(1, sizeof *lists + owner.size + 1);
    lists->owner = (struct text){memcpy(lists->name, owner.data, owner.size), owner.size};
    lists->by_faction.key_of = entry_key;
    lists->first_other_entry = &lists->entries;
    list_init(&lists->entries);
    list_insert(&factions->owners, &lists->in_factions);
    map_add(&factions->by_owner, lists);
    return lists;
}

static struct relation_entry *add_entry(struct owner_relations *lists, struct text faction,
                                        enum relation relation)
{
    struct relation_entry *entry = memory_new(1, sizeof *entry + faction.size + 1);
    entry->faction = (struct text){memcpy(entry->name, faction.data, faction.size), faction.size};
    entry->relation = relation;
    list_insert(relation == RELATION_ENEMY ? lists->first_other_entry : &lists->entries,
                &entry->in_owner);
    if (relation != RELATION_ENEMY && lists->first_other_entry == &lists->entries)
        lists->first_other_entry = &entry->in_owner;
    map_add(&lists->by_faction, entry);
    return entry;
}

static void remove_entry(struct owner_relations *lists, struct relation_entry *entry)
{
    if (lists->first_other_entry == &entry->in_owner)
        lists->first_other_entry = entry->in_owner.next;
    map_remove(&lists->by_faction, entry);
    list_remove(&entry->in_owner);
    free(entry);
}

static void free_owner(struct owner_relations *lists)
{
    LIST_EACH(link, &lists->entries)
        free(relation_entry_at(link));
    map_free(&lists->by_faction);
    free(lists);
}

void factions_set(struct factions *factions, struct relation_edit edit)
{
    struct owner_relations *lists = find_or_add_owner(factions, edit.owner);
    struct relation_entry *entry = map_find(&lists->by_faction, edit.faction);
    if (entry && entry->relation == edit.relation)
        return;
    if (entry)
        remove_entry(lists, entry);
    if (edit.relation != RELATION_UNSTATED)
        add_entry(lists, edit.faction, edit.relation);
    if (lists->by_faction.count == 0 && lists->others == RELATION_UNSTATED) {
        map_remove(&factions->by_owner, lists);
        list_remove(&lists->in_factions);
        free_owner(lists);
    }
}

static void read_list(struct owner_relations *lists, const struct value *value, size_t list,
                      struct arena *arena, struct problems *problems)
{
    struct field_list names = field_names(value, owner_keys[list], problems);
    for (size_t i = 0; i < names.count; i++) {
        struct place place = names.items[i].place;
        const char *name = field_name(&names.items[i], "a faction", arena, problems);
        if (!name)
            continue;
        const struct relation_entry *earlier = map_find(&lists->by_faction, text_of(name));
        if (strcmp(name, "*") == 0)
            problems_error(problems, place, "\"*\" cannot be listed; write `others: %s`",
                           relation_name(list_relations[list]));
        else if (!earlier)
            add_entry(lists, text_of(name), list_relations[list])->place = place;
        else if (earlier->relation != list_relations[list])
            problems_error(
                problems, place, "faction \"%s\" is in two lists of \"%s\", as %s and as %s", name,
                lists->name, relation_name(earlier->relation), relation_name(list_relations[list]));
    }
}

static void read_owner(struct factions *factions, const struct value *pair, struct arena *arena,
                       struct problems *problems)
{
    const char *owner = field_name(pair, "a faction", arena, problems);
    if (!owner)
        return;
    if (map_find(&factions->by_owner, text_of(owner)))
        problems_error(problems, pair->place, "repeated key \"%s\" in factions", owner);
    struct owner_relations *lists = find_or_add_owner(factions, text_of(owner));
    lists->place = pair->place;
    if (!field_is_given(pair + 1))
        return;
    const struct value *fields[COUNT_OF(owner_keys)];
    fields_extract(pair + 1, FIELD_KEYS("a faction", owner_keys), fields, problems);
    for (size_t list = 0; list < LIST_COUNT; list++)
        read_list(lists, fields[list], list, arena, problems);
    const struct value *others = fields[LIST_COUNT];
    lists->others = relation_parse(value_text(others));
    if (lists->others == RELATION_UNSTATED && (field_is_given(others) || field_is_blank(others)))
        problems_error(problems, others->place,
                       "others must be enemy, neutral or friendly, not \"%.*s\"",
                       FIELD_SHOWN(value_text(others)));
}

struct factions *factions_read(const struct value *map, struct problems *problems)
{
    struct factions *factions = factions_new();
    struct arena names = {0};
    if (value_is(map, VALUE_MAP))
        for (size_t i = 0; i < map->count; i++)
            read_owner(factions, &map->items[2 * i], &names, problems);
    else if (field_is_given(map) && !field_is_empty(map))
        problems_error(problems, map->place,
                       "factions must be a map, such as {blue: {enemies: [red]}}");
    arena_free(&names);
    return factions;
}

void factions_free(struct factions *factions)
{
    if (!factions)
        return;
    LIST_EACH(link, &factions->owners)
        free_owner(owner_relations_at(link));
    map_free(&factions->by_owner);
    free(factions);
}

static const struct owner_relations *find_owner(const struct factions *factions, struct text owner)
{
    return factions && owner.size ? map_find(&factions->by_owner, owner) : NULL;
}

static enum relation listed_by(const struct owner_relations *lists, struct text faction)
{
    const struct relation_entry *entry =
        lists && faction.size ? map_find(&lists->by_faction, faction) : NULL;
    return entry ? entry->relation : RELATION_UNSTATED;
}

enum relation factions_listed(const struct factions *factions, struct text owner,
                              struct text faction)
{
    return listed_by(find_owner(factions, owner), faction);
}

bool factions_use_others(const struct factions *factions)
{
    LIST_EACH(link, &factions->owners)
        if (owner_relations_at(link)->others > RELATION_NEUTRAL)
            return true;
    return false;
}

enum relation relations_find(struct relations relations, struct text owner, struct text faction)
{
    enum relation relation = factions_listed(relations.edited, owner, faction);
    if (relation)
        return relation;
    const struct owner_relations *own = find_owner(relations.file, owner);
    relation = listed_by(own, faction);
    if (relation)
        return relation;
    if (faction.size && text_equal(owner, faction))
        return RELATION_FRIENDLY;
    const struct owner_relations *fallback = find_owner(relations.file, TEXT("*"));
    relation = factions_listed(relations.edited, TEXT("*"), faction);
    if (!relation)
        relation = listed_by(fallback, faction);
    if (!relation && own)
        relation = own->others;
    if (!relation && fallback)
        relation = fallback->others;
    return relation ? relation : RELATION_NEUTRAL;
}

enum relation factions_relation(const struct factions *factions, struct text owner,
                                struct text faction)
{
    return relations_find((struct relations){.file = factions}, owner, faction);
}

bool relations_have_enemy(struct relations relations, struct text owner)
{
    const struct owner_relations *sources[] = {
        find_owner(relations.edited, owner), find_owner(relations.file, owner),
        find_owner(relations.edited, TEXT("*")), find_owner(relations.file, TEXT("*"))};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        for (struct link *link = sources[i] ? sources[i]->entries.next : NULL;
             link && link != sources[i]->first_other_entry; link = link->next)
            if (relations_find(relations, owner, relation_entry_at(link)->faction) ==
                RELATION_ENEMY)
                return true;
    return relations_find(relations, owner, (struct text){0}) == RELATION_ENEMY;
}

/* Appends the factions of one relation, but for those that `hiding` lists. */
static void append_listed(struct value *names, const struct owner_relations *lists,
                          enum relation relation, const struct owner_relations *hiding)
{
    if (!lists)
        return;
    LIST_EACH(link, &lists->entries) {
        const struct relation_entry *entry = relation_entry_at(link);
        if (entry->relation == relation && !listed_by(hiding, entry->faction))
            names->items[names->count++] = value_of_text(entry->faction);
    }
}

static struct value owner_value(const struct owner_relations *filed,
                                const struct owner_relations *edited, struct arena *arena)
{
    size_t count = (filed ? filed->by_faction.count : 0) + (edited ? edited->by_faction.count : 0);
    struct value map = value_new_map(arena), names = value_new_list(arena, count);
    for (size_t list = 0; list < LIST_COUNT; list++) {
        names.count = 0;
        append_listed(&names, filed, list_relations[list], edited);
        append_listed(&names, edited, list_relations[list], NULL);
        if (names.count)
            value_put(&map, owner_keys[list], names);
        names.items += names.count;
    }
    if (filed && filed->others)
        value_put(&map, "others", value_of_text(text_of(relation_name(filed->others))));
    return map;
}

struct value relations_to_value(struct relations relations, struct arena *arena)
{
    struct value map = value_new_map(arena);
    LIST_EACH(link, &relations.file->owners) {
        const struct owner_relations *filed = owner_relations_at(link);
        value_put(&map, filed->name,
                  owner_value(filed, find_owner(relations.edited, filed->owner), arena));
    }
    if (!relations.edited)
        return map;
    LIST_EACH(link, &relations.edited->owners) {
        const struct owner_relations *edited = owner_relations_at(link);
        if (!find_owner(relations.file, edited->owner))
            value_put(&map, edited->name, owner_value(NULL, edited, arena));
    }
    return map;
}
