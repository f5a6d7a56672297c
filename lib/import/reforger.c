/* The closed polylines, triggers and areas of an Arma Reforger .layer. A position is x, height, z,
 * relative to the entity that holds it. */
#include <ctype.h>
#include <math.h>

#include "lib/config/field.h"
#include "lib/import/enfusion.h"
#include "lib/import/importer.h"

/* Where an entity's own axes lie in the world. */
struct frame {
    struct point origin;
    double height, yaw, scale;
    bool is_tilted;
};

struct layer_entity {
    struct text class_name, prefab, name; /* `prefab` is its path, or absent */
    struct place place;
    const struct value *body;
    struct frame frame;
    bool is_parent_tilted;
};

/* Leaves them as they are if the block has no such line. */
static bool read_numbers(struct importer *importer, const struct value *block, const char *key,
                         size_t count, double *numbers)
{
    const struct value *line = enfusion_find(block, key);
    if (!line)
        return true;
    struct value list = *line;
    list.items++;
    list.count--;
    return importer_numbers(importer, &list, line->place, key, count, count, numbers);
}

static struct point to_world(struct frame frame, const double position[3])
{
    struct point offset = {position[0] * frame.scale, position[2] * frame.scale};
    return import_turn(frame.origin, offset, frame.yaw);
}

static struct frame read_frame(struct importer *importer, const struct value *body,
                               struct frame parent)
{
    double coords[3] = {0}, angles[3] = {0}, scale = 1;
    read_numbers(importer, body, "coords", 3, coords);
    read_numbers(importer, body, "angles", 3, angles);
    read_numbers(importer, body, "angleX", 1, &angles[0]);
    read_numbers(importer, body, "angleY", 1, &angles[1]);
    read_numbers(importer, body, "angleZ", 1, &angles[2]);
    read_numbers(importer, body, "scale", 1, &scale);
    return (struct frame){to_world(parent, coords),
                          import_round(parent.height + coords[1] * parent.scale),
                          parent.yaw + angles[1], parent.scale * scale,
                          parent.is_tilted || fabs(angles[0]) > 1 || fabs(angles[2]) > 1};
}

/* Whether a name such as `E_StoneWall_01` has one of the words, or its plural. */
static bool has_word(struct text name, const char *const *words)
{
    for (size_t start = 0, end; start < name.size; start = end) {
        end = start + 1;
        while (isalpha((unsigned char)name.data[start]) && end < name.size &&
               islower((unsigned char)name.data[end]))
            end++;
        struct text word = {name.data + start, end - start - (name.data[end - 1] == 's')};
        for (const char *const *each = words; *each; each++)
            if (text_is_ignoring_case(word, *each))
                return true;
    }
    return false;
}

static struct text file_name(struct text path)
{
    size_t start = path.size;
    while (start && path.data[start - 1] != '/')
        start--;
    return start ? (struct text){path.data + start, path.size - start} : path;
}

static const char *const area_words[] = {"area", "zone", "trigger", NULL};

/* The class of the entity or component that a line begins. */
static struct text class_of(const struct value *line)
{
    return enfusion_word(line, text_is(enfusion_word(line, 0), "$grp"));
}

/* An entity's children are in a block without a name. */
static const struct value *children_in(const struct value *line)
{
    return line->count == 1 ? enfusion_block(line) : NULL;
}

/* By the name of its prefab, or of a generator that builds along it. */
static bool is_plainly_a_line(const struct layer_entity *entity)
{
    static const char *const words[] = {"road",  "river",   "stream", "wall",  "fence", "powerline",
                                        "power", "railway", "path",   "route", NULL};
    if (has_word(file_name(entity->prefab), area_words))
        return false;
    bool is_line = has_word(entity->prefab, words);
    for (size_t i = 0; i < value_length(entity->body); i++) {
        const struct value *children = children_in(&entity->body->items[i]);
        for (size_t j = 0; j < value_length(children); j++)
            is_line |= has_word(class_of(&children->items[j]), words);
    }
    return is_line;
}

/* A layer holds only what differs from the prefab, which may be where the line is closed. */
static void check_closed(const struct layer_entity *entity, struct candidate *candidate)
{
    struct text closed = enfusion_word(enfusion_find(entity->body, "IsClosed"), 1);
    if (text_is(closed, "1"))
        return;
    if (closed.size || !entity->prefab.size)
        candidate->skipped = "an open line has no area: tick Is Closed in the editor";
    else if (is_plainly_a_line(entity))
        candidate->skipped = "it seems to be a road, wall or other open line: if it is an area, "
                             "add `IsClosed 1` to it in a copy of this file";
    else
        candidate->warning = "taken as closed: only its prefab says whether it is";
}

static void read_polyline(struct importer *importer, const struct layer_entity *entity,
                          struct candidate *candidate)
{
    const struct value *list = enfusion_block(enfusion_find(entity->body, "Points"));
    size_t count = value_length(list), unplaced = 0;
    importer_new_rings(importer, candidate, 1);
    struct point *points = importer_new_points(importer, candidate->rings, count);
    for (size_t i = 0; i < count; i++) {
        const struct value *point = enfusion_block(&list->items[i]);
        double position[3] = {0};
        unplaced += !enfusion_find(point, "Position");
        read_numbers(importer, point, "Position", 3, position);
        points[i] = to_world(entity->frame, position);
    }
    bool meets_start =
        count > 3 && points[0].x == points[count - 1].x && points[0].y == points[count - 1].y;
    if (entity->prefab.size && count == 0)
        candidate->skipped = "its points are not in this file, but in its prefab";
    else if (!meets_start)
        check_closed(entity, candidate);
    if (entity->prefab.size && unplaced)
        importer_add_warning(importer, &candidate->warning,
                             "a point has no Position here, and is put at the shape's origin");
    if (text_is(entity->class_name, "SplineShapeEntity"))
        importer_add_warning(importer, &candidate->warning,
                             "the spline's points are joined by straight lines");
    if (entity->frame.is_tilted)
        importer_add_warning(importer, &candidate->warning,
                             "it is tilted, and is imported as if it were level");
}

/* The line of a script's property, such as `m_iRadius`, or NULL. */
static const struct value *find_radius(const struct value *block)
{
    for (size_t i = 0; block && i < value_length(block); i++) {
        struct text key = enfusion_word(&block->items[i], 0);
        if (key.size > 2 && memcmp(key.data, "m_", 2) == 0 && import_mentions(key, "Radius"))
            return &block->items[i];
    }
    return NULL;
}

static void skip_unsized(struct importer *importer, const struct value *block,
                         struct candidate *candidate)
{
    const struct value *radius = find_radius(block);
    char reason[200];
    snprintf(reason, sizeof reason,
             "import does not know what its %.*s measures: if this is a zone, write it by hand",
             FIELD_SHOWN(enfusion_word(radius, 0)));
    candidate->skipped = radius ? arena_copy(importer->arena, text_of(reason)).data
                                : "its size is not in this file, but in its prefab or class";
}

static void read_trigger(struct importer *importer, const struct layer_entity *entity,
                         struct candidate *candidate)
{
    struct text shape = enfusion_word(enfusion_find(entity->body, "TriggerShapeType"), 1);
    double radius = 0, scale = entity->frame.scale;
    if (shape.size && !text_is(shape, "Sphere"))
        candidate->skipped = "the trigger is not a sphere: draw a closed polyline over it";
    else if (!enfusion_find(entity->body, "SphereRadius"))
        skip_unsized(importer, entity->body, candidate);
    else if (read_numbers(importer, entity->body, "SphereRadius", 1, &radius))
        import_set_sphere(candidate, entity->frame.origin, entity->frame.height,
                          scale > 1 ? import_round(radius * scale) : radius);
    /* The engine's test is not published, and the larger sphere misses no one. */
    if (scale != 1)
        importer_add_warning(importer, &candidate->warning,
                             "it is scaled, so its radius is the larger of the scaled and the "
                             "written one: check it in the game");
}

/* `block` is the entity's body, or that of one of its components. Scripts scale no radius. */
static void read_area(struct importer *importer, const struct layer_entity *entity,
                      struct text class_name, const struct value *block,
                      struct candidate *candidate)
{
    bool is_sphere = text_is(class_name, "SCR_ScenarioFrameworkArea");
    bool is_circle = text_is(class_name, "SCR_EditorRestrictionZoneEntity");
    const char *key = is_sphere ? "m_fAreaRadius" : "m_fZoneRadius";
    double radius = 0;
    if (!is_sphere && !is_circle)
        skip_unsized(importer, block, candidate);
    else if (!enfusion_find(block, key))
        skip_unsized(importer, NULL, candidate);
    else if (read_numbers(importer, block, key, 1, &radius) && is_sphere)
        import_set_sphere(candidate, entity->frame.origin, entity->frame.height, radius);
    else
        candidate->shape = (struct shape){ZONE_CIRCLE, entity->frame.origin, {radius, radius}, 0};
}

static struct candidate *add_candidate(struct importer *importer, const struct layer_entity *entity,
                                       const char *noun)
{
    return importer_add(importer, entity->place, noun, entity->name);
}

static bool ends_with(struct text name, const char *end)
{
    size_t size = strlen(end);
    return name.size >= size && memcmp(name.data + name.size - size, end, size) == 0;
}

static void read_components(struct importer *importer, const struct layer_entity *entity)
{
    const struct value *components = enfusion_block(enfusion_find(entity->body, "components"));
    for (size_t i = 0; i < value_length(components); i++) {
        const struct value *line = &components->items[i];
        if (ends_with(class_of(line), "Area") || find_radius(enfusion_block(line)))
            read_area(importer, entity, class_of(line), enfusion_block(line),
                      add_candidate(importer, entity, "area"));
    }
}

static void read_zones(struct importer *importer, const struct layer_entity *entity)
{
    struct text class_name = entity->class_name;
    size_t first = importer->candidates.count;
    if (import_mentions(class_name, "ShapeEntity") || import_mentions(class_name, "Polyline"))
        read_polyline(importer, entity, add_candidate(importer, entity, "polyline"));
    else if (import_mentions(class_name, "Trigger") ||
             enfusion_find(entity->body, "SphereRadius") ||
             enfusion_find(entity->body, "TriggerShapeType"))
        read_trigger(importer, entity, add_candidate(importer, entity, "trigger"));
    else if (has_word(class_name, area_words) || find_radius(entity->body))
        read_area(importer, entity, class_name, entity->body,
                  add_candidate(importer, entity, "area"));
    read_components(importer, entity);
    if (importer->candidates.count == first &&
        (ends_with(entity->prefab, "Area.et") || ends_with(entity->prefab, "Zone.et") ||
         ends_with(entity->prefab, "Trigger.et")))
        skip_unsized(importer, NULL, add_candidate(importer, entity, "area"));
    for (size_t i = first; entity->is_parent_tilted && i < importer->candidates.count; i++)
        importer_add_warning(importer, &importer->candidates.items[i].warning,
                             "check its place, for its parent's tilt is not applied");
}

static void read_entities(struct importer *importer, const struct value *lines,
                          struct frame parent);

static struct text prefab_of(const struct value *line)
{
    for (size_t i = 0; i < value_length(line); i++)
        if (text_is(enfusion_word(line, i), ":"))
            return enfusion_word(line, i + 1);
    return (struct text){0};
}

/* `head` has the class and the prefab: it is the entity's own line, or that of its group. */
static void read_entity(struct importer *importer, const struct value *head,
                        const struct value *line, struct frame parent)
{
    struct layer_entity entity = {
        .class_name = class_of(head),
        .prefab = prefab_of(head),
        .name = enfusion_word(line, line == head),
        .place = line->place,
        .body = enfusion_block(line),
        .frame = read_frame(importer, enfusion_block(line), parent),
        .is_parent_tilted = parent.is_tilted,
    };
    if (text_is(entity.name, ":"))
        entity.name = (struct text){0};
    read_zones(importer, &entity);
    for (size_t i = 0; i < value_length(entity.body); i++)
        read_entities(importer, children_in(&entity.body->items[i]), entity.frame);
}

/* Each is `Class name : "prefab" {`, or `$grp Class : "prefab" {` around several `name {`. */
static void read_entities(struct importer *importer, const struct value *lines, struct frame parent)
{
    for (size_t i = 0; i < value_length(lines) && !importer_is_full(importer); i++) {
        const struct value *line = &lines->items[i], *block = enfusion_block(line);
        if (!text_is(enfusion_word(line, 0), "$grp"))
            read_entity(importer, line, line, parent);
        else
            for (size_t j = 0; j < value_length(block); j++)
                read_entity(importer, line, &block->items[j], parent);
    }
}

static void reforger_read(struct importer *importer, struct text source)
{
    struct value lines;
    if (enfusion_parse(source, importer->arena, &lines, importer->problems))
        read_entities(importer, &lines, (struct frame){.scale = 1});
}

static bool reforger_recognise(struct text source)
{
    static const char *const signs[] = {
        "$grp ", "ShapePoint ", ".et\" {", "TriggerShapeType ", "m_fZoneRadius ", "m_fAreaRadius "};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (import_mentions(source, signs[i]))
            return !import_mentions(source, "Zone:Create");
    return import_mentions(source, " SphereRadius ") && import_mentions(source, " coords ") &&
           !import_mentions(source, "=");
}

const struct import_format reforger_format = {"reforger", UP_Y, reforger_recognise, reforger_read};
