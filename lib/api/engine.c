/* The public engine: one world of the daemon's engine, on the game's clock. */
#include "lib/engine/engine.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "lib/api/translate.h"
#include "lib/api/zones.h"

_Static_assert(PICKET_ENGINE_ROWS_MAX == BATCH_ROWS_MAX, "the limit is the protocol's");

static const char world[] = "game";

struct picket_engine {
    struct engine *rules;
    struct picket_zones *zones;
    picket_event_fn *on_event;
    void *context;
    bool is_in_handler;
    struct arena batch_arena, event_arena;
    struct batch_result result; /* its indexes are those of the caller's rows */
};

const char *picket_engine_status_text(enum picket_engine_status status)
{
    static const char *const texts[] = {
        [PICKET_ENGINE_OK] = "done",
        [PICKET_ENGINE_BAD_ARGUMENT] = "an argument is NULL, unknown or not finite",
        [PICKET_ENGINE_TOO_MANY_ROWS] = "the batch has too many rows",
        [PICKET_ENGINE_STALE] = "the time is below that of the last step",
        [PICKET_ENGINE_BUSY] = "an event handler cannot change its engine",
    };
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

static const struct zone_file *zones_for(void *engine, const char *name)
{
    (void)name;
    return ((struct picket_engine *)engine)->zones->file;
}

static void pass_event(void *context, const struct event *event)
{
    struct picket_engine *engine = context;
    if (!event->zone)
        return;
    arena_clear(&engine->event_arena);
    struct picket_event shown = translate_event(event, &engine->event_arena);
    engine->is_in_handler = true;
    engine->on_event(&shown, engine->context);
    engine->is_in_handler = false;
}

struct picket_engine *picket_engine_new(struct picket_zones *zones, picket_event_fn *on_event,
                                        void *context)
{
    if (!zones || !on_event)
        return NULL;
    struct picket_engine *engine = memory_new(1, sizeof *engine);
    engine->zones = zones_hold(zones);
    engine->on_event = on_event;
    engine->context = context;
    engine->rules = engine_new(&(struct engine_options){.kernel = kernel_find(NULL),
                                                        .limits = ENGINE_DEFAULT_LIMITS,
                                                        .offline_after = INFINITY,
                                                        .zones_for = zones_for,
                                                        .on_event = pass_event,
                                                        .context = engine});
    return engine;
}

void picket_engine_free(struct picket_engine *engine)
{
    if (!engine)
        return;
    assert(!engine->is_in_handler);
    engine_free(engine->rules);
    picket_zones_free(engine->zones);
    arena_free(&engine->batch_arena);
    arena_free(&engine->event_arena);
    free(engine);
}

static enum picket_engine_status admit(const struct picket_engine *engine, bool are_arguments_valid)
{
    if (!engine || !are_arguments_valid)
        return PICKET_ENGINE_BAD_ARGUMENT;
    return engine->is_in_handler ? PICKET_ENGINE_BUSY : PICKET_ENGINE_OK;
}

enum picket_engine_status picket_engine_step(struct picket_engine *engine, double time_seconds,
                                             const struct picket_row *rows, size_t count,
                                             unsigned flags)
{
    enum picket_engine_status status =
        admit(engine, isfinite(time_seconds) && (rows || count == 0) && flags <= PICKET_STEP_FULL);
    if (status != PICKET_ENGINE_OK)
        return status;
    if (count > PICKET_ENGINE_ROWS_MAX)
        return PICKET_ENGINE_TOO_MANY_ROWS;

    struct batch batch = {.has_time = true, .time = time_seconds, .full = flags & PICKET_STEP_FULL};
    arena_clear(&engine->batch_arena);
    uint32_t *origins = arena_take(&engine->batch_arena, count, sizeof *origins);
    translate_rows(rows, count, &engine->batch_arena, &batch, origins);
    struct batch_result result;
    /* One world that is always served, and always has a time, can only be refused as stale. */
    if (engine_step(engine->rules, world, &batch, 0, &result) != OUTCOME_DONE)
        return PICKET_ENGINE_STALE;
    for (size_t i = 0; i < result.rejected_count; i++)
        result.rejected[i].index = origins[result.rejected[i].index];
    engine->result = result;
    return PICKET_ENGINE_OK;
}

const char *picket_engine_rejected(const struct picket_engine *engine, size_t nth, size_t *index)
{
    if (!engine || nth >= engine->result.rejected_count)
        return NULL;
    if (index)
        *index = engine->result.rejected[nth].index;
    return row_fault_message(engine->result.rejected[nth].fault);
}

enum picket_engine_status picket_engine_use_zones(struct picket_engine *engine,
                                                  struct picket_zones *zones)
{
    enum picket_engine_status status = admit(engine, zones != NULL);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct picket_zones *old = engine->zones;
    struct problems hidden_by_edits = {0};
    engine->zones = zones_hold(zones);
    engine_reload(engine->rules, 0, &hidden_by_edits);
    problems_free(&hidden_by_edits);
    picket_zones_free(old);
    return PICKET_ENGINE_OK;
}

enum picket_engine_status picket_engine_reset(struct picket_engine *engine)
{
    enum picket_engine_status status = admit(engine, true);
    if (status == PICKET_ENGINE_OK)
        engine_reset(engine->rules, world, false, 0);
    return status;
}
