#include "lib/engine/engine.h"

#include "lib/engine/survey.h"
#include "lib/engine/world.h"

static struct text world_key(const void *world)
{
    return text_of(((const struct world *)world)->name);
}

struct engine *engine_new(const struct engine_options *options)
{
    struct engine *engine = memory_new(1, sizeof *engine);
    engine->options = *options;
    engine->worlds.key_of = world_key;
    engine->survey = survey_new();
    list_init(&engine->all_worlds);
    list_init(&engine->online);
    list_init(&engine->forgettable);
    struct problems none = {0};
    engine->no_zones = zone_file_parse(TEXT("zones: []"), &none);
    problems_free(&none);
    return engine;
}

void engine_free(struct engine *engine)
{
    if (!engine)
        return;
    LIST_EACH(link, &engine->all_worlds)
        world_free(OWNER_OF(link, struct world, in_engine));
    map_free(&engine->worlds);
    zone_file_free(engine->no_zones);
    survey_free(engine->survey);
    pool_free(&engine->presence_pool);
    pool_free(&engine->post_pool);
    free(engine->unsaved.items);
    free(engine->spared.items);
    free(engine);
}

void engine_configure(struct engine *engine, struct engine_limits limits, double offline_after)
{
    engine->options.limits = limits;
    engine->options.offline_after = offline_after;
}

uint64_t engine_seq(const struct engine *engine)
{
    return engine->seq;
}

void engine_tick(struct engine *engine, double now)
{
    LIST_EACH(link, &engine->online)
        world_tick(OWNER_OF(link, struct world, by_activity), now);
}

void engine_announce(struct engine *engine, const struct value *change)
{
    struct event event = {.seq = ++engine->seq, .type = EVENT_CONFIG, .change = change};
    engine->options.on_event(engine->options.context, &event);
}

const char *outcome_message(enum outcome outcome)
{
    static const char *const messages[] = {
        [OUTCOME_DONE] = "done",
        [OUTCOME_UNKNOWN_WORLD] = "no entry of the daemon's `worlds` matches this name",
        [OUTCOME_UNKNOWN_ZONE] = "there is no such zone",
        [OUTCOME_INVALID_ZONE] = "the zone is not valid",
        [OUTCOME_TIME_MISSING] = "its first batch had a `time`, so every batch needs one",
        [OUTCOME_TIME_UNEXPECTED] = "its first batch had no `time`, so no batch may have one",
        [OUTCOME_STALE_TIME] = "`time` is below the world's clock; a new mission needs a new `run`",
        [OUTCOME_STALE_RUN] = "`run` is that of the mission before this one",
        [OUTCOME_TOO_MANY_WORLDS] = "over the daemon's limit of worlds online",
        [OUTCOME_TOO_MANY_EDITS] =
            "over the limit of run-time edits; `reset` with `edits` drops them",
    };
    return messages[outcome];
}
