#include "lib/engine/edits/patched_zone.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/codec/pack.h"

/* What the allocator hands out for each, with its part of the tables and the index. */
enum { ZONE_BYTES = 800, OUTLINE_BYTES = 300, RING_BYTES = 330, POINT_BYTES = 76, NAME_BYTES = 80 };

_Static_assert(ZONE_EDIT_FIELD_COUNT <= 32, "left_out has a bit for each field");

static const struct zone *zone_beneath(const struct zone_file *file, const char *id,
                                       const struct patch *patch)
{
    return patch_hides_file(patch) ? NULL : map_find(&file->by_id, text_of(id));
}

bool patched_zone_exists(const struct zone_file *file, const char *id, const struct patch *patch)
{
    return (patch && patch->has_shape) || zone_beneath(file, id, patch);
}

struct zone *shape_zone_build(const struct zone_fields *fields, enum up up,
                              struct problems *problems)
{
    struct zone_fields geometry = {.place = fields->place};
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        if (field == ZONE_ID || zone_field_is_geometry(field))
            geometry.fields[field] = fields->fields[field];
    return zone_build(&geometry, &(struct zone_context){.up = up}, problems);
}

static const struct value *field_of(const struct zone *zone, enum zone_field field,
                                    struct arena *arena)
{
    struct value *value = arena_take(arena, 1, sizeof *value);
    *value = zone_field_to_value(zone, field, arena);
    return value;
}

/* Returns NULL if the zone beneath must do. */
static struct zone *build_shape(struct zone_recipe *recipe, struct zone_fields fields,
                                const struct zone *beneath, struct arena *arena)
{
    enum up up = recipe->file->context.up;
    if (!recipe->patch->has_shape)
        fields.fields[beneath->shape.form] = field_of(beneath, beneath->shape.form, arena);
    if (recipe->checks_shape)
        return shape_zone_build(&fields, up, recipe->problems);
    struct problems ignored = {0};
    struct zone *shaped = shape_zone_build(&fields, up, &ignored);
    if (!shaped && fields.fields[ZONE_HOLES]) {
        recipe->left_out |= 1U << ZONE_HOLES;
        fields.fields[ZONE_HOLES] = NULL;
        shaped = recipe->patch->has_shape ? shape_zone_build(&fields, up, &ignored) : NULL;
    }
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++)
        if (!shaped && recipe->patch->has_shape && fields.fields[form])
            recipe->left_out |= 1U << form;
    problems_free(&ignored);
    return shaped;
}

/* A zone whose schedule has gone stays armed, so that it misses nothing. */
static void leave_out_invalid(struct zone_recipe *recipe, struct zone_fields *fields,
                              const struct zone *beneath, struct arena *arena)
{
    static const struct value always = {.type = VALUE_BOOL, .truth = true};
    struct problems problems = {0};
    for (enum zone_field field = ZONE_NAME; field < ZONE_EDIT_FIELD_COUNT; field++) {
        size_t errors = problems.errors;
        if (fields->fields[field] && !zone_field_is_geometry(field))
            zone_field_normalise(field, fields->fields[field], &recipe->file->context, arena,
                                 &problems);
        if (problems.errors == errors)
            continue;
        recipe->left_out |= 1U << field;
        fields->fields[field] = field == ZONE_ARMED ? &always
                                : beneath           ? field_of(beneath, field, arena)
                                                    : NULL;
    }
    problems_free(&problems);
}

/* An id that has come to be in both lists is denied, so that it misses nothing. */
static void let_deny_prevail(struct zone_recipe *recipe, struct zone_fields *fields,
                             const struct zone_context *context, const struct zone *shaped,
                             struct arena *arena)
{
    struct problems ignored = {0};
    struct zone_fields guests = *fields, denied = *fields;
    guests.fields[ZONE_DENY] = guests.fields[ZONE_DENY_ADD] = NULL;
    denied.fields[ZONE_ALLOW] = denied.fields[ZONE_ALLOW_ADD] = NULL;
    struct zone *allowing = zone_build_with_shape(&guests, context, shaped, &ignored);
    struct zone *denying = zone_build_with_shape(&denied, context, shaped, &ignored);
    if (allowing && denying && name_set_first_shared(&allowing->allow, &denying->deny)) {
        name_set_subtract(&allowing->allow, &denying->deny);
        struct value *allow = arena_take(arena, 1, sizeof *allow);
        *allow = value_copy(field_of(allowing, ZONE_ALLOW, arena), arena);
        fields->fields[ZONE_ALLOW] = allow;
        fields->fields[ZONE_ALLOW_ADD] = NULL;
        recipe->left_out |= 1U << ZONE_ALLOW;
    }
    zone_free(allowing);
    zone_free(denying);
    problems_free(&ignored);
}

static struct zone *build_rest(struct zone_recipe *recipe, struct zone_fields *fields,
                               const struct zone *beneath, const struct zone *shaped,
                               struct arena *arena)
{
    for (enum zone_field field = ZONE_NAME; beneath && field < ZONE_FIELD_COUNT; field++)
        if (!fields->fields[field] && !zone_field_is_geometry(field))
            fields->fields[field] = field_of(beneath, field, arena);
    /* The file's zone has had its defaults already, and may have set one of them aside. */
    struct zone_context context = recipe->file->context;
    if (beneath)
        context.defaults = (struct zone_fields){0};
    struct problems ignored = {0};
    struct zone *zone = zone_build_with_shape(fields, &context, shaped, &ignored);
    if (!zone) {
        leave_out_invalid(recipe, fields, beneath, arena);
        if (!recipe->checks_ids)
            let_deny_prevail(recipe, fields, &context, shaped, arena);
        zone = zone_build_with_shape(fields, &context, shaped,
                                     recipe->problems ? recipe->problems : &ignored);
    }
    problems_free(&ignored);
    return zone;
}

struct zone *patched_zone_build(struct zone_recipe *recipe)
{
    recipe->left_out = 0;
    if (!patched_zone_exists(recipe->file, recipe->id, recipe->patch))
        return NULL;
    const struct zone *beneath = zone_beneath(recipe->file, recipe->id, recipe->patch);
    struct arena arena = {0};
    struct zone_fields fields = patch_fields(recipe->patch, &arena);
    struct value id = value_of_text(text_of(recipe->id));
    fields.fields[ZONE_ID] = &id;

    const struct zone *shaped = recipe->same_shape;
    struct zone *built_shape = NULL;
    bool needs_shape = !shaped && recipe->patch && recipe->patch->geometry_digest;
    if (needs_shape)
        shaped = built_shape = build_shape(recipe, fields, beneath, &arena);
    if (!shaped && !(needs_shape && recipe->checks_shape))
        shaped = beneath;
    struct zone *zone = shaped ? build_rest(recipe, &fields, beneath, shaped, &arena) : NULL;
    zone_free(built_shape);
    arena_free(&arena);
    return zone;
}

static size_t names_bytes(const struct name_set *set)
{
    size_t bytes = 0;
    for (size_t i = 0; i < set->count; i++)
        bytes += NAME_BYTES + strlen(set->names[i]);
    return bytes;
}

size_t patched_zone_bytes(const struct zone *zone, const struct zone *filed)
{
    if (!zone)
        return 0;
    size_t bytes = ZONE_BYTES + names_bytes(&zone->kinds) + names_bytes(&zone->ignore_kinds) +
                   names_bytes(&zone->allow) + names_bytes(&zone->deny);
    if (zone->capture)
        bytes += names_bytes(&zone->capture->by) + names_bytes(&zone->capture->kinds);
    for (size_t i = 0; i < zone->meta_count; i++)
        bytes += NAME_BYTES + strlen(zone->meta[i].key) + strlen(zone->meta[i].value);
    if (filed && filed->outline == zone->outline)
        return bytes;
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    for (size_t i = 0; i < count; i++)
        bytes += RING_BYTES + POINT_BYTES * rings[i].count;
    return bytes + OUTLINE_BYTES;
}

uint64_t zone_digest(const struct zone *zone)
{
    if (!zone)
        return 1;
    struct arena arena = {0};
    struct buffer bytes = {0};
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        const struct value *value =
            field == ZONE_POLYGON || field == ZONE_HOLES ? NULL : field_of(zone, field, &arena);
        if (value_is_given(value)) {
            pack_string(&bytes, zone_field_name(field));
            pack_value(&bytes, value);
        }
    }
    uint64_t digest = XXH3_64bits(bytes.data, bytes.size);
    size_t count = 0;
    const struct ring *rings = outline_rings(zone->outline, &count);
    for (size_t i = 0; zone->shape.form == ZONE_POLYGON && i < count; i++)
        digest =
            XXH3_64bits_withSeed(rings[i].points, rings[i].count * sizeof(struct point), digest);
    buffer_free(&bytes);
    arena_free(&arena);
    return (digest >> 12) + 2;
}
