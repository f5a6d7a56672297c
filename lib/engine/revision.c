#include "lib/engine/revision.h"

#include <math.h>

#include "lib/engine/level.h"
#include "lib/engine/post.h"
#include "lib/engine/survey.h"

static void include(struct revision *revision, const struct zone *zone)
{
    if (!zone || !zone->outline)
        return;
    struct box box = box_grow(zone_reach(zone), LEVEL_SLACK);
    struct box old = revision->has_region ? revision->region : box;
    revision->region = (struct box){{fmin(old.min.x, box.min.x), fmin(old.min.y, box.min.y)},
                                    {fmax(old.max.x, box.max.x), fmax(old.max.y, box.max.y)}};
    revision->has_region = true;
}

void revision_replace(struct revision *revision, const struct zone *old, const struct zone *new)
{
    include(revision, old);
    include(revision, new);
    struct world *world = revision->world;
    struct post *post = old ? map_find(&world->posts, text_of(old->id)) : NULL;
    if (!post)
        return;
    if (new &&new->enabled && text_equal(text_of(old->owner), text_of(new->owner)))
        post_rebind(world, post, new);
    else
        post_close(world, post, REASON_EDIT);
}

/* An entity whose clearance does not reach the region is neither in it nor misled about it. */
static bool is_reached(const struct revision *revision, const struct entity *entity)
{
    if (revision->is_everywhere)
        return true;
    const double anchor[] = {entity->anchor[0], entity->anchor[1], entity->anchor[2]};
    struct point at = ground_of(entity->clearance_squared < 0 ? entity->pos : anchor,
                                entity->has_height, revision->world->layout.file->context.up);
    struct box box = revision->region;
    double x = fmax(0, fmax(box.min.x - at.x, at.x - box.max.x));
    double y = fmax(0, fmax(box.min.y - at.y, at.y - box.max.y));
    return x * x + y * y <= fmax(0, entity->clearance_squared);
}

void revision_apply(const struct revision *revision)
{
    struct world *world = revision->world;
    if (!revision->is_everywhere && !revision->has_region)
        return;
    struct moves *moves = survey_begin(world->engine->survey);
    for (struct link *link = world->by_report.previous; link != &world->by_report;
         link = link->previous) {
        struct entity *entity = OWNER_OF(link, struct entity, by_report);
        if (is_reached(revision, entity))
            *ARRAY_ADD(&moves->list) = (struct move){.entity = entity};
    }
    survey_run(world, world->engine->survey);
}
