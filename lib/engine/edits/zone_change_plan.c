#include "lib/engine/edits/zone_change_plan.h"

#include "lib/config/field.h"
#include "lib/engine/edits/edit_record.h"
#include "lib/engine/edits/patched_zone.h"

/* The most that a change of removals alone may be, if it is not to count as an addition. */
enum { REMOVAL_BYTES_MAX = 4096 };

void zone_change_free(struct zone_change *change)
{
    layers_free(&change->layers);
    zone_free(change->zone);
    patch_release(change->edit);
    patch_release(change->beneath);
    *change = (struct zone_change){.id = change->id};
}

/* Copies the zone's layers to the change. Returns a reference to the patch that it goes over. */
static struct patch *begin(struct zone_change *change, const struct world_zones *in_force,
                           struct edit_timing timing)
{
    const struct override *old = map_find(&in_force->overrides[OVERRIDE_ZONE], text_of(change->id));
    if (old)
        change->layers = layers_copy(&old->layers);
    return timing.span == SPAN_NAMED_RUN ? layers_patch_for_run(&change->layers, timing.run)
                                         : patch_share(change->layers.effective);
}

static bool exists(const struct zone_change *change, const struct world_zones *in_force,
                   const struct patch *beneath, struct edit_timing timing)
{
    return timing.span == SPAN_NAMED_RUN ? patched_zone_exists(in_force->file, change->id, beneath)
                                         : world_zones_zone(in_force, change->id) != NULL;
}

static void check_list_change(const struct zone_fields *fields, enum zone_field add,
                              struct arena *arena, struct problems *problems)
{
    struct name_set added = {0}, removed = {0};
    name_set_add_list(&added, fields->fields[add], "", "", arena, problems);
    name_set_add_list(&removed, fields->fields[add + 1], "", "", arena, problems);
    const char *id = name_set_first_shared(&added, &removed);
    if (id)
        problems_error(problems, fields->place, "id \"%s\" is in both %s and %s", id,
                       zone_field_name(add), zone_field_name(add + 1));
    name_set_free(&added);
    name_set_free(&removed);
}

/* The given fields as they are stored: nil, or in their normal form. Those in error are left out.
 * Geometry stays as it came, for which two of three coordinates count depends on the file. */
static struct zone_fields normalise(const struct zone_fields *given,
                                    const struct zone_context *context, struct arena *arena,
                                    struct problems *problems)
{
    struct zone_fields normal = {.place = given->place};
    for (enum zone_field field = ZONE_NAME; field < ZONE_EDIT_FIELD_COUNT; field++) {
        const struct value *value = given->fields[field];
        if (!value)
            continue;
        size_t errors = problems->errors;
        struct value *stored = arena_take(arena, 1, sizeof *stored);
        if (!field_is_given(value))
            *stored = (struct value){0};
        else if (zone_field_is_geometry(field))
            *stored = *value;
        else
            *stored = zone_field_normalise(field, value, context, arena, problems);
        normal.fields[field] = problems->errors == errors ? stored : NULL;
    }
    check_list_change(&normal, ZONE_ALLOW_ADD, arena, problems);
    check_list_change(&normal, ZONE_DENY_ADD, arena, problems);
    return normal;
}

static bool only_removes(const struct zone_fields *fields)
{
    for (enum zone_field field = ZONE_NAME; field < ZONE_EDIT_FIELD_COUNT; field++)
        if (value_is_given(fields->fields[field]) && field != ZONE_ALLOW_REMOVE &&
            field != ZONE_DENY_REMOVE)
            return false;
    return true;
}

static void report_no_shape(struct problems *problems)
{
    problems_error(problems, (struct place){0},
                   "no shape: there is no such zone to change, and a new one needs a polygon, "
                   "circle, rectangle or ellipse");
}

bool zone_change_set(struct zone_change *change, const struct world_zones *in_force,
                     const struct zone_fields *given, const struct zone *shaped,
                     struct edit_timing timing, struct problems *problems)
{
    size_t errors = problems->errors;
    struct text outer = problems->zone;
    problems->zone = text_of(change->id);
    struct arena arena = {0};
    struct zone_fields fields = normalise(given, &in_force->file->context, &arena, problems);

    /* A zone that does not exist starts afresh: no dormant field comes back with it. */
    struct patch *beneath = begin(change, in_force, timing);
    bool is_new = !exists(change, in_force, beneath, timing);
    struct patch *edit = patch_new(PATCH_OVER_EDITS, &fields);
    if (is_new) {
        struct patch *blank =
            patch_new(patch_hides_file(beneath) ? PATCH_OVER_NOTHING : PATCH_OVER_FILE, NULL);
        struct patch *whole = patch_apply(blank, edit);
        patch_release(blank);
        patch_release(edit);
        edit = whole;
    }
    layers_apply(&change->layers, edit, timing);
    struct patch *result = timing.span == SPAN_NAMED_RUN ? patch_apply(beneath, edit)
                                                         : patch_share(change->layers.effective);

    bool has_geometry = is_new || edit->geometry_digest;
    if (!has_geometry && timing.span != SPAN_NAMED_RUN)
        shaped = world_zones_zone(in_force, change->id);
    const struct value *const *has = fields.fields;
    struct zone_recipe recipe = {.file = in_force->file,
                                 .id = change->id,
                                 .patch = result,
                                 .same_shape = shaped,
                                 .checks_shape = has_geometry,
                                 .checks_ids = has[ZONE_ALLOW] || has[ZONE_DENY] ||
                                               has[ZONE_ALLOW_ADD] || has[ZONE_DENY_ADD],
                                 .problems = problems};
    if (!patched_zone_exists(in_force->file, change->id, result))
        report_no_shape(problems);
    else if (result)
        change->zone = patched_zone_build(&recipe);
    change->only_removes = !is_new && only_removes(&fields) && edit->size <= REMOVAL_BYTES_MAX;

    change->edit = edit;
    change->beneath = beneath;
    change->is_new = is_new;
    patch_release(result);
    arena_free(&arena);
    problems->zone = outer;
    return problems->errors == errors;
}

bool zone_change_reuse(struct zone_change *change, const struct world_zones *in_force,
                       const struct zone_change *earlier, struct edit_timing timing)
{
    change->beneath = begin(change, in_force, timing);
    if (!earlier->id || !patch_equal(change->beneath, earlier->beneath) ||
        exists(change, in_force, change->beneath, timing) == earlier->is_new) {
        zone_change_free(change);
        return false;
    }
    layers_apply_known(&change->layers, earlier->edit, timing, earlier->layers.effective);
    change->zone = zone_share(earlier->zone);
    change->only_removes = earlier->only_removes;
    return true;
}

bool zone_change_delete(struct zone_change *change, const struct world_zones *in_force,
                        struct edit_timing timing)
{
    struct patch *beneath = begin(change, in_force, timing);
    bool is_known = exists(change, in_force, beneath, timing);
    bool is_filed = map_find(&in_force->file->by_id, text_of(change->id)) != NULL;
    struct patch *deletion = patch_new(is_filed ? PATCH_OVER_NOTHING : PATCH_OVER_FILE, NULL);
    layers_apply(&change->layers, deletion, timing);
    patch_release(deletion);
    patch_release(beneath);
    return is_known;
}

bool zone_change_revert(struct zone_change *change, const struct world_zones *in_force,
                        struct edit_timing timing)
{
    patch_release(begin(change, in_force, timing));
    if (layers_are_empty(&change->layers))
        return world_zones_zone(in_force, change->id) != NULL;
    layers_apply(&change->layers, NULL, timing);
    return true;
}

/* What a client hands back must be such that zone.set could have stored it. */
static void check_patch(const struct patch *patch, const char *id, const struct zone_file *file,
                        struct problems *problems)
{
    struct arena arena = {0};
    struct value map = patch_to_value(patch, &arena), name = value_of_text(text_of(id));
    if (patch && patch->base != PATCH_OVER_FILE) {
        map.items += 2;
        map.count--;
    }
    struct zone_fields given;
    if (zone_fields_read_edit(&given, &map, problems)) {
        normalise(&given, &file->context, &arena, problems);
        given.fields[ZONE_ID] = &name;
        if (patch && patch->has_shape)
            zone_free(shape_zone_build(&given, file->context.up, problems));
    }
    arena_free(&arena);
}

bool zone_change_restore(struct zone_change *change, const struct world_zones *in_force,
                         const struct value *edits, struct problems *problems)
{
    static const char *const keys[] = {"lasting", "transient", "waiting"};
    const struct value *fields[COUNT_OF(keys)];
    struct layers *layers = &change->layers;
    size_t errors = problems->errors;
    struct text outer = problems->zone;
    problems->zone = text_of(change->id);
    if (value_is_given(edits) &&
        fields_extract(edits, FIELD_KEYS("edits", keys), fields, problems) &&
        (value_length(fields[2]) > WAITING_EDITS_MAX || !edit_record_read_layers(layers, edits)))
        problems_error(problems, edits->place, "edits must be as the daemon gave them");
    check_patch(layers->lasting, change->id, in_force->file, problems);
    if (layers->effective != layers->lasting)
        check_patch(layers->effective, change->id, in_force->file, problems);
    for (size_t i = 0; i < layers->waiting_count; i++)
        check_patch(layers->waiting[i].change, change->id, in_force->file, problems);
    if (problems->errors == errors && layers->effective && layers->effective->field_count)
        change->zone = patched_zone_build(&(struct zone_recipe){
            .file = in_force->file, .id = change->id, .patch = layers->effective});
    problems->zone = outer;
    return problems->errors == errors;
}
