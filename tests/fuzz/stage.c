#include "tests/fuzz/stage.h"

#include "lib/engine/persist.h"
#include "lib/engine/restore.h"
#include "proto/event.h"
#include "proto/positions.h"
#include "proto/request.h"
#include "proto/unpack.h"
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
    REQUIRE(restore_engine(stage->engine, buffer_text(&stage->stored), stage->seq, stage->now),
            "the stored state cannot be restored");
    stage->stored.size = 0;
    persist_snapshot(stage->engine, false, &stage->stored);
    persist_into(stage->engine, &stage->stored);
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

static enum outcome set_zones(struct stage *stage, const char *world, const struct value *request,
                              bool transient)
{
    const struct value *one = value_find(request, "zone"), *many = value_find(request, "zones");
    if (!one && !value_is(many, VALUE_LIST))
        return OUTCOME_INVALID_ZONE;
    struct problems problems = {0};
    enum outcome outcome =
        engine_set_zones(stage->engine, world, one ? one : many->items, one ? 1 : many->count,
                         transient, stage->now, &problems);
    require_verdict(outcome != OUTCOME_INVALID_ZONE, &problems);
    problems_free(&problems);
    return outcome;
}

static enum outcome set_relation(struct stage *stage, const char *world,
                                 const struct value *request, bool transient)
{
    struct relation_edit edit = {value_text(value_find(request, "owner")),
                                 value_text(value_find(request, "faction")),
                                 relation_parse(value_text(value_find(request, "relation")))};
    if (!text_is_name(edit.owner) || !text_is_name(edit.faction) || text_is(edit.faction, "*") ||
        edit.relation == RELATION_UNSTATED)
        return OUTCOME_DONE;
    return engine_set_relation(stage->engine, world, edit, transient, stage->now);
}

static enum outcome perform(struct stage *stage, const char *world, const struct value *request)
{
    struct text op = value_text(value_find(request, "op"));
    bool transient = value_is_true(value_find(request, "transient"));
    struct refusal refusal;
    struct batch batch;
    struct batch_result result;
    const char *id = request_name(request, "zone", &stage->arena, &refusal);
    if (text_is(op, "positions") && positions_read(request, &stage->arena, &batch, &refusal))
        return engine_step(stage->engine, world, &batch, stage->now, &result);
    if (text_is(op, "zone.set"))
        return set_zones(stage, world, request, transient);
    if (text_is(op, "zone.revert") && id)
        return engine_revert_zone(stage->engine, world, id, transient, stage->now);
    if (text_is(op, "zone.delete") && id)
        return engine_delete_zone(stage->engine, world, id, transient, stage->now);
    if (text_is(op, "relation.set"))
        return set_relation(stage, world, request, transient);
    if (text_is(op, "reset"))
        return engine_reset(stage->engine, world, value_is_true(value_find(request, "edits")),
                            stage->now);
    if (text_is(op, "restart"))
        restart(stage);
    return OUTCOME_DONE;
}

void stage_request(struct stage *stage, const struct value *request)
{
    engine_tick(stage->engine, ++stage->now);
    arena_clear(&stage->arena);
    struct refusal refusal;
    const char *world = request_name(request, "world", &stage->arena, &refusal);
    uint64_t seq = stage->seq;
    if (world && perform(stage, world, request) != OUTCOME_DONE)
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
