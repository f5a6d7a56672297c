#include "lib/engine/edits/drop_redundant_edits.h"

#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/patched_zone.h"

#define GEOMETRY_FIELDS                                                                            \
    (1U << ZONE_POLYGON | 1U << ZONE_CIRCLE | 1U << ZONE_RECTANGLE | 1U << ZONE_ELLIPSE |          \
     1U << ZONE_HOLES)
#define ALLOW_FIELDS (1U << ZONE_ALLOW | 1U << ZONE_ALLOW_ADD | 1U << ZONE_ALLOW_REMOVE)
#define DENY_FIELDS (1U << ZONE_DENY | 1U << ZONE_DENY_ADD | 1U << ZONE_DENY_REMOVE)

/* A bit for each field that stands or goes together with this one. */
static uint32_t group_of(enum zone_field field)
{
    const uint32_t groups[] = {GEOMETRY_FIELDS, ALLOW_FIELDS, DENY_FIELDS};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i] & 1U << field)
            return groups[i];
    return 1U << field;
}

static bool zones_agree(const struct zone *a, const struct zone *b, uint32_t group)
{
    bool agree = true;
    for (enum zone_field field = 0; agree && field < ZONE_FIELD_COUNT; field++)
        agree = !(group & 1U << field) || zone_field_equal(a, b, field);
    return agree;
}

static struct zone_fields only(struct zone_fields fields, uint32_t group)
{
    for (enum zone_field field = 0; field < ZONE_EDIT_FIELD_COUNT; field++)
        if (!(group & 1U << field))
            fields.fields[field] = NULL;
    return fields;
}

static bool patches_agree(const struct zone_fields *a, const struct zone_fields *b, uint32_t group)
{
    struct zone_fields parts[] = {only(*a, group), only(*b, group)};
    struct patch *first = patch_new(PATCH_OVER_FILE, &parts[0]);
    struct patch *second = patch_new(PATCH_OVER_FILE, &parts[1]);
    bool agree = patch_equal(first, second);
    patch_release(first);
    patch_release(second);
    return agree;
}

/* Drops from `allow_add` and the like each id that the file's list has as they would have it. */
static void catch_up_ids(struct zone_fields *fields, const struct zone *filed, struct arena *arena)
{
    for (enum zone_field field = ZONE_ALLOW_ADD; field < ZONE_EDIT_FIELD_COUNT; field++) {
        bool is_allow = field <= ZONE_ALLOW_REMOVE;
        bool adds = field == ZONE_ALLOW_ADD || field == ZONE_DENY_ADD;
        const struct value *ids = fields->fields[field];
        if (!ids || fields->fields[is_allow ? ZONE_ALLOW : ZONE_DENY])
            continue;
        struct value *kept = arena_take(arena, 1, sizeof *kept);
        *kept = value_new_list(arena, value_length(ids));
        kept->count = 0;
        for (size_t i = 0; i < value_length(ids); i++)
            if (name_set_has(is_allow ? &filed->allow : &filed->deny, value_text(&ids->items[i])) !=
                adds)
                kept->items[kept->count++] = ids->items[i];
        fields->fields[field] = kept->count ? kept : NULL;
    }
}

/* `made` is what the lasting patch makes, without the fields in `left_out`. A part that a transient
 * edit has changed stays in force. */
static struct layers catch_up_fields(const struct layers *old, const struct zone *made,
                                     uint32_t left_out, const struct zone *filed)
{
    struct arena arena = {0};
    struct zone_fields before = patch_fields(old->lasting, &arena), lasting = before;
    struct zone_fields in_force = patch_fields(old->effective, &arena), effective = in_force;
    for (enum zone_field field = ZONE_NAME; field < ZONE_EDIT_FIELD_COUNT; field++)
        if (lasting.fields[field] && !(left_out & group_of(field)) &&
            zones_agree(made, filed, group_of(field)))
            lasting = only(lasting, ~group_of(field));
    catch_up_ids(&lasting, filed, &arena);
    bool is_same_base = old->effective && old->effective->base == old->lasting->base;
    for (enum zone_field field = ZONE_NAME; is_same_base && field < ZONE_EDIT_FIELD_COUNT; field++)
        if (lasting.fields[field] != before.fields[field] &&
            patches_agree(&before, &in_force, group_of(field)))
            effective.fields[field] = lasting.fields[field];

    struct layers layers = layers_copy(old);
    patch_release(layers.lasting);
    layers.lasting = patch_new(PATCH_OVER_FILE, &lasting);
    layers_set_effective(&layers, is_same_base ? patch_new(old->effective->base, &effective)
                                               : patch_share(old->effective));
    arena_free(&arena);
    return layers;
}

/* The layers with another lasting patch, which is in force too unless a transient one is. */
static struct layers with_lasting(const struct layers *old, struct patch *lasting)
{
    struct layers layers = layers_copy(old);
    patch_release(layers.lasting);
    layers.lasting = lasting;
    layers_set_effective(&layers,
                         patch_share(old->effective == old->lasting ? lasting : old->effective));
    return layers;
}

static struct layers catch_up_zone(const struct zone_file *file, const struct override *override)
{
    const struct layers *old = &override->layers;
    const struct zone *filed = map_find(&file->by_id, override->key);
    if (!filed) {
        struct arena arena = {0};
        struct zone_fields fields = patch_fields(old->lasting, &arena);
        struct layers layers = patch_hides_file(old->lasting)
                                   ? with_lasting(old, patch_new(PATCH_OVER_FILE, &fields))
                                   : layers_copy(old);
        arena_free(&arena);
        return layers;
    }
    struct zone_recipe recipe = {.file = file, .id = override->name, .patch = old->lasting};
    struct zone *made = patched_zone_build(&recipe);
    struct layers layers;
    if (made && !patch_hides_file(old->lasting))
        layers = catch_up_fields(old, made, recipe.left_out, filed);
    else if (made && !recipe.left_out && zone_equal(made, filed))
        layers = with_lasting(old, NULL);
    else
        layers = layers_copy(old);
    zone_free(made);
    return layers;
}

/* A relation that the file does not list is said by `others`, "*" or default, unless an edit of
 * "*" goes before those. */
static bool file_says_relation(const struct world_zones *in_force, const struct override *override)
{
    struct text owner = edit_key_first(override->key), faction = edit_key_second(override->key);
    enum relation said = factions_listed(in_force->file->factions, owner, faction);
    char key[EDIT_KEY_BYTES];
    if (!said &&
        !map_find(&in_force->overrides[OVERRIDE_RELATION], edit_key_join(key, TEXT("*"), faction)))
        said = factions_relation(in_force->file->factions, owner, faction);
    return said == patch_relation(override->layers.lasting);
}

struct layers catch_up(const struct world_zones *in_force, const struct override *override)
{
    if (override->layers.lasting && override->kind == OVERRIDE_ZONE)
        return catch_up_zone(in_force->file, override);
    if (override->layers.lasting && file_says_relation(in_force, override))
        return with_lasting(&override->layers, NULL);
    return layers_copy(&override->layers);
}

static bool hides_id_change(const struct value *ids, const struct name_set *old,
                            const struct name_set *new, bool adds)
{
    for (size_t i = 0; i < value_length(ids); i++) {
        struct text id = value_text(&ids->items[i]);
        if (name_set_has(old, id) == adds && name_set_has(new, id) != adds)
            return true;
    }
    return false;
}

static bool hides_zone_change(const struct patch *patch, const struct zone *old,
                              const struct zone *new)
{
    if (!patch || (!old && !new))
        return false;
    if (!new)
        return patch->has_shape;
    if (!old || patch_hides_file(patch))
        return (patch->has_shape || patch_hides_file(patch)) && !(old && zone_equal(old, new));
    struct arena arena = {0};
    struct zone_fields fields = patch_fields(patch, &arena);
    const struct value *const *has = fields.fields;
    bool hides = (patch->has_shape && !zone_shape_equal(old, new)) ||
                 hides_id_change(has[ZONE_ALLOW_ADD], &old->allow, &new->allow, true) ||
                 hides_id_change(has[ZONE_ALLOW_REMOVE], &old->allow, &new->allow, false) ||
                 hides_id_change(has[ZONE_DENY_ADD], &old->deny, &new->deny, true) ||
                 hides_id_change(has[ZONE_DENY_REMOVE], &old->deny, &new->deny, false);
    for (enum zone_field field = ZONE_NAME; field < ZONE_FIELD_COUNT; field++)
        hides |= has[field] && !zone_field_equal(old, new, field);
    arena_free(&arena);
    return hides;
}

static bool hides_relation_change(const struct patch *patch, struct text key,
                                  const struct zone_file *old_file, const struct zone_file *file)
{
    struct text owner = edit_key_first(key), faction = edit_key_second(key);
    enum relation new = factions_relation(file->factions, owner, faction);
    return patch && new != patch_relation(patch) &&
           world_zones_file_digest(old_file, OVERRIDE_RELATION, key) !=
               world_zones_file_digest(file, OVERRIDE_RELATION, key);
}

bool catch_up_hides_change(const struct world_zones *in_force, const struct override *override,
                           const struct zone_file *old_file)
{
    const struct patch *patches[] = {override->layers.effective, override->layers.lasting};
    bool hides = false;
    for (size_t i = 0; i < COUNT_OF(patches); i++)
        hides |= override->kind == OVERRIDE_ZONE
                     ? hides_zone_change(patches[i], map_find(&old_file->by_id, override->key),
                                         map_find(&in_force->file->by_id, override->key))
                     : hides_relation_change(patches[i], override->key, old_file, in_force->file);
    return hides;
}
