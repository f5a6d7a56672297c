#include "lib/engine/survey.h"

#include <math.h>

#include "lib/engine/entity.h"
#include "lib/engine/level.h"
#include "lib/geom/segment.h"

enum {
    GROUP_LOOKS = 256,
    GROUP_SIGHTINGS = 4096,
    CROWD_SLOTS = 64,
    CROWD_MIN = 8, /* fewer points than this are quicker one at a time */
    SORT_BY_HAND_MAX = 16,
};

/* A move, while its group goes through. */
struct look {
    struct move *move;
    struct path path;
    enum reason reason;
    double clearance;
    size_t first, count; /* its sightings */
};

/* Sightings of one zone that wait for the kernel. */
struct crowd {
    const struct zone *zone;
    size_t count;
    struct member {
        uint32_t look, sighting;
    } members[KERNEL_LANES];
};

struct survey {
    struct moves moves;
    struct look looks[GROUP_LOOKS];
    size_t look_count;
    ARRAY(struct sighting) sightings;
    struct index_hits hits;
    struct crowd crowds[CROWD_SLOTS];
    size_t tests;
};

struct survey *survey_new(void)
{
    return memory_new(1, sizeof(struct survey));
}

void survey_free(struct survey *survey)
{
    free(survey->moves.list.items);
    free(survey->sightings.items);
    free(survey->hits.found.items);
    free(survey);
}

struct moves *survey_begin(struct survey *survey)
{
    survey->moves.list.count = 0;
    survey->tests = 0;
    return &survey->moves;
}

static void trace_path(const struct world *world, struct look *look)
{
    const struct zone_file *file = world->layout.file;
    const struct entity *entity = look->move->entity;
    const struct row *row = look->move->row;
    struct path *path = &look->path;
    enum up up = file->context.up;
    struct point from = ground_of(entity->pos, entity->has_height, up);
    struct point to = row ? ground_of(row->pos, row->has_height, up) : from;
    path->from_height = height_of(entity->pos, entity->has_height, up);
    path->to_height = row ? height_of(row->pos, row->has_height, up) : path->from_height;
    path->length = 0;
    path->is_walked = false;
    look->reason = !row                    ? REASON_EDIT
                   : entity->is_new        ? REASON_APPEARED
                   : entity->is_teleported ? REASON_TELEPORTED
                                           : REASON_MOVED;
    if (look->reason == REASON_MOVED && file->max_speed > 0 && !entity->is_restored) {
        double length = point_length(point_minus(to, from));
        double seconds = world->time - entity->reported;
        path->is_walked = length <= file->max_speed * (seconds > 1 ? seconds : 1);
        if (path->is_walked)
            path->length = length;
        else
            look->reason = REASON_TELEPORTED;
    }
    path->from = path->is_walked ? from : to;
    path->to = to;
}

static int compare_sightings(const void *a, const void *b)
{
    uint64_t first = ((const struct sighting *)a)->zone->order;
    uint64_t second = ((const struct sighting *)b)->zone->order;
    return (first > second) - (first < second);
}

/* Puts sightings in the order of their zones, one for each, and returns how many that leaves. */
static size_t merge_sightings(struct sighting *sightings, size_t count)
{
    if (count > SORT_BY_HAND_MAX)
        qsort(sightings, count, sizeof *sightings, compare_sightings);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct sighting next = sightings[i];
        size_t at = kept;
        while (at > 0 && sightings[at - 1].zone->order > next.zone->order)
            at--;
        if (at > 0 && sightings[at - 1].zone == next.zone) {
            if (next.presence)
                sightings[at - 1] = next;
            continue;
        }
        for (size_t k = kept++; k > at; k--)
            sightings[k] = sightings[k - 1];
        sightings[at] = next;
    }
    return kept;
}

/* Finds the zones that the entity is in, and with `search` those that it is near. */
static void find_zones(const struct world *world, struct survey *survey, struct look *look,
                       bool search)
{
    survey->hits.found.count = 0;
    look->clearance =
        !search ? -1
                : layout_search(&world->layout, world->engine->options.kernel, look->path.from,
                                look->path.to, LEVEL_SLACK, &survey->hits);
    look->first = survey->sightings.count;
    for (size_t i = 0; i < survey->hits.found.count; i++)
        *ARRAY_ADD(&survey->sightings) = (struct sighting){.zone = survey->hits.found.items[i]};
    LIST_EACH(link, &look->move->entity->presences) {
        struct presence *presence = OWNER_OF(link, struct presence, in_entity);
        *ARRAY_ADD(&survey->sightings) = (struct sighting){
            .zone = presence->post->zone, .presence = presence, .was = presence->level};
    }
    look->count = survey->sightings.count - look->first;
    if (look->count > 1)
        look->count = merge_sightings(survey->sightings.items + look->first, look->count);
    survey->sightings.count = look->first + look->count;
    survey->tests += look->count;
}

/* The early reject: takes the gap as all there is to know, if the step is too far off to matter. */
static bool rejects(struct survey *survey, struct member member, double gap)
{
    struct sighting *sighting = &survey->sightings.items[member.sighting];
    double reach = sighting->zone->ring + sighting->zone->margin + LEVEL_SLACK;
    sighting->distance = (struct estimate){gap, INFINITY};
    return gap - survey->looks[member.look].path.length > reach;
}

static void measure_crowd(struct survey *survey, struct crowd *crowd, const struct kernel *kernel)
{
    const struct outline *outline = crowd->zone->outline;
    size_t count = crowd->count;
    struct point points[KERNEL_LANES];
    double gaps[KERNEL_LANES];
    for (size_t i = 0; i < count; i++)
        points[i] = survey->looks[crowd->members[i].look].path.to;
    if (count >= CROWD_MIN)
        outline_gap_group(outline, kernel, points, count, gaps);
    size_t near = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = count >= CROWD_MIN ? gaps[i] : outline_gap(outline, points[i]);
        if (!rejects(survey, crowd->members[i], gap)) {
            points[near] = points[i];
            crowd->members[near++] = crowd->members[i];
        }
    }
    struct estimate estimates[KERNEL_LANES];
    if (near >= CROWD_MIN)
        outline_estimate_group(outline, kernel, points, near, estimates);
    for (size_t i = 0; i < near; i++)
        survey->sightings.items[crowd->members[i].sighting].distance =
            near >= CROWD_MIN ? estimates[i] : outline_estimate(outline, kernel, points[i]);
    crowd->count = 0;
}

static void measure(struct survey *survey, const struct kernel *kernel)
{
    uint64_t used = 0;
    for (uint32_t i = 0; i < survey->look_count; i++) {
        const struct look *look = &survey->looks[i];
        for (size_t s = look->first; s < look->first + look->count; s++) {
            const struct zone *zone = survey->sightings.items[s].zone;
            struct crowd *crowd = &survey->crowds[zone->order % CROWD_SLOTS];
            if (crowd->count && (crowd->zone != zone || crowd->count == KERNEL_LANES))
                measure_crowd(survey, crowd, kernel);
            crowd->zone = zone;
            crowd->members[crowd->count++] = (struct member){i, (uint32_t)s};
            used |= UINT64_C(1) << zone->order % CROWD_SLOTS;
        }
    }
    for (; used; used &= used - 1)
        measure_crowd(survey, &survey->crowds[__builtin_ctzll(used)], kernel);
}

static enum row_fault limit_passed(const struct engine *engine, const struct entity *entity,
                                   size_t events, ptrdiff_t more_presences)
{
    const struct engine_limits *limits = &engine->options.limits;
    if (entity->is_new && engine->entity_count >= limits->entities)
        return ROW_OVER_ENTITIES;
    if (more_presences > 0 && engine->presence_count + (size_t)more_presences > limits->presences)
        return ROW_OVER_PRESENCES;
    if (events > 0 && engine->seq - engine->step_first_seq + events > limits->step_events)
        return ROW_OVER_EVENTS;
    return ROW_VALID;
}

static void conclude(struct world *world, struct survey *survey, struct look *look)
{
    struct move *move = look->move;
    struct entity *entity = move->entity;
    const struct row *row = move->row;
    struct cause cause = {.reason = look->reason, .new_terms = !move->is_same};
    cause.new_faction =
        row && !move->is_same &&
        !text_equal(name_text(entity->faction), (struct text){row->faction, row->faction_size});
    struct sighting *sightings = look->count ? &survey->sightings.items[look->first] : NULL;
    double clearance = look->clearance;
    size_t events = 0;
    ptrdiff_t more_presences = 0;
    for (size_t i = 0; i < look->count; i++) {
        struct sighting *s = &sightings[i];
        double room = level_judge(s, &look->path, world->engine->options.kernel);
        clearance = room < clearance ? room : clearance;
        events += s->peak ? 2 : s->level != s->was || (s->was && cause.new_faction);
        more_presences += (s->level != LEVEL_OUTSIDE) - (s->was != LEVEL_OUTSIDE);
    }

    move->fault = limit_passed(world->engine, entity, row ? events : 0, more_presences);
    if (move->fault && row)
        return;
    for (size_t i = 0; move->fault && i < look->count; i++)
        if (!sightings[i].presence)
            sightings[i].level = LEVEL_OUTSIDE;

    if (row)
        (move->is_same ? entity_move : entity_update)(world, entity, row);
    entity_anchor(entity, move->fault ? -1 : clearance);
    /* After an edit too: the position stored may not have this level in the zones as they are. */
    if (cause.new_terms && !list_is_empty(&entity->presences))
        entity_mark_unsaved(world, entity);
    if (look->count && (events || cause.new_terms))
        presence_apply(world, entity, sightings, look->count, cause);
}

static void finish_group(struct world *world, struct survey *survey)
{
    measure(survey, world->engine->options.kernel);
    for (size_t i = 0; i < survey->look_count; i++)
        conclude(world, survey, &survey->looks[i]);
    survey->look_count = survey->sightings.count = 0;
}

void survey_run(struct world *world, struct survey *survey)
{
    for (size_t i = survey->moves.list.count; i-- > 0;) {
        struct move *move = &survey->moves.list.items[i];
        bool may_search = survey->tests < SURVEY_STEP_TESTS_MAX;
        if (!may_search && move->row) {
            move->fault = ROW_OVER_WORK;
            continue;
        }
        struct look *look = &survey->looks[survey->look_count++];
        look->move = move;
        trace_path(world, look);
        find_zones(world, survey, look, may_search);
        if (survey->look_count == GROUP_LOOKS || survey->sightings.count >= GROUP_SIGHTINGS)
            finish_group(world, survey);
    }
    finish_group(world, survey);
}
