/* The areas.dat of Luanti's areas mod: JSON or, when older, a Lua table. Node n reaches from
 * n - 0.5 to n + 0.5. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/map.h"
#include "lib/config/lint_factions.h"
#include "lib/config/zone_file.h"
#include "lib/import/importer.h"
#include "lib/import/lua_eval.h"
#include "lib/import/priorities.h"

/* An area inherits from no more parents than this, which also ends a cycle of them. */
#define PARENTS_MAX 32
/* More than an area has. */
#define AREA_KEYS_MAX 32

struct luanti_area {
    struct corners {
        double low[3], high[3];
    } corners;
    const struct value *body;
    struct luanti_area *parent;
    /* Of the areas with these corners: the one that becomes a zone, and a list that begins there.
     */
    struct luanti_area *original, *next_alike;
};

/* An area, or with `depth` 0 one of its corners. */
static struct value to_value(struct lua_value value, int depth, struct arena *arena)
{
    struct value result = {0};
    if (value.type == LUA_TABLE && depth >= 0) {
        result = value_new_map(arena);
        const struct lua_entry *entry = value.table->first;
        for (; entry && result.count < AREA_KEYS_MAX; entry = entry->next)
            value_put_pair(&result, value_of_text(entry->key),
                           to_value(entry->value, depth - 1, arena));
    } else if (value.type == LUA_NUMBER) {
        result = value_of_real(value.number);
    } else if (value.type == LUA_STRING) {
        result = value_of_text(value.text);
    } else if (value.type == LUA_BOOL) {
        result = value_of_bool(value.truth);
    }
    result.place = value.place;
    return result;
}

/* An area's number is its place in the list, so the gaps that deleted ones leave are kept. */
static bool read_lua(struct importer *importer, struct text source, struct value *list)
{
    struct lua_heap heap = {.arena = importer->arena};
    struct lua_value table;
    bool is_read =
        lua_evaluate(&(struct script){.source = source}, 1, &heap, NULL, NULL, &table,
                     importer->problems) &&
        (table.type == LUA_TABLE || problems_error(importer->problems, (struct place){1, 1},
                                                   "expected `return` and a table of areas"));
    size_t count = 0;
    for (const struct lua_entry *entry = is_read ? table.table->first : NULL; entry;
         entry = entry->next) {
        if (entry->index == 0 || entry->index > 2 * (size_t)ZONE_FILE_ZONES_MAX)
            is_read =
                problems_error(importer->problems, entry->value.place,
                               "an area's number must be from 1 to %d", 2 * ZONE_FILE_ZONES_MAX);
        else if (entry->index > count)
            count = entry->index;
    }
    *list = value_new_list(importer->arena, count);
    for (size_t i = 0; is_read && i < count; i++)
        list->items[i] = to_value(lua_item(table, i + 1), 1, importer->arena);
    lua_heap_free(&heap);
    return is_read;
}

static bool read_corners(struct importer *importer, const struct value *body,
                         struct luanti_area *area)
{
    static const char *const axes[] = {"x", "y", "z"};
    const struct value *one = import_member(body, "pos1"), *other = import_member(body, "pos2");
    if (!one || !other)
        return problems_error(importer->problems, body->place, "an area needs pos1 and pos2");
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double a, b;
        if (!importer_number(importer, import_member(one, axes[i]), one->place, axes[i], &a) ||
            !importer_number(importer, import_member(other, axes[i]), other->place, axes[i], &b))
            return false;
        area->corners.low[i] = ceil(fmin(a, b)) - 0.5;
        area->corners.high[i] = floor(fmax(a, b)) + 0.5;
    }
    area->body = body;
    return true;
}

static struct text corners_key(const void *area)
{
    return (struct text){(const char *)&((const struct luanti_area *)area)->corners,
                         sizeof(struct corners)};
}

static void link_to_parent(struct luanti_area *areas, size_t count, struct luanti_area *area)
{
    uint64_t number = 0;
    if (value_natural(import_member(area->body, "parent"), &number) && number > 0 &&
        number <= count && areas[number - 1].body)
        area->parent = &areas[number - 1];
}

/* The mod gives an area another owner by adding a child with the same corners. It uses the numbers
 * of deleted areas again, so such a child may come before its parent. */
static void group_by_corners(struct luanti_area *areas, size_t count)
{
    struct map originals = {.key_of = corners_key};
    for (int takes_children = 0; takes_children < 2; takes_children++) {
        for (struct luanti_area *area = areas; area < areas + count; area++) {
            bool is_like_parent =
                area->parent && text_equal(corners_key(area), corners_key(area->parent));
            if (!area->body || is_like_parent != takes_children)
                continue;
            area->original = map_find(&originals, corners_key(area));
            if (!area->original)
                map_add(&originals, area->original = area);
        }
    }
    map_free(&originals);
    for (size_t i = count; i-- > 0;) {
        struct luanti_area *original = areas[i].original;
        if (original && original != &areas[i]) {
            areas[i].next_alike = original->next_alike;
            original->next_alike = &areas[i];
        }
    }
}

static void allow_owners(struct importer *importer, struct candidate *candidate,
                         const struct luanti_area *area)
{
    struct import_names allowed = {0};
    for (int i = 0; area && i < PARENTS_MAX; i++) {
        for (const struct luanti_area *each = area->original; each; each = each->next_alike) {
            struct text owner = value_text(import_member(each->body, "owner"));
            if (owner.size)
                *ARRAY_ADD(&allowed) = owner;
        }
        area = area->original ? area->original->parent : NULL;
    }
    importer_allow(importer, candidate, &allowed);
}

static struct candidate *add_candidate(struct importer *importer, const struct luanti_area *area)
{
    return importer_add(importer, area->body->place, "area",
                        value_text(import_member(area->body, "name")));
}

static void add_area(struct importer *importer, const struct luanti_area *area)
{
    struct candidate *candidate = add_candidate(importer, area);
    const double *low = area->corners.low, *high = area->corners.high;
    candidate->shape = (struct shape){ZONE_RECTANGLE,
                                      {(low[0] + high[0]) / 2, (low[2] + high[2]) / 2},
                                      {high[0] - low[0], high[2] - low[2]},
                                      0};
    import_set_block_heights(candidate, low[1], high[1]);
    candidate->fields[ZONE_OWNER] = import_member(area->body, "owner");
    allow_owners(importer, candidate, area);
    candidate->access.kind = ACCESS_CLAIM;
    /* Anyone may build in an open area, whatever other areas hold it. */
    bool is_open = false;
    for (const struct luanti_area *each = area; each; each = each->next_alike)
        is_open |= value_is_true(import_member(each->body, "open"));
    if (is_open) {
        importer_make_safe(importer, candidate);
        candidate->rules_warning = "not armed: the area is open to everyone";
    }
    for (const struct luanti_area *each = area->next_alike; each; each = each->next_alike)
        add_candidate(importer, each)->skipped =
            "it only adds an owner to an area with the same corners, whose `allow` has them";
}

/* `bob` and `Bob` can be two players, but a zone file takes them for a slip unless it is told. */
static void list_distinct_owners(struct importer *importer)
{
    struct import_names owners = {0};
    for (size_t i = 0; i < importer->candidates.count; i++) {
        struct text owner = value_text(importer->candidates.items[i].fields[ZONE_OWNER]);
        if (text_is_name(owner))
            *ARRAY_ADD(&owners) = owner;
    }
    struct value twins = faction_lint_case_twins(owners.items, owners.count, importer->arena);
    free(owners.items);
    if (twins.count == 0)
        return;
    struct value *settings = arena_take(importer->arena, 1, sizeof *settings);
    *settings = value_new_map(importer->arena);
    value_put(settings, "distinct_factions", twins);
    importer->settings = settings;
}

static void luanti_read(struct importer *importer, struct text source)
{
    struct value list;
    if (!(import_first_byte(source) == '[' ? importer_json(importer, source, VALUE_LIST, &list)
                                           : read_lua(importer, source, &list)))
        return;
    struct luanti_area *areas = memory_new(list.count + 1, sizeof *areas);
    for (size_t i = 0; i < list.count; i++)
        if (value_is_given(&list.items[i]))
            read_corners(importer, &list.items[i], &areas[i]);
    for (size_t i = 0; i < list.count; i++)
        link_to_parent(areas, list.count, &areas[i]);
    group_by_corners(areas, list.count);
    for (size_t i = 0; i < list.count && !importer_is_full(importer); i++)
        if (areas[i].original == &areas[i])
            add_area(importer, &areas[i]);
    priorities_assign(importer);
    list_distinct_owners(importer);
    free(areas);
}

static bool luanti_recognise(struct text source)
{
    return import_mentions(source, "pos1") && import_mentions(source, "pos2") &&
           import_mentions(source, "owner") && !import_mentions(source, "vector2(") &&
           !import_mentions(source, "vector3(") && !import_mentions(source, "vec3(") &&
           (import_first_byte(source) == '[' || import_mentions(source, "return"));
}

const struct import_format luanti_format = {"luanti", UP_Y, luanti_recognise, luanti_read};
