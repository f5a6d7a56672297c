/* WorldGuard's regions.yml. It counts whole blocks, and block n reaches from n to n + 1. */
#include <math.h>
#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/yaml.h"
#include "lib/geom/polygon_valid.h"
#include "lib/import/importer.h"
#include "lib/import/outlines.h"
#include "lib/import/priorities.h"

#define POLY2D_POINTS_MAX 10000

/* A Minecraft world ends here. A region meant to cover it all often reaches 2^31. */
#define BLOCK_MAX 3e7
/* A region inherits from no more parents than this, which also ends a cycle of them. */
#define PARENTS_MAX 32

struct worldguard_reader {
    struct importer *importer;
    struct map by_name; /* each region's name, which its body follows */
};

static bool read_block(struct importer *importer, const struct value *map, const char *key,
                       double *block)
{
    const struct value *value = import_member(map, key);
    if (!field_is_given(value))
        return problems_error(importer->problems, map->place, "%s is missing", key);
    if (!field_number(value, key, -1e19, 1e19, block, importer->problems))
        return false;
    if (fabs(*block) > BLOCK_MAX)
        importer->candidates.items[importer->candidates.count - 1].warning =
            "clamped to 30,000,000 blocks from the origin, where the world ends";
    *block = floor(fmax(-BLOCK_MAX, fmin(BLOCK_MAX, *block)));
    return true;
}

static bool read_column(struct importer *importer, const struct value *map, struct point *column)
{
    return read_block(importer, map, "x", &column->x) && read_block(importer, map, "z", &column->y);
}

static void set_heights(struct candidate *candidate, double one, double other)
{
    import_set_block_heights(candidate, fmin(one, other), fmax(one, other) + 1);
}

static void read_cuboid(struct importer *importer, const struct value *region,
                        struct candidate *candidate)
{
    const struct value *min = import_member(region, "min"), *max = import_member(region, "max");
    struct point a = {0}, b = {0};
    double low = 0, high = 0;
    if (!min || !max) {
        problems_error(importer->problems, candidate->place, "a cuboid needs min and max");
    } else if (read_column(importer, min, &a) && read_block(importer, min, "y", &low) &&
               read_column(importer, max, &b) && read_block(importer, max, "y", &high)) {
        candidate->shape = (struct shape){ZONE_RECTANGLE,
                                          {(a.x + b.x + 1) / 2, (a.y + b.y + 1) / 2},
                                          {fabs(b.x - a.x) + 1, fabs(b.y - a.y) + 1},
                                          0};
        set_heights(candidate, low, high);
    }
}

static void set_outline(struct importer *importer, struct ring ring, struct candidate *candidate)
{
    struct region covered;
    const char *cause = outlines_cover_blocks(ring, importer->arena, &covered);
    if (cause) {
        problems_error(importer->problems, candidate->place, "%s", cause);
        return;
    }
    candidate->rings = covered.parts[0].rings;
    candidate->ring_count = covered.parts[0].count;
    struct polygon_error polygon_error;
    ring = import_drop_repeats(ring);
    if (ring.count >= 3 && !polygon_valid_check(&ring, 1, &polygon_error))
        candidate->warning =
            "repaired: the outline meets itself, so all that it winds around is taken";
}

static void read_poly2d(struct importer *importer, const struct value *region,
                        struct candidate *candidate)
{
    const struct value *list = import_member(region, "points");
    double low = 0, high = 0;
    if (!value_is(list, VALUE_LIST) || list->count > POLY2D_POINTS_MAX) {
        problems_error(importer->problems, candidate->place,
                       "a poly2d needs a list of at most %d points", POLY2D_POINTS_MAX);
        return;
    }
    if (!read_block(importer, region, "min-y", &low) ||
        !read_block(importer, region, "max-y", &high))
        return;
    set_heights(candidate, low, high);
    struct ring ring;
    importer_new_points(importer, &ring, list->count);
    for (size_t i = 0; i < ring.count; i++)
        if (!read_column(importer, &list->items[i], &ring.points[i]))
            return;
    if (ring.count >= 3)
        set_outline(importer, ring, candidate);
}

static const struct value *parent_of(const struct worldguard_reader *reader,
                                     const struct value *region)
{
    const struct value *name =
        map_find(&reader->by_name, value_text(import_member(region, "parent")));
    return name ? name + 1 : NULL;
}

/* A flag that a region lacks is its parent's. */
static bool has_flag(const struct worldguard_reader *reader, const struct value *region,
                     const char *flag, const char *state)
{
    for (int i = 0; region && i < PARENTS_MAX; i++, region = parent_of(reader, region)) {
        const struct value *value = import_member(import_member(region, "flags"), flag);
        if (value)
            return text_is_ignoring_case(value_text(value), state);
    }
    return false;
}

/* The owners and members of a region and of its parents are allowed. Returns whether there are
 * groups among them, which a zone cannot name. */
static bool read_members(const struct worldguard_reader *reader, const struct value *region,
                         struct candidate *candidate)
{
    static const char *const roles[] = {"owners", "members"}, *const lists[] = {"unique-ids",
                                                                                "players"};
    struct import_names allowed = {0};
    bool has_groups = false;
    for (int i = 0; region && i < PARENTS_MAX; i++, region = parent_of(reader, region)) {
        for (size_t role = 0; role < COUNT_OF(roles); role++) {
            const struct value *domain = import_member(region, roles[role]);
            has_groups |= value_length(import_member(domain, "groups")) > 0;
            for (size_t j = 0; j < COUNT_OF(lists); j++) {
                const struct value *list = import_member(domain, lists[j]);
                for (size_t k = 0; k < value_length(list); k++)
                    *ARRAY_ADD(&allowed) = value_text(&list->items[k]);
            }
        }
    }
    importer_allow(reader->importer, candidate, &allowed);
    return has_groups;
}

static double read_priority(struct importer *importer, const struct value *region)
{
    const struct value *given = import_member(region, "priority");
    double priority = 0;
    if (given &&
        field_number(given, "priority", INT32_MIN, INT32_MAX, &priority, importer->problems) &&
        priority != floor(priority))
        problems_error(importer->problems, given->place, "priority must be a whole number");
    return priority;
}

static void read_rules(const struct worldguard_reader *reader, const struct value *region,
                       struct candidate *candidate)
{
    bool has_groups = read_members(reader, region, candidate);
    bool is_closed = has_flag(reader, region, "entry", "deny");
    bool is_safe = !is_closed && (has_flag(reader, region, "pvp", "deny") ||
                                  has_flag(reader, region, "invincible", "allow"));
    candidate->access = (struct access_rules){
        .kind = is_closed                                     ? ACCESS_CLOSED
                : has_groups || candidate->fields[ZONE_ALLOW] ? ACCESS_CLAIM
                                                              : ACCESS_PLAIN,
        .priority = read_priority(reader->importer, region),
        .allows_entry = has_flag(reader, region, "entry", "allow"),
    };
    if (is_safe && !candidate->fields[ZONE_ALLOW]) {
        importer_make_safe(reader->importer, candidate);
        candidate->rules_warning = "not armed: it is a safe zone, with no players as members";
    } else if (is_safe && !has_groups) {
        candidate->rules_warning = "armed, as a claim with members: if it is a public safe zone, "
                                   "give it `armed: false`";
    } else if (has_groups) {
        candidate->rules_warning =
            "its groups are not carried over: make them friends of its owner";
    }
}

static void read_region(const struct worldguard_reader *reader, const struct value *name,
                        const struct value *region)
{
    struct importer *importer = reader->importer;
    struct candidate *candidate = importer_add(importer, name->place, "region", value_text(name));
    struct text type = value_text(import_member(region, "type"));
    importer->problems->zone = candidate->id;
    if (text_is_ignoring_case(type, "cuboid"))
        read_cuboid(importer, region, candidate);
    else if (text_is_ignoring_case(type, "poly2d"))
        read_poly2d(importer, region, candidate);
    else if (text_is_ignoring_case(type, "global"))
        candidate->skipped = "a global region has no shape";
    else
        problems_error(importer->problems, name->place, "type must be cuboid, poly2d or global");
    read_rules(reader, region, candidate);
    importer->problems->zone = (struct text){0};
}

static struct text name_key(const void *name)
{
    return value_text(name);
}

static void worldguard_read(struct importer *importer, struct text source)
{
    struct value file;
    if (!yaml_read(source, importer->arena, &file, importer->problems))
        return;
    const struct value *regions = import_member(&file, "regions");
    if (!value_is(regions, VALUE_MAP)) {
        problems_error(importer->problems, regions ? regions->place : file.place,
                       "expected `regions:` with a region under each name");
        return;
    }
    struct worldguard_reader reader = {importer, {.key_of = name_key}};
    for (size_t i = 0; i < regions->count; i++) {
        struct value *name = &regions->items[2 * i];
        if (value_text(name).size && !map_find(&reader.by_name, value_text(name)))
            map_add(&reader.by_name, name);
    }
    for (size_t i = 0; i < regions->count && !importer_is_full(importer); i++)
        read_region(&reader, &regions->items[2 * i], &regions->items[2 * i + 1]);
    priorities_assign(importer);
    map_free(&reader.by_name);
}

static bool worldguard_recognise(struct text source)
{
    return import_mentions(source, "regions:") || import_mentions(source, "\"regions\":");
}

const struct import_format worldguard_format = {"worldguard", UP_Y, worldguard_recognise,
                                                worldguard_read};
