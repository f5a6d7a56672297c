#include "lib/engine/measure_entities.h"

#include <math.h>

#include "lib/engine/entity.h"
#include "lib/engine/entity_verdict.h"
#include "lib/engine/follower_levels.h"
#include "lib/engine/inbound_warnings.h"
#include "lib/engine/path.h"

enum {
    /* A round ends at whichever of these comes first. */
    ROUND_MOVES = 256,
    ROUND_WORK = 16384,
    LANE_GROUPS = 64,
    LANES_MIN = 8, /* fewer points than this are quicker one at a time */
    SORT_BY_HAND_MAX = 16,
    MANY_TESTS = 32,
};

/* Tests of one zone that wait for the kernel. */
struct lane_group {
    const struct zone *zone;
    size_t count;
    struct lane {
        uint32_t move, test;
    } lanes[KERNEL_LANES];
};

struct evaluator {
    struct pending_move pending[ROUND_MOVES];
    size_t pending_count, work;
    ARRAY(struct zone_test) tests;
    struct index_hits hits;
    struct lane_group groups[LANE_GROUPS];
};

struct evaluator *evaluator_new(void)
{
    return memory_new(1, sizeof(struct evaluator));
}

void evaluator_free(struct evaluator *evaluator)
{
    free(evaluator->tests.items);
    free(evaluator->hits.found.items);
    free(evaluator);
}

static int compare_tests(const void *a, const void *b)
{
    uint64_t first = ((const struct zone_test *)a)->zone->order;
    uint64_t second = ((const struct zone_test *)b)->zone->order;
    return (first > second) - (first < second);
}

/* Puts tests in the order of their zones, one for each, and returns how many that leaves. */
static size_t merge_tests(struct zone_test *tests, size_t count)
{
    if (count > SORT_BY_HAND_MAX)
        qsort(tests, count, sizeof *tests, compare_tests);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct zone_test next = tests[i];
        size_t at = kept;
        while (at > 0 && tests[at - 1].zone->order > next.zone->order)
            at--;
        if (at > 0 && tests[at - 1].zone == next.zone) {
            if (next.presence)
                tests[at - 1] = next;
            continue;
        }
        for (size_t k = kept++; k > at; k--)
            tests[k] = tests[k - 1];
        tests[at] = next;
    }
    return kept;
}

static void add_test(struct evaluator *evaluator, const struct zone *zone,
                     struct presence *presence)
{
    *ARRAY_ADD(&evaluator->tests) = (struct zone_test){
        .zone = zone, .presence = presence, .was = presence ? presence->level : LEVEL_OUTSIDE};
    evaluator->work += level_work(zone);
}

static void find_followers(struct step *step, struct evaluator *evaluator,
                           const struct pending_move *pending)
{
    struct followers *followers = &step->followers;
    followers_search(followers, step->world->engine->options.kernel, pending->path.from,
                     pending->path.to);
    for (size_t i = 0; i < followers->hits.found.count; i++) {
        const struct follower *follower = followers->hits.found.items[i];
        if (follower->has_moved || pending->reason != REASON_ANCHOR)
            add_test(evaluator, follower->zone, NULL);
    }
}

/* Adds a test for each zone that the entity is near, then for each that it is in. */
static void find_zones(struct step *step, struct evaluator *evaluator, struct pending_move *pending,
                       bool seeks_fixed)
{
    const struct world *world = step->world;
    evaluator->hits.found.count = 0;
    pending->clearance = !seeks_fixed
                             ? NAN
                             : world_zones_search(&world->in_force, world->engine->options.kernel,
                                                  pending->path.from, pending->path.to, LEVEL_SLACK,
                                                  &evaluator->hits);
    pending->first = evaluator->tests.count;
    for (size_t i = 0; i < evaluator->hits.found.count; i++)
        add_test(evaluator, evaluator->hits.found.items[i], NULL);
    if (step->followers.placed_bits)
        find_followers(step, evaluator, pending);
    if (!pending->entity->is_gone)
        LIST_EACH(link, &pending->entity->presences)
            add_test(evaluator, presence_of_entity(link)->state->zone, presence_of_entity(link));
    pending->count = evaluator->tests.count - pending->first;
    evaluator->work++;
}

/* Makes the entity whose zones were last found part of the round. */
static void add_to_round(struct evaluator *evaluator)
{
    struct pending_move *pending = &evaluator->pending[evaluator->pending_count++];
    if (pending->count > 1)
        pending->count = merge_tests(evaluator->tests.items + pending->first, pending->count);
    evaluator->tests.count = pending->first + pending->count;
}

/* The early reject: takes the gap as all there is to know, if the step is too far off to matter. */
static bool rejects(struct evaluator *evaluator, struct lane lane, double gap)
{
    struct zone_test *test = &evaluator->tests.items[lane.test];
    double reach = test->zone->ring + test->zone->margin + LEVEL_SLACK;
    test->distance = (struct estimate){gap, INFINITY};
    return gap - evaluator->pending[lane.move].path.length > reach;
}

static void measure_group(struct evaluator *evaluator, struct lane_group *group,
                          const struct kernel *kernel)
{
    const struct outline *outline = group->zone->outline;
    size_t count = group->count;
    struct point points[KERNEL_LANES];
    double gaps[KERNEL_LANES];
    for (size_t i = 0; i < count; i++)
        points[i] = evaluator->pending[group->lanes[i].move].path.to;
    if (count >= LANES_MIN)
        outline_gap_group(outline, kernel, points, count, gaps);
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = count >= LANES_MIN ? gaps[i] : outline_gap(outline, points[i]);
        if (!rejects(evaluator, group->lanes[i], gap)) {
            points[near] = points[i];
            group->lanes[near++] = group->lanes[i];
        }
    }
    struct estimate estimates[KERNEL_LANES];
    if (near >= LANES_MIN)
        outline_estimate_group(outline, kernel, points, near, estimates);
    for (size_t i = 0; i < near; i++)
        evaluator->tests.items[group->lanes[i].test].distance =
            near >= LANES_MIN ? estimates[i] : outline_estimate(outline, kernel, points[i]);
    group->count = 0;
}

/* Estimates the distances to fixed zones. */
static void measure(struct evaluator *evaluator, const struct kernel *kernel, bool has_followers)
{
    uint64_t used = 0;
    for (uint32_t i = 0; i < evaluator->pending_count; i++) {
        const struct pending_move *pending = &evaluator->pending[i];
        if (!pending_seeks_fixed(pending))
            continue;
        for (size_t s = pending->first; s < pending->first + pending->count; s++) {
            const struct zone *zone = evaluator->tests.items[s].zone;
            if (has_followers && zone->follow)
                continue;
            struct lane_group *group = &evaluator->groups[zone->order % LANE_GROUPS];
            if (group->count && (group->zone != zone || group->count == KERNEL_LANES))
                measure_group(evaluator, group, kernel);
            group->zone = zone;
            group->lanes[group->count++] = (struct lane){i, (uint32_t)s};
            used |= UINT64_C(1) << zone->order % LANE_GROUPS;
        }
    }
    for (; used; used &= used - 1)
        measure_group(evaluator, &evaluator->groups[__builtin_ctzll(used)], kernel);
}

static void judge_round(struct step *step, struct evaluator *evaluator)
{
    measure(evaluator, step->world->engine->options.kernel, step->followers.list.count > 0);
    for (size_t i = 0; i < evaluator->pending_count; i++) {
        const struct pending_move *pending = &evaluator->pending[i];
        verdict_reach(step, pending,
                      pending->count ? &evaluator->tests.items[pending->first] : NULL);
    }
    evaluator->pending_count = evaluator->tests.count = 0;
}

/* Returns whether the step should pause. */
static bool finish_round(struct step *step, struct evaluator *evaluator)
{
    judge_round(step, evaluator);
    size_t work = evaluator->work;
    evaluator->work = 0;
    return work && step_should_pause(step, work);
}

static bool is_round_full(const struct evaluator *evaluator)
{
    return evaluator->pending_count == ROUND_MOVES || evaluator->work >= ROUND_WORK;
}

static void queue_move(struct step *step, struct evaluator *evaluator, struct move *move,
                       bool seeks_fixed)
{
    /* A step that has met a limit is likely to refuse many more rows, so it takes them singly. */
    if (step->has_refused_move && evaluator->pending_count)
        judge_round(step, evaluator);
    if (verdict_refuse_early(step, move))
        return;
    struct pending_move *pending = &evaluator->pending[evaluator->pending_count];
    pending->entity = move->entity;
    pending->move = move;
    pending->reason = path_trace(step->world, move->entity, move->row, &pending->path);
    find_zones(step, evaluator, pending, seeks_fixed);
    if (step->has_refused_move && pending->count >= MANY_TESTS && !move->entity->is_anchor &&
        verdict_refuse_partly_measured(step, pending, &evaluator->tests.items[pending->first]))
        evaluator->tests.count = pending->first;
    else
        add_to_round(evaluator);
}

static bool try_nearest_zone(const struct step *step, struct evaluator *evaluator,
                             const struct move *move, struct verdict *verdict)
{
    if (!verdict_by_nearest_zone(step, move, verdict))
        return false;
    evaluator->work += level_work(verdict->clearance.nearest);
    return true;
}

/* In a world without live zones, match_rows.c has skipped the rows that cannot matter. */
static void take_plain_move(struct step *step, struct evaluator *evaluator, struct move *move)
{
    struct verdict verdict;
    if (try_nearest_zone(step, evaluator, move, &verdict))
        verdict_take_row(step->world, &verdict);
    else
        queue_move(step, evaluator, move, true);
}

static void take_live_move(struct step *step, struct evaluator *evaluator, struct move *move,
                           double warn_max)
{
    struct world *world = step->world;
    struct entity *entity = move->entity;
    const struct row *row = move->row;
    struct point from = entity_ground(world, entity);
    struct point to = ground_of(row->pos, row->has_height, world->in_force.file->context.up);
    struct point way = point_minus(to, from);
    double length = point_length(way);

    struct verdict verdict;
    bool is_clear = move->is_same && entity_clears_row(entity, row);
    bool keeps_levels = is_clear || try_nearest_zone(step, evaluator, move, &verdict);
    if (warn_max > 0 && (!keeps_levels || step->followers.warning_bits ||
                         inbound_may_reach_fixed(world, entity, length, warn_max)))
        evaluator->work += inbound_look(step, move, keeps_levels, warn_max, &evaluator->hits);
    evaluator->work++;
    if (!keeps_levels || entity->is_anchor ||
        ((entity->is_in_follower || followers_between(&step->followers, from, to)) &&
         !follow_keeps_levels(step, entity, row))) {
        queue_move(step, evaluator, move, !is_clear);
    } else if (is_clear) {
        entity_move_within_clearance(entity, row, way, world->time);
        entity_spend_warn_clearance(entity, length);
    } else {
        verdict_take_row(world, &verdict);
    }
}

bool evaluate_rows(struct step *step)
{
    struct evaluator *evaluator = step->world->engine->evaluator;
    struct zone_usage usage = world_zones_usage(&step->world->in_force);
    while (step->cursor < step->moves.count) {
        struct move *move = &step->moves.items[step->moves.count - ++step->cursor];
        if (step->is_live)
            take_live_move(step, evaluator, move, usage.warn ? usage.warn_max : 0);
        else
            take_plain_move(step, evaluator, move);
        if (is_round_full(evaluator) && finish_round(step, evaluator))
            return false;
    }
    finish_round(step, evaluator);
    return true;
}

static void queue_at_rest(struct step *step, struct evaluator *evaluator, struct entity *entity,
                          enum reason reason)
{
    struct pending_move *pending = &evaluator->pending[evaluator->pending_count];
    *pending = (struct pending_move){
        .entity = entity, .path = path_at_rest(step->world, entity), .reason = reason};
    find_zones(step, evaluator, pending, reason == REASON_EDIT);
    add_to_round(evaluator);
}

static bool evaluate_rowless(struct step *step, enum reason reason)
{
    struct evaluator *evaluator = step->world->engine->evaluator;
    while (step->cursor < step->rowless.count) {
        struct entity *entity = step->rowless.items[step->cursor++];
        entity->is_queued = false;
        if (reason == REASON_ANCHOR && follow_keeps_levels(step, entity, NULL))
            evaluator->work++;
        else
            queue_at_rest(step, evaluator, entity, reason);
        if (is_round_full(evaluator) && finish_round(step, evaluator))
            return false;
    }
    finish_round(step, evaluator);
    return true;
}

bool evaluate_swept(struct step *step)
{
    return evaluate_rowless(step, REASON_ANCHOR);
}

bool evaluate_edited(struct step *step)
{
    return evaluate_rowless(step, REASON_EDIT);
}
