/* The closed polylines and the triggers of an Arma Reforger .layer. A position is x, height, z,
 * relative to the entity that holds it. */
#include <math.h>

#include "lib/import/enfusion.h"
#include "lib/import/importer.h"

/* Where an entity's own axes lie in the world. */
struct frame {
    struct point origin;
    double height, yaw, scale;
    bool is_tilted;
};

struct layer_entity {
    struct text class_name, name;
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

static void read_polyline(struct importer *importer, const struct layer_entity *entity,
                          struct candidate *candidate)
{
    const struct value *list = enfusion_block(enfusion_find(entity->body, "Points"));
    size_t count = value_length(list);
    importer_new_rings(importer, candidate, 1);
    struct point *points = importer_new_points(importer, candidate->rings, count);
    for (size_t i = 0; i < count; i++) {
        double position[3] = {0};
        read_numbers(importer, enfusion_block(&list->items[i]), "Position", 3, position);
        points[i] = to_world(entity->frame, position);
    }
    bool meets_start =
        count > 3 && points[0].x == points[count - 1].x && points[0].y == points[count - 1].y;
    if (!meets_start && !text_is(enfusion_word(enfusion_find(entity->body, "IsClosed"), 1), "1"))
        candidate->skipped = "an open line has no area: tick Is Closed in the editor";
    else if (text_is(entity->class_name, "SplineShapeEntity"))
        candidate->warning = "the spline's points are joined by straight lines";
    else if (entity->frame.is_tilted)
        candidate->warning = "it is tilted, and is imported as if it were level";
}

static void read_trigger(struct importer *importer, const struct layer_entity *entity,
                         struct candidate *candidate)
{
    struct text shape = enfusion_word(enfusion_find(entity->body, "TriggerShapeType"), 1);
    double radius = 0;
    if (shape.size && !text_is(shape, "Sphere"))
        candidate->skipped = "the trigger is not a sphere: draw a closed polyline over it";
    else if (!enfusion_find(entity->body, "SphereRadius"))
        candidate->skipped = "the trigger's size is not in this file, but in its prefab or class";
    else if (read_numbers(importer, entity->body, "SphereRadius", 1, &radius))
        import_set_sphere(candidate, entity->frame.origin, entity->frame.height, radius);
    if (entity->frame.scale != 1 || entity->is_parent_tilted)
        candidate->warning = "the sphere became the cylinder around it; check it, for its scale "
                             "and its parent's tilt are not applied";
}

static void read_entities(struct importer *importer, const struct value *lines,
                          struct frame parent);

static void read_entity(struct importer *importer, struct text class_name, const struct value *line,
                        size_t name_index, struct frame parent)
{
    struct layer_entity entity = {class_name, enfusion_word(line, name_index), line->place,
                                  enfusion_block(line), .is_parent_tilted = parent.is_tilted};
    if (text_is(entity.name, ":"))
        entity.name = (struct text){0};
    entity.frame = read_frame(importer, entity.body, parent);
    if (import_mentions(class_name, "ShapeEntity") || import_mentions(class_name, "Polyline"))
        read_polyline(importer, &entity,
                      importer_add(importer, entity.place, "polyline", entity.name));
    else if (import_mentions(class_name, "Trigger") || enfusion_find(entity.body, "SphereRadius") ||
             enfusion_find(entity.body, "TriggerShapeType"))
        read_trigger(importer, &entity,
                     importer_add(importer, entity.place, "trigger", entity.name));
    /* Its children are in a block without a name. */
    for (size_t i = 0; i < value_length(entity.body); i++)
        if (entity.body->items[i].count == 1)
            read_entities(importer, enfusion_block(&entity.body->items[i]), entity.frame);
}

/* Each is `Class name : "prefab" {`, or `$grp Class : "prefab" {` around several `name {`. */
static void read_entities(struct importer *importer, const struct value *lines, struct frame parent)
{
    for (size_t i = 0; i < value_length(lines) && !importer_is_full(importer); i++) {
        const struct value *line = &lines->items[i], *block = enfusion_block(line);
        if (!text_is(enfusion_word(line, 0), "$grp"))
            read_entity(importer, enfusion_word(line, 0), line, 1, parent);
        else
            for (size_t j = 0; j < value_length(block); j++)
                read_entity(importer, enfusion_word(line, 1), &block->items[j], 0, parent);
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
    static const char *const signs[] = {"$grp ", "ShapePoint ", ".et\" {", "TriggerShapeType "};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (import_mentions(source, signs[i]))
            return !import_mentions(source, "Zone:Create");
    return import_mentions(source, " SphereRadius ") && import_mentions(source, " coords ") &&
           !import_mentions(source, "=");
}

const struct import_format reforger_format = {"reforger", UP_Y, reforger_recognise, reforger_read};
