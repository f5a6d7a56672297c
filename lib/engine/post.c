#include "lib/engine/post.h"

#include <math.h>

#include "lib/engine/entity.h"
#include "lib/engine/persist.h"
#include "lib/engine/presence.h"
#include "lib/engine/timers.h"
#include "lib/engine/world.h"

static struct presence *presence_at(struct link *link)
{
    return OWNER_OF(link, struct presence, in_post);
}

struct text post_key(const void *post)
{
    return text_of(((const struct post *)post)->zone->id);
}

struct post *post_for(struct world *world, const struct zone *zone)
{
    struct post *post = map_find(&world->posts, text_of(zone->id));
    if (post)
        return post;
    post = pool_take(&world->engine->post_pool, sizeof *post);
    *post = (struct post){.zone = zone, .is_unsaved = true};
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++)
        list_init(&post->present[standing]);
    list_insert(&world->unsettled, &post->unsettled);
    list_insert(&world->all_posts, &post->in_world);
    map_add(&world->posts, post);
    return post;
}

void post_free(struct world *world, struct post *post)
{
    world->engine->alarm_count -= post->episode != 0;
    timers_cancel(world, post);
    list_remove(&post->unsettled);
    list_remove(&post->in_world);
    map_remove(&world->posts, post);
    pool_give(&world->engine->post_pool, post);
}

static void keep_deeper(struct suspect *deepest, struct suspect other)
{
    if (other.level > deepest->level ||
        (other.level == deepest->level && other.distance < deepest->distance))
        *deepest = other;
}

void post_note_crossing(struct post *post, struct suspect crosser, enum level level)
{
    keep_deeper(&post->crosser, crosser);
    post->passers += level == LEVEL_OUTSIDE;
}

static void raise_alarm(struct world *world, struct post *post, enum event_type type)
{
    struct suspect deepest = post->crosser;
    LIST_EACH(link, &post->present[STANDING_INTRUDER]) {
        const struct presence *intruder = presence_at(link);
        if (intruder->level >= deepest.level)
            keep_deeper(&deepest,
                        (struct suspect){intruder->entity, intruder->level,
                                         entity_distance(world, intruder->entity, post->zone)});
    }
    if (type == EVENT_ALARM) {
        post->episode = world->engine->seq + 1;
        world->engine->alarm_count++;
    }
    post->is_breached = type == EVENT_BREACH;
    post->is_unsaved = true;
    struct event event = {
        .type = type,
        .zone = post->zone,
        .distance = deepest.distance,
        .episode = post->episode,
        .intruders = post->intruders + post->passers,
    };
    entity_describe(deepest.entity, &event);
    world_emit(world, &event);
}

static void clear_alarm(struct world *world, struct post *post, enum reason reason)
{
    struct event event = {
        .type = EVENT_CLEAR, .zone = post->zone, .reason = reason, .episode = post->episode};
    world_emit(world, &event);
    world->engine->alarm_count--;
    post->episode = 0;
    post->is_breached = post->is_quiet = false;
    post->is_unsaved = true;
}

/* Returns when the next of those still waiting will have dwelt long enough. */
static double promote_waiting(struct world *world, struct post *post)
{
    LIST_EACH(link, &post->present[STANDING_WAITING]) {
        struct presence *presence = presence_at(link);
        if (world->time - presence->since < post->zone->dwell)
            return presence->since + post->zone->dwell;
        presence_set(world, presence, presence->level, STANDING_INTRUDER);
        entity_mark_unsaved(world, presence->entity);
    }
    return INFINITY;
}

/* Returns when the hold will have run out. */
static double decide_alarm(struct world *world, struct post *post)
{
    if (!post->episode && (post->intruders || post->crosser.entity))
        raise_alarm(world, post, EVENT_ALARM);
    if (!post->is_breached && (post->intruders_inside || post->crosser.level == LEVEL_INSIDE))
        raise_alarm(world, post, EVENT_BREACH);
    if (!post->is_quiet || post->crosser.entity)
        post->quiet_since = world->time;
    post->is_quiet = post->episode && !post->intruders;
    if (post->is_quiet && world->time - post->quiet_since >= post->zone->hold)
        clear_alarm(world, post, REASON_QUIET);
    return post->is_quiet ? post->quiet_since + post->zone->hold : INFINITY;
}

static bool is_idle(const struct post *post)
{
    return !post->episode && list_is_empty(&post->present[STANDING_BYSTANDER]) &&
           list_is_empty(&post->present[STANDING_WAITING]);
}

static void settle(struct world *world, struct post *post)
{
    double dwell_due = promote_waiting(world, post);
    double due = fmin(dwell_due, decide_alarm(world, post));
    post->crosser = (struct suspect){0};
    post->passers = 0;
    if (post->is_unsaved)
        persist_post(world, post);
    list_remove(&post->unsettled);
    if (is_idle(post))
        post_free(world, post);
    else if (due < INFINITY)
        timers_set(world, post, due);
    else
        timers_cancel(world, post);
}

void post_settle_all(struct world *world)
{
    /* A due time is a rounded sum, so posts wake a little early and the subtraction decides. */
    double horizon = world->time + 1e-6 + fabs(world->time) * 1e-12;
    for (struct post *post; (post = timers_take_due(world, horizon));)
        post_touch(world, post);
    LIST_EACH(link, &world->unsettled)
        settle(world, OWNER_OF(link, struct post, unsettled));
}

void post_rebind(struct world *world, struct post *post, const struct zone *zone)
{
    /* Under a longer dwell the latest intruders may have to wait again, ahead of those who do. */
    struct link *intruders = &post->present[STANDING_INTRUDER];
    while (!list_is_empty(intruders) &&
           world->time - presence_at(intruders->previous)->since < zone->dwell) {
        struct presence *presence = presence_at(intruders->previous);
        presence_set(world, presence, presence->level, STANDING_WAITING);
        list_remove(&presence->in_post);
        list_insert(post->present[STANDING_WAITING].next, &presence->in_post);
        entity_mark_unsaved(world, presence->entity);
    }
    post->zone = zone;
    post->is_unsaved = true;
    post_touch(world, post);
}

void post_restart_timers(struct world *world, struct post *post)
{
    LIST_EACH(link, &post->present[STANDING_WAITING])
        presence_at(link)->since = world->time;
    post->quiet_since = world->time;
    post_touch(world, post);
}

void post_close(struct world *world, struct post *post, enum reason reason)
{
    for (enum standing standing = 0; standing < STANDING_COUNT; standing++) {
        LIST_EACH(link, &post->present[standing]) {
            entity_mark_unsaved(world, presence_at(link)->entity);
            presence_end(world, presence_at(link), reason);
        }
    }
    if (post->episode) {
        clear_alarm(world, post, reason);
        persist_post(world, post);
    }
    post_free(world, post);
}
