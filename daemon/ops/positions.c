#include "daemon/ops/positions.h"

#include "daemon/ops/events.h"
#include "daemon/recorder/recorder.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"
#include "proto/positions_decode.h"

static const double leisure_seconds = 0.1;

static void note_sender(struct call *call, uint64_t now_ms)
{
    client_list_note_sender(&call->ops->clients, call->client, call->world, now_ms);
}

static void log_refusal(struct call *call)
{
    struct world_view world;
    log_warn("refused a batch of world \"%s\": %s", call->world, call->refusal.message);
    const struct step_clock *clock = call->ops->clock;
    bool is_served = query_world(call->engine, call->world, &world);
    if (is_served)
        recorder_add_refusal(call->ops->recorder, call->world, call->refusal.message, clock->now,
                             clock->step_ms);
    if (!world.is_known)
        refused_worlds_note(&call->ops->unheard, call->world, &call->refusal, clock->step_ms);
}

void positions_note_refusal(struct call *call)
{
    note_sender(call, clock_unix_ms());
    /* Nobody may put words in the status of a world that is not theirs. */
    if (!call->world || !(call->access->rights & RIGHT_SEND) ||
        !access_allows_world(call->access, call->world))
        return;
    engine_note_refusal(call->engine, call->world, call->refusal.message, call_now(call));
    log_refusal(call);
}

static bool read_event_request(struct call *call)
{
    call->filter = filter_new();
    filter_add(call->filter, FILTER_WORLDS, text_of(call->world));
    access_bound(call->access, call->filter);
    return call_require(call, RIGHT_WATCH) &&
           filter_read_field(call->filter, call->request, FILTER_TYPES, &call->refusal) &&
           filter_read_field(call->filter, call->request, FILTER_RELATIONS, &call->refusal) &&
           events_read_request(call);
}

/* Absent if the row has no id that could be shown. */
static struct text id_of(const struct row *row, char digits[ROW_DIGITS_MAX])
{
    struct text id = row_id(row, digits);
    return id.data && text_is_utf8(id) ? id : (struct text){0};
}

static void report_rows(struct call *call, const struct batch *batch,
                        const struct batch_result *result)
{
    struct op_counters *counters = &call->ops->counters;
    counters->positions += result->accepted;
    pack_natural(pack_key(&call->reply, "accepted"), result->accepted);
    pack_list(pack_key(&call->reply, "rejected"), result->rejected_count);
    for (size_t i = 0; i < result->rejected_count; i++) {
        const struct rejected_row *rejected = &result->rejected[i];
        char digits[ROW_DIGITS_MAX];
        struct text id = id_of(&batch->rows[rejected->index], digits);
        const char *error = row_fault_message(rejected->fault);
        struct pack_open map = pack_open_map(&call->bytes);
        pack_natural(pack_key(&map, "index"), rejected->index);
        if (id.data)
            pack_text(pack_key(&map, "entity"), id);
        pack_string(pack_key(&map, "error"), error);
        pack_close(&map);
        if (i == 0)
            log_warn("world \"%s\": rejected row %u, of entity \"%.*s\": %s", call->world,
                     rejected->index, TEXT_ARGS(id), error);
    }
    for (enum row_fault fault = 0; result->rejected_count && fault < ROW_FAULT_COUNT; fault++)
        counters->rejected_rows[fault] += result->faults[fault];
}

/* A game that sends a few times a second loses nothing if its reply waits for a shared commit. One
 * that sends as soon as it is answered would be slowed. */
static bool sends_at_leisure(struct call *call, double now)
{
    double previous = call->client->batch_at;
    struct world_view world;
    if (!previous && query_world(call->engine, call->world, &world) && world.is_online)
        previous = world.last_batch;
    call->client->batch_at = now;
    return now - previous >= leisure_seconds;
}

/* It is in the call's arena, for the engine may take the step in slices. */
struct batch_step {
    struct batch batch;
    struct batch_result result;
    bool wants_events;
    double began;
};

static bool take_batch(struct call *call)
{
    struct op_context *ops = call->ops;
    struct batch_step *step = call->step = arena_take(call->arena, 1, sizeof *step);
    step->wants_events = value_is_given(value_find(call->request, "after"));
    if ((step->wants_events && !read_event_request(call)) ||
        !positions_read(call->request, call->arena, &step->batch, &call->refusal)) {
        positions_note_refusal(call);
        return false;
    }
    step->batch.sender = access_sender(call->access->token);
    if (step->batch.sender.name.size)
        step->batch.sender.name = arena_copy(call->arena, step->batch.sender.name);
    double now = call_now(call);
    step->began = ops->clock->began;
    note_sender(call, ops->clock->step_ms);
    call->can_wait = sends_at_leisure(call, now);
    recorder_begin_step(ops->recorder, call->world, now, ops->clock->step_ms);
    enum engine_status status =
        engine_step(ops->engine, call->world, &step->batch, now, &step->result);
    if (status == ENGINE_OK) {
        recorder_add_batch(ops->recorder, &step->batch, &step->result);
        return true;
    }
    recorder_cancel_step(ops->recorder);
    request_refuse_status(&call->refusal, call->world, status);
    log_refusal(call);
    return false;
}

/* A batch that left nothing to store need not wait for another world's long commit. Its `seq` must
 * still not be below one that its client has been given. */
static bool can_skip_commit(const struct call *call)
{
    const struct journal *journal = call->ops->journal;
    return journal_is_slow(journal) && journal_has(journal, call->earlier_commit_id) &&
           call_world_is_stored(call);
}

static void finish_batch(struct call *call)
{
    const struct batch_step *step = call->step;
    if (call->has_paused)
        recorder_end_pause(call->ops->recorder, call->world, &step->result);
    call->tells_only_stored = can_skip_commit(call);
    call_reply_status(call, ENGINE_OK);
    report_rows(call, &step->batch, &step->result);
    histogram_add(&call->ops->counters.batch_seconds, clock_seconds() - step->began);
    if (step->wants_events)
        events_reply(call);
}

const struct op op_positions = {
    .name = "positions",
    .run = take_batch,
    .finish = finish_batch,
    .effect = OP_BATCH,
    .right = RIGHT_SEND,
    .keys = OP_KEYS("entities", "time", "full", "run", "after", "journal", "types", "gone",
                    "teleported", "columns", "date", "limit", "since", "until", "relations"),
    .has_world = true,
};
