#include "lib/engine/inbound_warnings.h"

#include <float.h>
#include <math.h>

#include "lib/engine/arming.h"
#include "lib/engine/emit.h"
#include "lib/engine/entity.h"
#include "lib/engine/follower_levels.h"
#include "lib/engine/inbound_repeat_waits.h"
#include "lib/engine/path.h"
#include "lib/engine/who_counts.h"
#include "lib/engine/zone_state.h"
#include "lib/geom/segment.h"

/* Longer than the way between any two positions, so a longer line could meet nothing more. */
#define LINE_LENGTH_MAX (8 * COORDINATE_MAX)
#define ETA_TOLERANCE_SECONDS 0.01

enum { BISECTION_WORK = 16, LINES_AROUND = 4 };

/* One entity's step, carried on. */
struct course {
    const struct move *move;
    struct path path;
    double seconds; /* that the step took */
};

/* How many times over the step fits in `warn` seconds. */
static double steps_ahead(const struct path *path, double seconds, double warn)
{
    return lesser(warn / seconds, LINE_LENGTH_MAX / greater(path->length, LEVEL_SLACK));
}

/* The line on from the end of `path`. It is level if the climb is not known. */
static struct path extend(const struct path *path, double times)
{
    struct point step = point_minus(path->to, path->from);
    double climb = isnan(path->from_height) ? 0 : path->to_height - path->from_height;
    return (struct path){.from = path->to,
                         .to = {path->to.x + step.x * times, path->to.y + step.y * times},
                         .from_height = path->to_height,
                         .to_height = path->to_height + climb * times,
                         .length = path->length * times,
                         .has_line = true};
}

static bool misses_disc(const struct zone *zone, const struct path *line)
{
    struct disc disc = outline_disc(zone->outline);
    struct point way = point_minus(line->to, line->from);
    struct point offset = point_minus(disc.center, line->from);
    double along = point_dot(offset, way);
    double share = along <= 0 ? 0 : lesser(1, along / point_dot(way, way));
    struct point miss = {offset.x - share * way.x, offset.y - share * way.y};
    double reach = disc.radius + zone->ring + LEVEL_SLACK;
    return point_dot(miss, miss) > reach * reach;
}

/* The quick tests of the ground: it is there already, or too far off. */
static bool is_ruled_out(const struct zone *zone, const struct path *line, struct estimate distance)
{
    bool is_off_height =
        line->from_height < zone->height_min || line->from_height > zone->height_max;
    return (distance.high <= zone->ring && !is_off_height) ||
           distance.low - line->length > zone->ring + LEVEL_SLACK;
}

/* Were the zone armed. */
static bool could_count(struct step *step, const struct move *move, const struct zone *zone)
{
    const struct row *row = move->row;
    enum relation relation =
        relation_cache_find(&step->relations, &step->world->in_force, zone, entity_id(move->entity),
                            (struct text){row->faction, row->faction_size});
    return exemption_of(zone, relation, (struct text){row->kind, row->kind_size}, true, false) ==
           EXEMPT_NOT;
}

/* For a zone that warns, and at which the entity could count. `path` is the course's, in the zone's
 * coordinates, and `distance` is from its end. Returns the work done. */
static size_t look_at(struct step *step, const struct course *course, const struct zone *zone,
                      const struct placement *placement, const struct path *path,
                      struct estimate distance)
{
    struct world *world = step->world;
    const struct kernel *kernel = world->engine->options.kernel;
    double times = steps_ahead(path, course->seconds, zone->warn);
    struct path line = extend(path, times);
    size_t work = level_work(zone);
    if (is_ruled_out(zone, &line, distance) || misses_disc(zone, &line) ||
        step->warnings.count >= world->engine->options.limits.step_events ||
        inbound_waits_has(world, course->move->entity, zone) || !arming_read(world, zone))
        return work;
    double seconds = times * course->seconds;
    double share = level_share_to_reach(zone, &line, kernel, ETA_TOLERANCE_SECONDS / seconds);
    if (isnan(share))
        return 2 * work;
    *ARRAY_ADD(&step->warnings) = (struct warning){
        .move = course->move,
        .zone = zone,
        .distance = outline_distance(zone->outline, kernel, path->to),
        .bearing = placement_bearing(placement, zone, course->path.to),
        .eta = round(share * seconds * 100) / 100,
    };
    return BISECTION_WORK * work;
}

static size_t look_at_followers(struct step *step, const struct course *course, struct point end)
{
    struct followers *followers = &step->followers;
    const struct kernel *kernel = step->world->engine->options.kernel;
    followers_search(followers, kernel, course->path.to, end);
    size_t work = followers->hits.found.count;
    for (size_t i = 0; i < followers->hits.found.count; i++) {
        const struct follower *follower = followers->hits.found.items[i];
        const struct zone *zone = follower->zone;
        if (zone->warn == 0 || !follower->has_line || follower->anchor == course->move->entity)
            continue;
        struct path local = follow_path(follower, &course->path, true);
        struct path line = extend(&local, steps_ahead(&local, course->seconds, zone->warn));
        if (!misses_disc(zone, &line) && could_count(step, course->move, zone))
            work += look_at(step, course, zone, &follower->after, &local,
                            outline_estimate(zone->outline, kernel, local.to));
    }
    return work;
}

static bool is_present(const struct entity *entity, const struct zone *zone)
{
    /* Looking further would cost more than it saves. */
    enum { PRESENCES_TRIED = 4 };
    size_t tried = 0;
    LIST_EACH(link, &entity->presences) {
        if (presence_of_entity(link)->state->zone == zone)
            return true;
        if (++tried == PRESENCES_TRIED)
            break;
    }
    return false;
}

/* It also looks around the entity, so that the next few steps need no search. */
static size_t look_at_fixed(struct step *step, const struct course *course, const struct path *line,
                            bool keeps_levels, struct index_hits *hits)
{
    const struct world *world = step->world;
    const struct kernel *kernel = world->engine->options.kernel;
    const struct move *move = course->move;
    double radius = lesser(LINES_AROUND * line->length, world_zones_near_radius(&world->in_force));
    bool looks_around = radius > line->length;
    hits->found.count = 0;
    double clearance =
        world_zones_search(&world->in_force, kernel, looks_around ? line->from : line->to,
                           line->from, LEVEL_SLACK + (looks_around ? radius : 0), hits);
    size_t work = 1 + hits->found.count;
    for (size_t i = 0; i < hits->found.count; i++) {
        const struct zone *zone = hits->found.items[i];
        double gap = outline_gap(zone->outline, line->from) - zone->ring - LEVEL_SLACK;
        if (zone->warn == 0 || gap > greater(clearance, line->length) ||
            (keeps_levels && is_present(move->entity, zone)) || !could_count(step, move, zone))
            continue;
        if (gap <= 2 * line->length) {
            struct estimate distance = outline_estimate(zone->outline, kernel, line->from);
            work += look_at(step, course, zone, &PLACEMENT_FIXED, &course->path, distance);
            gap = distance.low - zone->ring;
        }
        clearance = lesser(clearance, gap);
    }
    /* It is counted from where the entity still is, for the row may yet be refused. */
    if (move->is_same) {
        move->entity->warn_clearance =
            (float)lesser(clearance, LINE_LENGTH_MAX) * (1 - FLT_EPSILON);
        entity_spend_warn_clearance(move->entity, course->path.length + LEVEL_SLACK);
    }
    return work;
}

size_t inbound_look(struct step *step, const struct move *move, bool keeps_levels, double warn_max,
                    struct index_hits *hits)
{
    const struct world *world = step->world;
    const struct entity *entity = move->entity;
    struct course course = {.move = move, .seconds = world->time - entity->reported};
    /* A report that came early makes the speed look higher than it is. */
    if (course.seconds <= 0 || course.seconds < entity->last_seconds / 2)
        return 0;
    path_trace(world, entity, move->row, &course.path);
    if (!course.path.has_line)
        return 0;
    struct path line = extend(&course.path, steps_ahead(&course.path, course.seconds, warn_max));
    size_t work = step->followers.warning_bits ? look_at_followers(step, &course, line.to) : 0;
    bool may_exit = !keeps_levels && !list_is_empty(&entity->presences);
    if (may_exit || !move->is_same ||
        inbound_may_reach_fixed(world, entity, course.path.length, warn_max))
        work += look_at_fixed(step, &course, &line, keeps_levels, hits);
    return work;
}

static void mark_zones(const struct entity *entity, const struct entity *visitor)
{
    LIST_EACH(link, &entity->presences)
        presence_of_entity(link)->state->visitor = visitor;
}

/* The warnings of one move are next to each other. */
void inbound_check(struct step *step)
{
    struct warning *warnings = step->warnings.items;
    size_t kept = 0;
    for (size_t i = 0; i < step->warnings.count;) {
        const struct move *move = warnings[i].move;
        const struct zone *shield = shield_of(move->entity);
        mark_zones(move->entity, move->entity);
        for (; i < step->warnings.count && warnings[i].move == move; i++) {
            const struct zone *zone = warnings[i].zone;
            const struct zone_state *state = zone_state_find(step->world, zone);
            if (!move->fault && !(state && state->visitor == move->entity) &&
                !(shield && shield->priority > zone->priority))
                warnings[kept++] = warnings[i];
        }
        mark_zones(move->entity, NULL);
    }
    step->warnings.count = kept;
}

/* By zone, then by row. */
static int compare_warnings(const void *a, const void *b)
{
    const struct warning *first = a;
    const struct warning *second = b;
    if (first->zone != second->zone)
        return first->zone->order > second->zone->order ? 1 : -1;
    return (first->move < second->move) - (first->move > second->move);
}

void inbound_announce(struct step *step)
{
    if (!step->warnings.count)
        return;
    struct world *world = step->world;
    const struct engine *engine = world->engine;
    qsort(step->warnings.items, step->warnings.count, sizeof *step->warnings.items,
          compare_warnings);
    inbound_waits_sweep(world);
    for (size_t i = 0; i < step->warnings.count; i++) {
        const struct warning *warning = &step->warnings.items[i];
        struct event event = {.type = EVENT_INBOUND,
                              .zone = warning->zone,
                              .distance = warning->distance,
                              .bearing = warning->bearing,
                              .eta = warning->eta};
        event_set_entity(&event, warning->move->entity);
        world_emit(world, &event);
        /* Past the limit a warning may come again too soon, which is better than not at all. */
        if (engine->wait_count < engine->options.limits.presences)
            inbound_waits_start(world, warning->move->entity, text_of(warning->zone->id),
                                world->time);
    }
}
