#include "lib/formats/exchange/assemble.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "lib/config/roster.h"
#include "lib/config/validity.h"
#include "lib/config/zone_file.h"
#include "lib/formats/exchange/naming.h"
#include "lib/shape/region.h"

struct assembly {
    struct importer *importer;
    struct problems *problems;
    const struct import_options *options;
    struct naming naming;
    struct roster *roster;
    ARRAY(struct value) zones;
};

/* The fields of one zone that were worked out, rather than found in the zone file's form. */
struct made {
    struct zone_draft draft;
    struct value values[ZONE_FIELD_COUNT];
};

static void set_field(struct made *made, enum zone_field field, struct value value)
{
    made->values[field] = value;
    made->draft.fields[field] = &made->values[field];
}

static void put_number(struct value *map, const char *key, double number)
{
    if (isfinite(number))
        value_put(map, key, value_of_real(number));
}

static struct value new_map(struct arena *arena, size_t room)
{
    struct value map = value_new_map(arena, room);
    map.count = 0;
    return map;
}

static void set_shape(struct made *made, struct shape shape, struct part part, struct arena *arena)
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
    struct value figure = new_map(arena, 3);
    value_put(&figure, "center", listed.items[0]);
    value_put(&figure, zone_size_name(shape.form),
              shape.form == ZONE_CIRCLE ? value_of_real(shape.size.x) : listed.items[1]);
    if (shape.angle != 0)
        put_number(&figure, "angle", shape.angle);
    set_field(made, shape.form, figure);
}

static void add_zone(struct assembly *assembly, const struct find *find, struct text id,
                     struct part part)
{
    struct arena *arena = assembly->importer->arena, scratch = {0};
    const struct import_options *options = assembly->options;
    struct made made = {.draft.place = find->place};
    memcpy(made.draft.fields, find->fields, sizeof find->fields);
    set_field(&made, ZONE_ID, value_of_text(id));
    set_shape(&made, find->shape, part, &scratch);
    struct value height = new_map(&scratch, 2);
    put_number(&height, "min", find->height_min);
    put_number(&height, "max", find->height_max);
    if (height.count)
        set_field(&made, ZONE_HEIGHT, height);
    if (options->owner)
        set_field(&made, ZONE_OWNER, value_of_text(text_of(options->owner)));
    if (options->ring)
        set_field(&made, ZONE_RING, value_of_real(*options->ring));
    for (enum zone_field field = 0; field < ZONE_FIELD_COUNT; field++)
        import_locate(&made.values[field], find->place);

    struct zone_context context = {.up = assembly->importer->up};
    struct zone *zone = zone_build(&made.draft, &context, assembly->problems);
    if (zone) {
        struct value tree = zone_to_value(zone, &scratch);
        *ARRAY_ADD(&assembly->zones) = value_copy(&tree, arena);
        if (zone->owner)
            roster_add_owner(assembly->roster, arena_copy(arena, text_of(zone->owner)), find->place,
                             id);
    }
    zone_free(zone);
    arena_free(&scratch);
}

static void add_repaired(struct assembly *assembly, const struct find *find, struct text id,
                         struct flaw flaw)
{
    struct region region;
    if (!region_repair(find->rings, find->ring_count, &region)) {
        problems_error(assembly->problems, find->place, "the outline is too tangled to repair");
        return;
    }
    problems_warn(assembly->problems, find->place, "%s: %s at (%.10g, %.10g), and gives %zu %s",
                  region.count ? "repaired" : "skipped",
                  flaw.ring == flaw.other_ring ? "the outline crosses itself"
                                               : "a hole leaves the outline or meets another",
                  flaw.where.x, flaw.where.y, region.count, region.count == 1 ? "zone" : "zones");
    for (size_t i = 0; i < region.count; i++)
        add_zone(assembly, find, i ? naming_make(&assembly->naming, id) : id, region.parts[i]);
    region_free(&region);
}

static void add_polygon(struct assembly *assembly, struct find *find, struct text id)
{
    size_t kept = 0, points = 0;
    for (size_t i = 0; i < find->ring_count; i++) {
        struct ring ring = find->rings[i];
        points += ring.count;
        if (validity_has_area(ring))
            find->rings[kept++] = ring;
        else
            problems_warn(assembly->problems, find->place, "hole %zu skipped: it has no area", i);
    }
    find->ring_count = kept;
    struct flaw flaw;
    if (points > ZONE_POINTS_MAX)
        problems_error(assembly->problems, find->place, "%zu points are over the limit of %d",
                       points, ZONE_POINTS_MAX);
    else if (validity_check(find->rings, kept, &flaw))
        add_zone(assembly, find, id, (struct part){find->rings, kept});
    else
        add_repaired(assembly, find, id, flaw);
}

static const char *reason_to_skip(struct find *find)
{
    for (size_t i = 0; i < find->ring_count; i++)
        find->rings[i] = import_drop_repeats(find->rings[i]);
    if (find->shape.form != ZONE_POLYGON && !(find->shape.size.x > 0 && find->shape.size.y > 0))
        return "it has no area: its size must be above 0";
    if (find->shape.form == ZONE_POLYGON && (find->ring_count == 0 || find->rings[0].count < 3))
        return "it has no area: a polygon needs 3 different points";
    if (find->shape.form == ZONE_POLYGON && !validity_has_area(find->rings[0]))
        return "it has no area: its points lie on one line";
    if (find->height_min > find->height_max)
        return "it can hold nothing: its lowest height is above its highest";
    return NULL;
}

static bool matches(struct assembly *assembly, struct text text)
{
    const char *pattern = assembly->options->match;
    const char *string = arena_copy(assembly->importer->arena, text).data;
    if (!string)
        return false;
    return strpbrk(pattern, "*?[") ? fnmatch(pattern, string, FNM_CASEFOLD) == 0
                                   : strcasestr(string, pattern) != NULL;
}

static void add_find(struct assembly *assembly, struct find *find, struct text id)
{
    struct problems *problems = assembly->problems;
    if (find->skipped) {
        problems_warn(problems, find->place, "skipped: %s", find->skipped);
        return;
    }
    if (find->is_later_part)
        problems_warn(problems, find->place, "split off: each part is a zone of its own");
    else if (find->id.size && !text_equal(id, find->id))
        problems_warn(problems, find->place, "renamed: %s",
                      text_is_name(find->id) ? "an earlier zone has its id"
                                             : "its id is over 128 bytes or not UTF-8");
    if (find->caveat)
        problems_warn(problems, find->place, "%s", find->caveat);
    struct text name = value_text(find->fields[ZONE_NAME]);
    if (name.size && !text_is_name(name)) {
        problems_warn(problems, find->place, "name skipped: it is over 128 bytes or not UTF-8");
        find->fields[ZONE_NAME] = NULL;
    }
    if (find->shape.form == ZONE_POLYGON)
        add_polygon(assembly, find, id);
    else
        add_zone(assembly, find, id, (struct part){0});
}

/* Every find is named, chosen or not, so that a zone has the same id with any pattern. */
static void add_finds(struct assembly *assembly)
{
    struct importer *importer = assembly->importer;
    const char *pattern = assembly->options->match;
    size_t unmatched = 0;
    for (size_t i = 0; i < importer->finds.count; i++) {
        struct find *find = &importer->finds.items[i];
        struct text id = naming_choose(&assembly->naming, find);
        assembly->problems->zone = id;
        if (!pattern || matches(assembly, id) || matches(assembly, find->id) ||
            matches(assembly, value_text(find->fields[ZONE_NAME])))
            add_find(assembly, find, id);
        else
            unmatched += !find->skipped;
        assembly->problems->zone = (struct text){0};
        if (assembly->zones.count > ZONE_FILE_ZONES_MAX) {
            problems_error(assembly->problems, find->place, "over the limit of %d zones",
                           ZONE_FILE_ZONES_MAX);
            return;
        }
    }
    if (unmatched)
        problems_warn(assembly->problems, (struct place){0},
                      "left out for not matching \"%s\": %zu", pattern, unmatched);
}

struct value assemble_zones(struct importer *importer, const struct import_options *options,
                            const struct factions *factions)
{
    for (size_t i = 0; i < importer->finds.count; i++)
        if (!importer->finds.items[i].skipped)
            importer->finds.items[i].skipped = reason_to_skip(&importer->finds.items[i]);
    struct assembly assembly = {.importer = importer,
                                .problems = importer->problems,
                                .options = options,
                                .roster = roster_new(factions, importer->problems)};
    naming_start(&assembly.naming, importer);
    add_finds(&assembly);

    struct value list = value_new_list(importer->arena, assembly.zones.count);
    for (size_t i = 0; i < assembly.zones.count; i++)
        list.items[i] = assembly.zones.items[i];
    free(assembly.zones.items);
    naming_free(&assembly.naming);
    roster_free(assembly.roster);
    return list;
}
