#include "lib/engine/edits/patch.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"
#include "lib/config/field.h"

static const char *const base_keys[] = {
    [PATCH_OVER_NOTHING] = "hides_file", [PATCH_OVER_EDITS] = "over_edits"};

static size_t item_count(const struct value *value)
{
    return value->type == VALUE_MAP ? 2 * (size_t)value->count : value_length(value);
}

/* A number has one form, whichever syntax brought it, so that equal patches have equal bytes. */
static void pack_uniformly(struct buffer *out, const struct value *value, bool is_geometry)
{
    if (value->type == VALUE_REAL && fabs(value->real) <= 0x1p53 &&
        value->real == floor(value->real))
        msgpack_pack_int64(PACKER(out), (int64_t)value->real);
    else if (value->type == VALUE_MAP)
        pack_map(out, value->count);
    else if (value->type == VALUE_LIST)
        pack_list(out, value->count);
    else if (is_geometry && !field_is_given(value))
        pack_nil(out);
    else
        pack_value(out, value);
    for (size_t i = 0; i < item_count(value); i++)
        pack_uniformly(out, &value->items[i], is_geometry);
}

struct patch_writer {
    uint8_t base, relation;
    bool has_shape;
    uint32_t field_count;
    uint64_t geometry_digest;
    struct buffer pairs;
};

static void write_field(struct patch_writer *writer, struct text key, const struct value *value)
{
    enum zone_field field = ZONE_POLYGON;
    while (zone_field_is_geometry(field) && !text_is(key, zone_field_name(field)))
        field++;
    if (!value_is_given(value) && writer->base != PATCH_OVER_EDITS)
        return;
    size_t start = writer->pairs.size;
    pack_text(&writer->pairs, key);
    pack_uniformly(&writer->pairs, value, zone_field_is_geometry(field));
    writer->field_count++;
    writer->has_shape |= field < ZONE_HOLES && value_is_given(value);
    if (zone_field_is_geometry(field))
        writer->geometry_digest =
            1 | XXH3_64bits_withSeed(writer->pairs.data + start, writer->pairs.size - start,
                                     writer->geometry_digest);
    if (text_is(key, "relation"))
        writer->relation = (uint8_t)relation_parse(value_text(value));
}

static struct patch *finish(struct patch_writer *writer)
{
    if (writer->base == PATCH_OVER_FILE && writer->field_count == 0)
        return NULL;
    struct patch *patch = memory_new(1, sizeof *patch + writer->pairs.size);
    patch->base = writer->base;
    patch->relation = writer->relation;
    patch->has_shape = writer->has_shape;
    patch->field_count = writer->field_count;
    patch->geometry_digest = writer->geometry_digest;
    patch->references = 1;
    patch->size = writer->pairs.size;
    if (patch->size)
        memcpy(patch->packed, writer->pairs.data, patch->size);
    buffer_free(&writer->pairs);
    return patch;
}

struct patch *patch_new(enum patch_base base, const struct zone_fields *fields)
{
    struct patch_writer writer = {.base = (uint8_t)base};
    for (enum zone_field field = ZONE_NAME; fields && field < ZONE_EDIT_FIELD_COUNT; field++)
        if (fields->fields[field])
            write_field(&writer, text_of(zone_field_name(field)), fields->fields[field]);
    return finish(&writer);
}

struct patch *patch_of_relation(enum relation relation)
{
    struct patch_writer writer = {0};
    struct value name = value_of_text(text_of(relation_name(relation)));
    if (relation != RELATION_UNSTATED)
        write_field(&writer, TEXT("relation"), &name);
    return finish(&writer);
}

struct patch *patch_share(const struct patch *patch)
{
    struct patch *shared = (struct patch *)patch;
    if (shared)
        shared->references++;
    return shared;
}

void patch_release(struct patch *patch)
{
    if (patch && --patch->references == 0)
        free(patch);
}

bool patch_equal(const struct patch *a, const struct patch *b)
{
    if (a == b || !a || !b)
        return a == b;
    return a->base == b->base && a->size == b->size && memcmp(a->packed, b->packed, a->size) == 0;
}

struct value patch_to_value(const struct patch *patch, struct arena *arena)
{
    struct value map = value_new_map(arena);
    if (!patch)
        return map;
    if (base_keys[patch->base])
        value_put(&map, base_keys[patch->base], value_of_bool(true));
    struct unpacker in = unpacker_of((struct text){patch->packed, patch->size}, SIZE_MAX, arena);
    for (size_t i = 0; i < patch->field_count; i++) {
        struct value key = {0}, value = {0};
        unpack_next(&in, 0, &key);
        unpack_next(&in, 0, &value);
        value_put_pair(&map, key, value);
    }
    return map;
}

struct zone_fields patch_fields(const struct patch *patch, struct arena *arena)
{
    struct value map = patch_to_value(patch, arena);
    struct zone_fields fields = {0};
    for (enum zone_field field = ZONE_NAME; patch && field < ZONE_EDIT_FIELD_COUNT; field++)
        fields.fields[field] = value_find(&map, zone_field_name(field));
    return fields;
}

void patch_pack(const struct patch *patch, struct buffer *out)
{
    const char *base_key = patch ? base_keys[patch->base] : NULL;
    pack_map(out, (patch ? patch->field_count : 0) + (base_key ? 1 : 0));
    if (base_key) {
        pack_string(out, base_key);
        pack_bool(out, true);
    }
    if (patch)
        buffer_append(out, patch->packed, patch->size);
}

bool edit_value_fits_depth(const struct value *value, unsigned depth)
{
    bool fits = depth > 0 || (value->type != VALUE_MAP && value->type != VALUE_LIST);
    for (size_t i = 0; fits && i < item_count(value); i++)
        fits = edit_value_fits_depth(&value->items[i], depth - 1);
    return fits;
}

bool patch_from_value(const struct value *map, struct patch **patch)
{
    *patch = NULL;
    if (!value_is_given(map) || field_is_empty(map))
        return true;
    if (map->type != VALUE_MAP || !edit_value_fits_depth(map, EDIT_DEPTH_MAX))
        return false;
    for (size_t i = 0; i < map->count; i++)
        if (map->items[2 * i].type != VALUE_TEXT)
            return false;
    struct patch_writer writer = {0};
    for (enum patch_base base = PATCH_OVER_NOTHING; base <= PATCH_OVER_EDITS; base++)
        if (value_is_true(value_find(map, base_keys[base])))
            writer.base = (uint8_t)base;
    for (size_t i = 0; i < map->count; i++) {
        struct text key = value_text(&map->items[2 * i]);
        if (!text_is(key, base_keys[PATCH_OVER_NOTHING]) &&
            !text_is(key, base_keys[PATCH_OVER_EDITS]))
            write_field(&writer, key, &map->items[2 * i + 1]);
    }
    *patch = finish(&writer);
    return true;
}

/* A shape that is given, or taken away, takes the old shape and its holes with it. */
static void drop_replaced_geometry(struct zone_fields *under, const struct zone_fields *over)
{
    static const struct value nil;
    bool is_replaced = false;
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++)
        is_replaced |= value_is_given(over->fields[form]) ||
                       (over->fields[form] && value_is_given(under->fields[form]));
    for (enum zone_field field = ZONE_POLYGON; is_replaced && field <= ZONE_HOLES; field++)
        under->fields[field] = &nil;
}

/* The ids of `old` less those of `unwanted`, then those of `more`; NULL if that leaves none. */
static const struct value *merged_ids(const struct value *old, const struct value *unwanted,
                                      const struct value *more, struct arena *arena)
{
    if (value_is(more, VALUE_NIL) || (!value_is_given(old) && !more))
        return more ? more : old;
    struct name_set ids = {0}, removed = {0};
    struct problems ignored = {0};
    name_set_add_list(&ids, old, "", "", arena, &ignored);
    name_set_add_list(&removed, unwanted, "", "", arena, &ignored);
    name_set_subtract(&ids, &removed);
    name_set_add_list(&ids, more, "", "", arena, &ignored);
    struct value *list = arena_take(arena, 1, sizeof *list);
    *list = name_set_to_value(&ids, arena);
    name_set_free(&ids);
    name_set_free(&removed);
    problems_free(&ignored);
    return list->count ? list : NULL;
}

/* A whole list replaces what was added to the old one and removed from it. */
static void merge_list_changes(struct zone_fields *under, const struct zone_fields *over,
                               enum zone_field list, struct arena *arena)
{
    enum zone_field add = list == ZONE_ALLOW ? ZONE_ALLOW_ADD : ZONE_DENY_ADD, remove = add + 1;
    if (over->fields[list])
        under->fields[add] = under->fields[remove] = NULL;
    under->fields[add] =
        merged_ids(under->fields[add], over->fields[remove], over->fields[add], arena);
    under->fields[remove] =
        merged_ids(under->fields[remove], over->fields[add], over->fields[remove], arena);
}

struct patch *patch_apply(const struct patch *patch, const struct patch *change)
{
    if (!change || change->base != PATCH_OVER_EDITS)
        return patch_share(change);
    struct arena arena = {0};
    struct zone_fields merged = patch_fields(patch, &arena), over = patch_fields(change, &arena);
    drop_replaced_geometry(&merged, &over);
    merge_list_changes(&merged, &over, ZONE_ALLOW, &arena);
    merge_list_changes(&merged, &over, ZONE_DENY, &arena);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (over.fields[field])
            merged.fields[field] = over.fields[field];
    struct patch *result = patch_new(patch ? patch->base : PATCH_OVER_FILE, &merged);
    arena_free(&arena);
    return result;
}
