/* The public engine: one world of the daemon's engine, on the game's clock. */
#include "lib/api/engine.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "lib/api/convert_structs.h"
#include "lib/api/zones_handle.h"
#include "lib/engine/edits/edits.h"

_Static_assert(PICKET_ENGINE_ROWS_MAX == BATCH_ROWS_MAX, "the limit is the protocol's");

const char *picket_engine_status_text(enum picket_engine_status status)
{
    static const char *const texts[] = {
        [PICKET_ENGINE_OK] = "done",
        [PICKET_ENGINE_BAD_ARGUMENT] = "an argument is NULL, unknown or not finite",
        [PICKET_ENGINE_TOO_MANY_ROWS] = "the batch has too many rows",
        [PICKET_ENGINE_STALE] = "the time is below that of the last step",
        [PICKET_ENGINE_BUSY] = "an event handler cannot change its engine",
        [PICKET_ENGINE_UNKNOWN_ZONE] = "there is no such zone",
        [PICKET_ENGINE_BAD_EDIT] = "the edit is not valid",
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
    engine->zones = zones_ref(zones);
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
    buffer_free(&engine->edit_errors);
    arena_free(&engine->call_arena);
    arena_free(&engine->event_arena);
    arena_free(&engine->answer_arena);
    free(engine);
}

enum picket_engine_status api_begin_call(struct picket_engine *engine, bool are_arguments_valid)
{
    if (!engine || !are_arguments_valid)
        return PICKET_ENGINE_BAD_ARGUMENT;
    if (engine->is_in_handler)
        return PICKET_ENGINE_BUSY;
    engine_set_date(engine->rules, (double)time(NULL));
    return PICKET_ENGINE_OK;
}

enum picket_engine_status picket_engine_step(struct picket_engine *engine, double time_seconds,
                                             const struct picket_row *rows, size_t count,
                                             unsigned flags)
{
    struct picket_batch batch = {.size = sizeof batch,
                                 .time_seconds = time_seconds,
                                 .rows = rows,
                                 .count = count,
                                 .flags = flags};
    return picket_engine_step_batch(engine, &batch);
}

static bool is_valid_batch(const struct picket_batch *batch)
{
    return batch && batch->size >= sizeof *batch && isfinite(batch->time_seconds) &&
           (batch->rows || batch->count == 0) && batch->flags <= PICKET_STEP_FULL &&
           (!batch->has_date || isfinite(batch->date));
}

enum picket_engine_status picket_engine_step_batch(struct picket_engine *engine,
                                                   const struct picket_batch *given)
{
    enum picket_engine_status status = api_begin_call(engine, is_valid_batch(given));
    if (status != PICKET_ENGINE_OK)
        return status;
    if (given->count > PICKET_ENGINE_ROWS_MAX)
        return PICKET_ENGINE_TOO_MANY_ROWS;

    struct batch batch = {.has_time = true,
                          .time = given->time_seconds,
                          .has_date = given->has_date,
                          .date = given->date,
                          .full = given->flags & PICKET_STEP_FULL};
    arena_clear(&engine->call_arena);
    uint32_t *origins = arena_take(&engine->call_arena, given->count, sizeof *origins);
    translate_rows(given->rows, given->headings, given->count, &engine->call_arena, &batch,
                   origins);
    struct batch_result result;
    /* One world that is always served, and always has a time, can only be refused as stale. */
    if (engine_step(engine->rules, API_WORLD, &batch, 0, &result) != ENGINE_OK)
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
    enum picket_engine_status status = api_begin_call(engine, zones != NULL);
    if (status != PICKET_ENGINE_OK)
        return status;
    struct picket_zones *old = engine->zones;
    engine->zones = zones_ref(zones);
    engine_reload(engine->rules, 0, NULL);
    picket_zones_free(old);
    return PICKET_ENGINE_OK;
}

enum picket_engine_status picket_engine_reset(struct picket_engine *engine)
{
    enum picket_engine_status status = api_begin_call(engine, true);
    if (status == PICKET_ENGINE_OK)
        edits_reset(engine->rules, API_WORLD, false, &(struct edit_options){0});
    return status;
}
