#include "lib/engine/edits/prepare_shapes.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/engine/edits/patched_zone.h"
#include "lib/engine/edits/zone_change_plan.h"
#include "lib/engine/edits/zones_view.h"

static struct zone *prepare(const struct value *map, enum up up, struct problems *problems)
{
    struct zone_fields given;
    if (!zone_fields_read_edit(&given, map, problems))
        return NULL;
    for (enum zone_field form = ZONE_POLYGON; form <= ZONE_ELLIPSE; form++)
        if (field_is_given(given.fields[form]))
            return shape_zone_build(&given, up, problems);
    return NULL;
}

struct prepared_shapes *prepared_shapes_new(const struct value *zones, size_t count, enum up up)
{
    struct prepared_shapes *shapes = memory_new(1, sizeof *shapes);
    shapes->up = up;
    shapes->count = count <= ZONE_FILE_ZONES_MAX ? count : 0; /* more are refused unread */
    shapes->zones = memory_new(shapes->count, sizeof *shapes->zones);
    for (size_t i = 0; i < shapes->count; i++)
        shapes->zones[i] = prepare(&zones[i], up, &shapes->problems);
    return shapes;
}

void prepared_shapes_stage(struct prepared_shapes *shapes, const struct value *zones,
                           struct world_zones *snapshot)
{
    shapes->world = snapshot;
    shapes->changes = memory_new(shapes->count, sizeof *shapes->changes);
    if (shapes->problems.errors || shapes->up != snapshot->file->context.up)
        return;
    /* The edit itself finds the errors again, and reports them. */
    struct problems ignored = {0};
    for (size_t i = 0; i < shapes->count; i++) {
        struct zone_change *change = &shapes->changes[i];
        struct zone_fields given;
        if (zone_fields_read_edit(&given, &zones[i], &ignored))
            change->id = zone_fields_id(&given, &shapes->ids, &ignored).data;
        if (change->id && !zone_change_set(change, snapshot, &given, shapes->zones[i],
                                           (struct edit_timing){.span = SPAN_THIS_RUN}, &ignored))
            change->id = NULL;
    }
    problems_free(&ignored);
}

bool prepared_shapes_are_valid(const struct prepared_shapes *shapes, struct problems *problems)
{
    for (size_t i = 0; i < shapes->problems.kept.count; i++)
        if (shapes->problems.kept.items[i].is_error)
            problems_error(problems, (struct place){0}, "%s", shapes->problems.kept.items[i].line);
    return shapes->problems.errors == 0;
}

void prepared_shapes_free(struct prepared_shapes *shapes)
{
    if (!shapes)
        return;
    for (size_t i = 0; i < shapes->count; i++)
        zone_free(shapes->zones[i]);
    for (size_t i = 0; shapes->changes && i < shapes->count; i++)
        zone_change_free(&shapes->changes[i]);
    if (shapes->world)
        world_zones_snapshot_free(shapes->world);
    free(shapes->changes);
    arena_free(&shapes->ids);
    free(shapes->zones);
    problems_free(&shapes->problems);
    free(shapes);
}
