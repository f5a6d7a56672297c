#include "lib/engine/patch.h"

enum { ZONE_BYTES = 2048, BYTES_A_VALUE = 64 };

static bool is_geometry(enum zone_field field)
{
    return field >= ZONE_POLYGON && field <= ZONE_HOLES;
}

static size_t weigh(const struct value *value)
{
    size_t bytes = BYTES_A_VALUE + 2 * value_text(value).size;
    size_t items = value->type == VALUE_MAP ? 2 * (size_t)value->count : value_length(value);
    for (size_t i = 0; i < items; i++)
        bytes += weigh(&value->items[i]);
    return bytes;
}

void patch_free(struct patch *patch)
{
    arena_free(&patch->arena);
    *patch = (struct patch){0};
}

bool patch_is_empty(const struct patch *patch)
{
    return !patch->hides_file && patch->fields.count == 0;
}

struct patch patch_new(bool hides_file, const struct value *fields)
{
    struct patch patch = {.hides_file = hides_file};
    if (fields && fields->count)
        patch.fields = value_copy(fields, &patch.arena);
    patch.bytes = patch_is_empty(&patch) ? 0 : ZONE_BYTES + weigh(&patch.fields);
    return patch;
}

struct patch patch_copy(const struct patch *patch)
{
    return patch_new(patch->hides_file, &patch->fields);
}

static struct zone_draft draft_of(const struct value *fields)
{
    struct zone_draft draft = {0};
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        draft.fields[field] = value_find(fields, zone_field_name(field));
    return draft;
}

static struct zone_draft draft_of_zone(const struct zone *zone, struct arena *arena)
{
    struct value fields = zone ? zone_to_value(zone, arena) : (struct value){0};
    return draft_of(&fields);
}

/* A shape that is given, or taken away, takes the old shape and its holes with it. */
static bool replaces_shape(const struct zone_draft *under, const struct zone_draft *over)
{
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++)
        if (value_is_given(over->fields[form]) || (over->fields[form] && under->fields[form]))
            return true;
    return false;
}

static void lay_over(struct zone_draft *under, const struct zone_draft *over)
{
    bool new_shape = replaces_shape(under, over);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (over->fields[field] || (new_shape && is_geometry(field)))
            under->fields[field] = over->fields[field];
}

struct patch patch_merge(const struct patch *patch, const struct zone_draft *draft)
{
    struct zone_draft merged = draft_of(&patch->fields);
    lay_over(&merged, draft);
    struct value pairs[2 * ZONE_FIELD_COUNT];
    struct value fields = {.type = VALUE_MAP, .items = pairs};
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (field != ZONE_ID && value_is_given(merged.fields[field]))
            value_put(&fields, zone_field_name(field), *merged.fields[field]);
    return patch_new(patch->hides_file, &fields);
}

struct zone *patch_build(const struct patch *patch, const char *id, const struct zone_file *file,
                         struct problems *problems)
{
    const struct zone *base = patch->hides_file ? NULL : map_find(&file->by_id, text_of(id));
    struct arena arena = {0};
    struct zone_draft draft = draft_of_zone(base, &arena);
    struct zone_draft over = draft_of(&patch->fields);
    struct value name = value_of_text(text_of(id));
    over.fields[ZONE_ID] = &name;
    lay_over(&draft, &over);

    bool has_shape = false;
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++)
        has_shape |= value_is_given(draft.fields[form]);
    if (!has_shape) {
        problems_error(
            problems, (struct place){0},
            "zone \"%s\": no shape: there is no such zone to change, and a new one needs "
            "a polygon, circle, rectangle or ellipse",
            id);
        arena_free(&arena);
        return NULL;
    }

    /* The file's zone has had its defaults already, and may have set one of them back to 0. */
    struct zone_context bare = {.up = file->context.up};
    struct zone *zone = zone_build(&draft, base ? &bare : &file->context, problems);
    arena_free(&arena);
    return zone;
}

static bool same_value(const struct value *a, const struct value *b)
{
    if (!a || !b || a->type != b->type || a->count != b->count)
        return !a && !b;
    if (a->type == VALUE_TEXT)
        return text_equal(value_text(a), value_text(b));
    if (a->type == VALUE_BOOL)
        return a->truth == b->truth;
    if (a->type != VALUE_LIST && a->type != VALUE_MAP)
        return a->natural == b->natural;
    for (size_t i = 0; i < (size_t)a->count * (a->type == VALUE_MAP ? 2 : 1); i++)
        if (!same_value(&a->items[i], &b->items[i]))
            return false;
    return true;
}

bool patch_equal(const struct patch *a, const struct patch *b)
{
    return a->hides_file == b->hides_file && same_value(&a->fields, &b->fields);
}

bool patch_hides_change(const struct patch *patch, const struct zone *old, const struct zone *new)
{
    struct arena arena = {0};
    struct zone_draft before = draft_of_zone(old, &arena);
    struct zone_draft after = draft_of_zone(new, &arena);
    struct zone_draft over = draft_of(&patch->fields);
    bool has_shape = replaces_shape(&(struct zone_draft){0}, &over);
    bool hides = false;
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        bool is_hidden =
            over.fields[field] || (has_shape && is_geometry(field)) || (patch->hides_file && new);
        hides |= is_hidden && (new || has_shape) &&
                 !same_value(before.fields[field], after.fields[field]);
    }
    arena_free(&arena);
    return hides;
}
