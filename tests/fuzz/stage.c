#include "tests/fuzz/stage.h"

#include "lib/codec/unpack.h"
#include "lib/engine/state/state_read.h"
#include "lib/engine/state/state_write.h"
#include "proto/edit_request.h"
#include "proto/event_encode.h"
#include "proto/positions_decode.h"
#include "proto/request.h"
#include "proto/request_keys.h"
#include "tests/fuzz/target.h"

enum { OFFLINE_AFTER = 8 };

static const char zone_source[] =
    "max_speed: 300\n"
    "timeout: 5\n"
    "factions: {blue: {enemies: [red]}, '*': {others: enemy}}\n"
    "zones:\n"
    "  - {id: a, owner: blue, ring: 20, margin: 2, hold: 2, height: {min: -5, max: 50},\n"
    "     polygon: [[0, 0], [90, 0], [90, 90], [40, 30], [0, 90]],\n"
    "     holes: [[[5, 5], [15, 5], [15, 15]]], meta: {k: v}}\n"
    "  - {id: b, circle: {center: [100, 0], radius: 30}, dwell: 2, kinds: [heli], allow: ['7']}\n";

struct stage {
    struct engine *engine;
    double now;
    struct buffer stored, packed;
    struct arena arena, event_arena;
    uint64_t seq;
    long levels, open_alarms;
};

static const struct zone_file *zones_for(void *context, const char *world)
{
    static struct zone_file *file;
    (void)context;
    if (!file) {
        struct problems problems = {0};
        file = zone_file_parse(text_of(zone_source), &problems);
        REQUIRE(file, "%s", problems_first_error(&problems));
        problems_free(&problems);
    }
    return strcmp(world, "unknown") == 0 ? NULL : file;
}

static void on_event(void *context, const struct event *event)
{
    struct stage *stage = context;
    REQUIRE(event->seq == ++stage->seq, "a hole in seq");
    stage->levels += (long)event->to - (long)event->from;
    stage->open_alarms += (event->type == EVENT_ALARM) - (event->type == EVENT_CLEAR);
    REQUIRE(stage->levels >= 0, "an exit without an enter");
    REQUIRE(stage->open_alarms >= 0, "a clear without an alarm");

    stage->packed.size = 0;
    arena_clear(&stage->event_arena);
    event_pack(&stage->packed, event, 0);
    struct text bytes = buffer_text(&stage->packed);
    struct value map;
    enum unpack_result result = unpack_value(&bytes, UNPACK_ITEMS_MAX, &stage->event_arena, &map);
    REQUIRE(result == UNPACK_OK && bytes.size == 0, "an event that cannot be read");
}

static void start_engine(struct stage *stage)
{
    stage->engine = engine_new(&(struct engine_options){.kernel = kernel_find(NULL),
                                                        .limits = {40, 60, 100, 3},
                                                        .offline_after = OFFLINE_AFTER,
                                                        .zones_for = zones_for,
                                                        .on_event = on_event,
                                                        .context = stage});
    REQUIRE(state_read_engine(stage->engine, buffer_text(&stage->stored), stage->seq, stage->now),
            "the stored state cannot be restored");
    stage->stored.size = 0;
    state_write_snapshot(stage->engine, false, &stage->stored);
    state_write_into(stage->engine, &stage->stored);
}

static void restart(struct stage *stage)
{
    engine_free(stage->engine);
    start_engine(stage);
}

struct stage *stage_new(void)
{
    struct stage *stage = memory_new(1, sizeof *stage);
    start_engine(stage);
    return stage;
}

/* Returns false if the request is refused. */
static bool perform(struct stage *stage, const char *world, const struct value *request)
{
    static const char *const keys[] = {"entities", "time", "transient", NULL};
    struct refusal refusal;
    struct batch batch;
    struct batch_result result;
    const char *op = request_name(request, "op", &stage->arena, &refusal);
    if (!op || !request_keys_read(request, (struct request_keys){keys, true, true}, &stage->arena,
                                  &refusal))
        return false;
    if (strcmp(op, "positions") == 0)
        return positions_read(request, &stage->arena, &batch, &refusal) &&
               engine_step(stage->engine, world, &batch, stage->now, &result) == ENGINE_OK;
    if (strcmp(op, "restart") != 0)
        return edit_request_apply(stage->engine, op, world, request,
                                  (struct edit_options){.now = stage->now}, &stage->arena,
                                  &refusal);
    restart(stage);
    return true;
}

void stage_request(struct stage *stage, const struct value *request)
{
    engine_tick(stage->engine, ++stage->now);
    arena_clear(&stage->arena);
    struct refusal refusal;
    const char *world = request_name(request, "world", &stage->arena, &refusal);
    uint64_t seq = stage->seq;
    if (world && !perform(stage, world, request))
        REQUIRE(stage->seq == seq, "a refused request gave events");
}

void stage_finish(struct stage *stage)
{
    restart(stage);
    engine_tick(stage->engine, stage->now + 2 * OFFLINE_AFTER);
    REQUIRE(stage->levels == 0, "an exit was lost");
    REQUIRE(stage->open_alarms == 0, "an alarm never cleared");
    engine_free(stage->engine);
    buffer_free(&stage->stored);
    buffer_free(&stage->packed);
    arena_free(&stage->arena);
    arena_free(&stage->event_arena);
    free(stage);
}
