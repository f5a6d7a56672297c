#include "lib/import/build_zones.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "lib/config/lint_factions.h"
#include "lib/config/zone_file.h"
#include "lib/geom/polygon_valid.h"
#include "lib/import/outlines.h"
#include "lib/import/unique_ids.h"

struct zone_builder {
    struct importer *importer;
    struct problems *problems;
    const struct import_options *options;
    const struct schedules *schedules;
    struct unique_ids ids;
    struct faction_lint *faction_lint;
    ARRAY(struct value) zones;
};

/* The fields of one zone that were worked out, rather than found in the zone file's form. */
struct computed_fields {
    struct zone_fields draft;
    struct value values[ZONE_FIELD_COUNT];
};

static void set_field(struct computed_fields *made, enum zone_field field, struct value value)
{
    made->values[field] = value;
    made->draft.fields[field] = &made->values[field];
}

static void put_number(struct value *map, const char *key, double number)
{
    if (isfinite(number))
        value_put(map, key, value_of_real(number));
}

static void set_shape(struct computed_fields *made, struct shape shape, struct part part,
                      struct arena *arena)
{
    if (shape.form == ZONE_POLYGON) {
        struct value holes = value_new_list(arena, part.count - 1);
        for (size_t i = 1; i < part.count; i++)
            holes.items[i - 1] = zone_ring_to_value(part.rings[i], arena);
        set_field(made, ZONE_POLYGON, zone_ring_to_value(part.rings[0], arena));
        set_field(made, ZONE_HOLES, holes);
        return;
    }
    struct point pairs[] = {shape.center, shape.size};
    struct value listed = zone_ring_to_value((struct ring){pairs, 2}, arena);
    struct value parameters = value_new_map(arena);
    value_put(&parameters, "center", listed.items[0]);
    value_put(&parameters, zone_size_name(shape.form),
              shape.form == ZONE_CIRCLE ? value_of_real(shape.size.x) : listed.items[1]);
    if (shape.angle != 0)
        put_number(&parameters, "angle", shape.angle);
    set_field(made, shape.form, parameters);
}

static void add_zone(struct zone_builder *builder, const struct candidate *candidate,
                     struct text id, struct part part)
{
    struct arena *arena = builder->importer->arena, scratch = {0};
    const struct import_options *options = builder->options;
    struct computed_fields made = {.draft.place = candidate->place};
    memcpy(made.draft.fields, candidate->fields, sizeof candidate->fields);
    set_field(&made, ZONE_ID, value_of_text(id));
    set_shape(&made, candidate->shape, part, &scratch);
    struct value height = value_new_map(&scratch);
    put_number(&height, "min", candidate->height_min);
    put_number(&height, "max", candidate->height_max);
    if (height.count)
        set_field(&made, ZONE_HEIGHT, height);
    if (options->owner)
        set_field(&made, ZONE_OWNER, value_of_text(text_of(options->owner)));
    if (options->ring)
        set_field(&made, ZONE_RING, value_of_real(*options->ring));
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        import_locate(&made.values[field], candidate->place);

    struct zone_context context = {.up = builder->importer->up, .schedules = builder->schedules};
    struct zone *zone = zone_build(&made.draft, &context, builder->problems);
    if (zone) {
        struct value tree = zone_to_value(zone, &scratch);
        *ARRAY_ADD(&builder->zones) = value_copy(&tree, arena);
        if (zone->owner)
            faction_lint_add_owner(builder->faction_lint, arena_copy(arena, text_of(zone->owner)),
                                   candidate->place, id);
    }
    zone_free(zone);
    arena_free(&scratch);
}

static void add_repaired(struct zone_builder *builder, const struct candidate *candidate,
                         struct text id, struct polygon_error polygon_error)
{
    struct region region;
    const char *cause =
        outlines_repair(candidate->rings, candidate->ring_count, builder->importer->arena, &region);
    if (cause) {
        problems_error(builder->problems, candidate->place, "%s", cause);
        return;
    }
    problems_warn(builder->problems, candidate->place, "%s: %s at (%.10g, %.10g), and gives %zu %s",
                  region.count ? "repaired" : "skipped",
                  polygon_error.ring == polygon_error.other_ring
                      ? "the outline crosses itself"
                      : "a hole leaves the outline or meets another",
                  polygon_error.where.x, polygon_error.where.y, region.count,
                  region.count == 1 ? "zone" : "zones");
    for (size_t i = 0; i < region.count; i++)
        add_zone(builder, candidate, i ? unique_ids_make(&builder->ids, id) : id, region.parts[i]);
}

static void add_polygon(struct zone_builder *builder, struct candidate *candidate, struct text id)
{
    size_t kept = 0, points = 0;
    for (size_t i = 0; i < candidate->ring_count; i++) {
        struct ring ring = candidate->rings[i];
        points += ring.count;
        if (polygon_valid_has_area(ring))
            candidate->rings[kept++] = ring;
        else
            problems_warn(builder->problems, candidate->place, "hole %zu skipped: it has no area",
                          i);
    }
    candidate->ring_count = kept;
    struct polygon_error polygon_error;
    if (points > ZONE_POINTS_MAX)
        problems_error(builder->problems, candidate->place, "%zu points are over the limit of %d",
                       points, ZONE_POINTS_MAX);
    else if (polygon_valid_check(candidate->rings, kept, &polygon_error))
        add_zone(builder, candidate, id, (struct part){candidate->rings, kept});
    else
        add_repaired(builder, candidate, id, polygon_error);
}

static const char *reason_to_skip(struct candidate *candidate)
{
    for (size_t i = 0; i < candidate->ring_count; i++)
        candidate->rings[i] = import_drop_repeats(candidate->rings[i]);
    if (candidate->shape.form != ZONE_POLYGON &&
        !(candidate->shape.size.x > 0 && candidate->shape.size.y > 0))
        return "it has no area: its size must be above 0";
    if (candidate->shape.form == ZONE_POLYGON &&
        (candidate->ring_count == 0 || candidate->rings[0].count < 3))
        return "it has no area: a polygon needs 3 different points";
    if (candidate->shape.form == ZONE_POLYGON && !polygon_valid_has_area(candidate->rings[0]))
        return "it has no area: its points lie on one line";
    if (candidate->height_min > candidate->height_max)
        return "it can hold nothing: its lowest height is above its highest";
    return NULL;
}

static bool matches(struct zone_builder *builder, struct text text)
{
    const char *pattern = builder->options->match;
    const char *string = arena_copy(builder->importer->arena, text).data;
    if (!string)
        return false;
    return strpbrk(pattern, "*?[") ? fnmatch(pattern, string, FNM_CASEFOLD) == 0
                                   : strcasestr(string, pattern) != NULL;
}

static void add_candidate(struct zone_builder *builder, struct candidate *candidate, struct text id)
{
    struct problems *problems = builder->problems;
    if (candidate->skipped) {
        problems_warn(problems, candidate->place, "skipped: %s", candidate->skipped);
        return;
    }
    if (candidate->is_later_part)
        problems_warn(problems, candidate->place, "split off: each part is a zone of its own");
    else if (candidate->id.size && !text_equal(id, candidate->id))
        problems_warn(problems, candidate->place, "renamed: %s",
                      text_is_name(candidate->id) ? "an earlier zone has its id"
                                                  : "its id is over 128 bytes or not UTF-8");
    if (candidate->warning)
        problems_warn(problems, candidate->place, "%s", candidate->warning);
    if (candidate->rules_warning)
        problems_warn(problems, candidate->place, "%s", candidate->rules_warning);
    struct text name = value_text(candidate->fields[ZONE_NAME]);
    if (name.size && !text_is_name(name)) {
        problems_warn(problems, candidate->place,
                      "name skipped: it is over 128 bytes or not UTF-8");
        candidate->fields[ZONE_NAME] = NULL;
    }
    if (candidate->shape.form == ZONE_POLYGON)
        add_polygon(builder, candidate, id);
    else
        add_zone(builder, candidate, id, (struct part){0});
}

/* Every candidate is named, chosen or not, so that a zone has the same id with any pattern. */
static void add_candidates(struct zone_builder *builder)
{
    struct importer *importer = builder->importer;
    const char *pattern = builder->options->match;
    size_t unmatched = 0;
    for (size_t i = 0; i < importer->candidates.count; i++) {
        struct candidate *candidate = &importer->candidates.items[i];
        struct text id = unique_ids_choose(&builder->ids, candidate);
        builder->problems->zone = id;
        if (!pattern || matches(builder, id) || matches(builder, candidate->id) ||
            matches(builder, value_text(candidate->fields[ZONE_NAME])))
            add_candidate(builder, candidate, id);
        else
            unmatched += !candidate->skipped;
        builder->problems->zone = (struct text){0};
        if (builder->zones.count > ZONE_FILE_ZONES_MAX) {
            problems_error(builder->problems, candidate->place, "over the limit of %d zones",
                           ZONE_FILE_ZONES_MAX);
            return;
        }
    }
    if (unmatched)
        problems_warn(builder->problems, (struct place){0}, "left out for not matching \"%s\": %zu",
                      pattern, unmatched);
}

struct value build_zones(struct importer *importer, const struct import_options *options,
                         const struct factions *factions, const struct schedules *schedules)
{
    for (size_t i = 0; i < importer->candidates.count; i++)
        if (!importer->candidates.items[i].skipped)
            importer->candidates.items[i].skipped = reason_to_skip(&importer->candidates.items[i]);
    struct name_set distinct = {0};
    name_set_add_list(&distinct, import_member(importer->settings, "distinct_factions"),
                      "distinct_factions", "a faction", importer->arena, importer->problems);
    struct zone_builder builder = {.importer = importer,
                                   .problems = importer->problems,
                                   .options = options,
                                   .schedules = schedules,
                                   .faction_lint =
                                       faction_lint_new(factions, &distinct, importer->problems)};
    unique_ids_start(&builder.ids, importer);
    add_candidates(&builder);

    struct value list = value_new_list(importer->arena, builder.zones.count);
    for (size_t i = 0; i < builder.zones.count; i++)
        list.items[i] = builder.zones.items[i];
    free(builder.zones.items);
    unique_ids_free(&builder.ids);
    faction_lint_free(builder.faction_lint);
    name_set_free(&distinct);
    return list;
}
