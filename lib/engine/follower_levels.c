#include "lib/engine/follower_levels.h"

#include <float.h>
#include <math.h>

#include "lib/engine/path.h"

struct path follow_path(const struct follower *follower, const struct path *path, bool has_row)
{
    struct point to = placement_local(&follower->after, path->to);
    struct path local = {.from = to,
                         .to = to,
                         .from_height = path->from_height - follower->before.height,
                         .to_height = path->to_height - follower->after.height,
                         .has_line = follower->has_line && (path->has_line || !has_row)};
    if (local.has_line) {
        local.from =
            placement_turn(&follower->after, point_minus(path->from, follower->before.origin));
        local.length = point_length(point_minus(to, local.from));
    }
    return local;
}

static bool is_out_of_reach(const struct zone *zone, const struct path *local)
{
    return outline_gap(zone->outline, local->to) - local->length >
           zone->ring + zone->margin + LEVEL_SLACK;
}

/* The rounding leans toward saving. */
static void spend_saved_room(struct presence *presence, const struct follower *follower)
{
    presence->saved_room =
        (float)greater(-1, presence->saved_room * (1 - FLT_EPSILON) - follower->travel);
}

void follow_judge(const struct follower *follower, const struct entity *entity,
                  const struct path *path, bool has_row, const struct kernel *kernel,
                  struct zone_test *test)
{
    test->lost_anchor = !follower->is_placed;
    if (!follower->is_placed || entity == follower->anchor)
        return;
    const struct zone *zone = test->zone;
    struct path local = follow_path(follower, path, has_row);
    if (is_out_of_reach(zone, &local))
        return;
    test->distance = outline_estimate(zone->outline, kernel, local.to);
    double room = level_judge(test, &local, kernel);
    if (test->presence) {
        test->presence->room = (float)(greater(0, lesser(room, COORDINATE_MAX)) * 0.999);
        spend_saved_room(test->presence, follower);
    }
}

/* Takes the zone's follower out of the hits. Returns NULL if it is not among the first few. */
static const struct follower *take_hit(struct index_hits *hits, const struct zone *zone)
{
    enum { HITS_TRIED = 8 };
    for (size_t i = 0; i < hits->found.count && i < HITS_TRIED; i++) {
        const struct follower *follower = hits->found.items[i];
        if (follower->zone == zone) {
            hits->found.items[i] = hits->found.items[--hits->found.count];
            return follower;
        }
    }
    return NULL;
}

/* Returns false, and spends nothing, if the presence lacks the room for both moves. */
static bool spend_room(struct presence *presence, const struct follower *follower, double moved)
{
    double room = presence->room - moved - follower->travel;
    if (room <= LEVEL_SLACK || presence->saved_room < follower->travel)
        return false;
    presence->room = (float)(room * (1 - FLT_EPSILON));
    spend_saved_room(presence, follower);
    return true;
}

bool follow_keeps_levels(struct step *step, struct entity *entity, const struct row *row)
{
    struct path path = path_at_rest(step->world, entity);
    double moved = 0;
    if (row) {
        path_trace(step->world, entity, row, &path);
        struct point across = {row->pos[0] - entity->pos[0], row->pos[1] - entity->pos[1]};
        double third = row->pos[2] - entity->pos[2];
        moved = sqrt(point_dot(across, across) + third * third);
    }
    struct index_hits *hits = &step->followers.hits;
    followers_search(&step->followers, step->world->engine->options.kernel, path.from, path.to);
    if (entity->is_in_follower) {
        LIST_EACH(link, &entity->presences) {
            struct presence *presence = presence_of_entity(link);
            if (!presence->state->zone->follow)
                continue;
            const struct follower *follower = take_hit(hits, presence->state->zone);
            if (!follower || !spend_room(presence, follower, moved))
                return false;
        }
    }
    for (size_t i = 0; i < hits->found.count; i++) {
        const struct follower *follower = hits->found.items[i];
        struct path local = follow_path(follower, &path, row != NULL);
        if (!is_out_of_reach(follower->zone, &local))
            return false;
    }
    return true;
}

void follow_forget_room(struct entity *entity)
{
    LIST_EACH(link, &entity->presences)
        presence_of_entity(link)->room = 0;
}
