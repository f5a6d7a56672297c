#include "lib/engine/follow.h"

#include <float.h>
#include <math.h>

#include "lib/engine/entity_verdict.h"
#include "lib/engine/match_rows.h"
#include "lib/engine/path.h"
#include "lib/engine/zone_state.h"
#include "lib/geom/segment.h"

/* Further than any two positions are apart. */
#define SHIFT_MAX (4 * COORDINATE_MAX)

static struct placement placement_of(const struct world *world, const struct zone *zone,
                                     const struct entity *anchor)
{
    struct path at = path_at_rest(world, anchor);
    return placement_at(zone, at.to, at.to_height, anchor->heading);
}

bool follow_placement(const struct world *world, const struct zone *zone,
                      struct placement *placement)
{
    const struct entity *anchor = map_find(&world->entities, text_of(zone->follow));
    if (!anchor || anchor->is_new)
        return false;
    *placement = placement_of(world, zone, anchor);
    return true;
}

/* Returns whether the rows bear on their places: one is an anchor's, or a zone warns. */
static bool list_followers(struct step *step)
{
    struct world *world = step->world;
    struct index_hits *zones = &step->followers.hits;
    bool needs_rows = false;
    zones->found.count = 0;
    world_zones_list_following(&world->in_force, zones);
    for (size_t i = 0; i < zones->found.count; i++) {
        const struct zone *zone = zones->found.items[i];
        struct entity *anchor = map_find(&world->entities, text_of(zone->follow));
        struct follower *follower = ARRAY_ADD(&step->followers.list);
        *follower = (struct follower){.zone = zone, .anchor = anchor};
        if (!anchor)
            continue;
        follower->was_placed = !anchor->is_new;
        if (follower->was_placed && !anchor->is_anchor)
            entity_mark_unsaved(world, anchor);
        anchor->is_anchor = world->has_anchors = true;
        follower->before = follower->after = placement_of(world, zone, anchor);
        needs_rows |= step_has_row(step, anchor) || zone->warn > 0;
    }
    return needs_rows;
}

static struct text move_key(const void *move)
{
    return entity_id(((const struct move *)move)->entity);
}

static bool is_same_place(const struct placement *a, const struct placement *b)
{
    return a->origin.x == b->origin.x && a->origin.y == b->origin.y && a->heading == b->heading &&
           (a->height == b->height || (isnan(a->height) && isnan(b->height)));
}

static double travel_of(const struct follower *follower)
{
    const struct placement *a = &follower->before;
    const struct placement *b = &follower->after;
    if (isnan(a->height) != isnan(b->height))
        return INFINITY;
    const struct zone *zone = follower->zone;
    struct disc disc = outline_disc(zone->outline);
    double radius = point_length(disc.center) + disc.radius + zone->ring + zone->margin;
    return point_length(point_minus(b->origin, a->origin)) +
           point_length(point_minus(b->turn, a->turn)) * radius +
           (isnan(a->height) ? 0 : fabs(b->height - a->height)) + LEVEL_SLACK;
}

static void place(const struct step *step, struct follower *follower, const struct move *move)
{
    follower->is_placed = !rows_will_drop(step, follower->anchor);
    /* An edit is not a move, and crosses nothing. */
    follower->has_line = step->batch.row_count && paths_are_on(step->world->in_force.file);
    if (move) {
        struct path path;
        path_trace(step->world, move->entity, move->row, &path);
        follower->after = placement_at(follower->zone, path.to, path.to_height, move->row->heading);
        follower->has_line = path.has_line;
    }
    follower->has_moved = follower->was_placed != follower->is_placed ||
                          !is_same_place(&follower->before, &follower->after);
    follower->travel = follower->has_moved ? travel_of(follower) : 0;
}

static struct box shifted(struct box box, struct point by, double times)
{
    double x = greater(-SHIFT_MAX, lesser(by.x * times, SHIFT_MAX));
    double y = greater(-SHIFT_MAX, lesser(by.y * times, SHIFT_MAX));
    return (struct box){{box.min.x + x, box.min.y + y}, {box.max.x + x, box.max.y + y}};
}

/* The box reaches back over the zone's sweep, and ahead for as far as it warns. */
static struct box box_of(const struct follower *follower, double shortest_step)
{
    struct box reach = box_grow(placement_reach(&follower->after, follower->zone), LEVEL_SLACK);
    if (!follower->has_line)
        return reach;
    struct point shift = point_minus(follower->after.origin, follower->before.origin);
    double ahead = lesser(follower->zone->warn / shortest_step, 1 / DBL_EPSILON);
    return box_union(shifted(reach, shift, -1), shifted(reach, shift, ahead));
}

bool follow_place(struct step *step)
{
    const struct world *world = step->world;
    if (!world_zones_usage(&world->in_force).follow)
        return true;
    bool needs_rows = list_followers(step);
    struct map anchor_moves = {.key_of = move_key};
    double shortest_step = INFINITY;
    for (size_t i = 0; needs_rows && i < step->moves.count; i++) {
        const struct entity *entity = step->moves.items[i].entity;
        if (entity->is_anchor && verdict_admit_anchor(step, &step->moves.items[i]))
            map_add(&anchor_moves, &step->moves.items[i]);
        if (!entity->is_new && entity->reported < world->time)
            shortest_step = lesser(shortest_step, world->time - entity->reported);
    }
    for (size_t i = 0; i < step->followers.list.count; i++) {
        struct follower *follower = &step->followers.list.items[i];
        if (!follower->anchor)
            continue;
        const struct move *move = map_find(&anchor_moves, entity_id(follower->anchor));
        if (!move && follower->anchor->is_new) {
            *follower = (struct follower){.zone = follower->zone};
            continue;
        }
        place(step, follower, move);
        follower->box = box_of(follower, shortest_step);
    }
    map_free(&anchor_moves);
    followers_index(&step->followers);
    return true;
}

static void queue(struct step *step, struct entity *entity)
{
    if (entity->is_queued || entity->is_new || entity->is_gone || rows_will_drop(step, entity))
        return;
    entity->is_queued = true;
    *ARRAY_ADD(&step->rowless) = entity;
}

static void queue_present(struct step *step, const struct zone *zone)
{
    const struct zone_state *state = zone_state_find(step->world, zone);
    for (enum role role = 0; state && role < ROLE_COUNT; role++)
        LIST_EACH(link, &state->present[role])
            if (!step_has_row(step, presence_in_zone(link)->entity))
                queue(step, presence_in_zone(link)->entity);
}

bool follow_queue_swept(struct step *step)
{
    const struct followers *followers = &step->followers;
    bool has_moved = false;
    for (size_t i = 0; i < followers->list.count; i++) {
        if (followers->list.items[i].has_moved)
            queue_present(step, followers->list.items[i].zone);
        has_moved |= followers->list.items[i].has_moved;
    }
    for (size_t i = step->moves.count; has_moved && step->has_refused_move && i-- > 0;)
        if (step->moves.items[i].fault)
            queue(step, step->moves.items[i].entity);
    if (!followers->moved_bits)
        return true;
    /* Those with a row are all at the new end of the list. Backward, each knows who comes soon. */
    const struct link *end = &step->world->by_report;
    for (const struct link *link = step->walk.taken->previous; link != end; link = link->previous) {
        struct entity *entity = entity_by_report(link);
        __builtin_prefetch(entity->ahead);
        __builtin_prefetch((const char *)entity->ahead + offsetof(struct entity, pos) +
                           sizeof(double));
        if (followers_at(followers, entity_ground(step->world, entity)) & followers->moved_bits)
            queue(step, entity);
    }
    return true;
}

void follow_move_states(struct step *step)
{
    for (size_t i = 0; i < step->followers.list.count; i++) {
        const struct follower *follower = &step->followers.list.items[i];
        struct zone_state *state =
            follower->has_moved ? zone_state_find(step->world, follower->zone) : NULL;
        if (!state)
            continue;
        state->placement = follower->after;
        state->moves++;
        state->lost_anchor = !follower->is_placed;
        if (state->lost_anchor)
            zone_state_touch(step->world, state);
    }
}

void follow_place_new_states(struct step *step)
{
    if (!step->followers.placed_bits)
        return;
    LIST_EACH(link, &step->world->dirty) {
        struct zone_state *state = CONTAINER_OF(link, struct zone_state, dirty);
        if (state->zone->follow && followers_find(&step->followers, state->zone)->is_placed)
            state->placement = followers_find(&step->followers, state->zone)->after;
    }
}
