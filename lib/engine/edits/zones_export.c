/* What is in force in a world, as a zone file. */
#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/lint_factions.h"
#include "lib/config/zone_write.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/edits/zones_view.h"

struct exporter {
    const struct export_options *options;
    struct zone_fields defaults; /* those that the export has */
    ARRAY(struct text) factions; /* each that it names */
    struct arena arena;
};

/* Fills `copy` with the lasting edits alone. */
static void copy_lasting(struct world_zones *copy, const struct world_zones *in_force)
{
    world_zones_init(copy, in_force->file);
    copy->is_index_put_off = true; /* for good: it is never searched */
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &in_force->all[kind]) {
            const struct override *original = override_at(link);
            const struct patch *lasting = original->layers.lasting;
            if (!lasting)
                continue;
            struct override *override = world_zones_override(copy, kind, original->key);
            world_zones_set_layers(copy, override,
                                   (struct layers){.lasting = patch_share(lasting),
                                                   .effective = patch_share(lasting)});
            struct zone_recipe recipe = {
                .file = copy->file,
                .id = override->name,
                .patch = lasting,
                .same_shape = lasting == original->layers.effective ? original->zone : NULL};
            if (kind == OVERRIDE_ZONE && lasting->field_count)
                world_zones_install(copy, override, patched_zone_build(&recipe));
        }
    }
}

static bool shows_owner(const struct exporter *exporter, struct text owner)
{
    const struct export_options *options = exporter->options;
    return !options->shows_owner || text_is(owner, "*") ||
           options->shows_owner(options->context, owner);
}

static void note_factions(struct exporter *exporter, const struct value *names)
{
    if (value_is(names, VALUE_TEXT) && names->count > 0 && !text_is(value_text(names), "*"))
        *ARRAY_ADD(&exporter->factions) = value_text(names);
    for (size_t i = 0; i < value_length(names); i++)
        note_factions(exporter, &names->items[i]);
}

static struct value shown_factions(struct exporter *exporter, const struct world_zones *in_force)
{
    struct value all = world_zones_factions(in_force, &exporter->arena);
    struct value shown = value_new_map(&exporter->arena);
    for (const struct value *pair = all.items; pair < all.items + 2 * (size_t)all.count;
         pair += 2) {
        if (!shows_owner(exporter, value_text(pair)))
            continue;
        value_put_pair(&shown, pair[0], pair[1]);
        note_factions(exporter, pair);
        for (size_t i = 0; i < pair[1].count; i++)
            if (pair[1].items[2 * i + 1].type == VALUE_LIST)
                note_factions(exporter, &pair[1].items[2 * i + 1]);
    }
    return shown;
}

/* They stay, for the zones that are set at run time once the export is the file. Those that name
 * factions are kept from a reader who may not see every owner. */
static struct value shown_defaults(struct exporter *exporter, const struct zone_context *context)
{
    struct value map = value_new_map(&exporter->arena);
    struct problems none = {0};
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        const struct value *value = context->defaults.fields[field];
        if (!field_is_given(value) ||
            (exporter->options->shows_owner && (field == ZONE_OWNER || field == ZONE_CAPTURE)))
            continue;
        exporter->defaults.fields[field] = value;
        value_put(&map, zone_field_name(field),
                  zone_field_normalise(field, value, context, &exporter->arena, &none));
    }
    problems_free(&none);
    return map;
}

/* A zone says all that it has, and sets aside each default that it lacks. */
static void write_zone(struct exporter *exporter, const struct zone *zone, struct buffer *out)
{
    struct arena arena = {0};
    struct value map = value_new_map(&arena);
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++) {
        struct value value = exporter->defaults.fields[field]
                                 ? zone_field_in_full(zone, field, &arena)
                                 : zone_field_to_value(zone, field, &arena);
        if (value_is_given(&value))
            value_put(&map, zone_field_name(field), value);
    }
    note_factions(exporter, value_find(&map, "owner"));
    note_factions(exporter, value_find(value_find(&map, "capture"), "by"));
    zone_write_value(out, &map);
    arena_free(&arena);
}

static void write_head(struct exporter *exporter, const struct world_zones *in_force,
                       struct value defaults, struct buffer *out)
{
    struct value settings = value_new_map(&exporter->arena), head = value_new_map(&exporter->arena);
    struct value factions = shown_factions(exporter, in_force);
    struct value twins = faction_lint_case_twins(exporter->factions.items, exporter->factions.count,
                                                 &exporter->arena);
    zone_file_put_settings(in_force->file, &settings, &exporter->arena);
    for (size_t i = 0; i < settings.count; i++)
        if (!text_is(value_text(&settings.items[2 * i]), "distinct_factions"))
            value_put_pair(&head, settings.items[2 * i], settings.items[2 * i + 1]);
    if (twins.count)
        value_put(&head, "distinct_factions", twins);
    value_put(&head, "factions", factions);
    if (defaults.count)
        value_put(&head, "defaults", defaults);
    zone_write_document(out, &head);
}

static bool export(const struct world_zones *in_force, const struct export_options *options,
                   struct buffer *out, struct problems *problems)
{
    struct exporter exporter = {.options = options};
    struct value defaults = shown_defaults(&exporter, &in_force->file->context);
    struct index_hits zones = {0};
    struct buffer body = {0};
    size_t start = out->size, count = 0;
    world_zones_list(in_force, &zones);
    for (size_t i = 0; i < zones.found.count && body.size <= ZONE_FILE_BYTES_MAX; i++) {
        if (!options->shows_zone || options->shows_zone(options->context, zones.found.items[i])) {
            write_zone(&exporter, zones.found.items[i], &body);
            count++;
        }
    }
    write_head(&exporter, in_force, defaults, out);
    buffer_format(out, "zones:%s\n", count ? "" : " []");
    buffer_append_text(out, buffer_text(&body));
    buffer_free(&body);
    free(zones.found.items);
    free(exporter.factions.items);
    arena_free(&exporter.arena);
    if (count <= ZONE_FILE_ZONES_MAX && out->size - start <= ZONE_FILE_BYTES_MAX)
        return true;
    out->size = start;
    return problems_error(problems, (struct place){0},
                          "the zones are over a zone file's limit of %d zones or %d MiB; export "
                          "some at a time",
                          ZONE_FILE_ZONES_MAX, ZONE_FILE_BYTES_MAX >> 20);
}

bool world_zones_export(const struct world_zones *in_force, const struct export_options *options,
                        struct buffer *out, struct problems *problems)
{
    if (!options->lasting_only)
        return export(in_force, options, out, problems);
    struct world_zones lasting;
    copy_lasting(&lasting, in_force);
    bool fits = export(&lasting, options, out, problems);
    world_zones_free(&lasting);
    return fits;
}
