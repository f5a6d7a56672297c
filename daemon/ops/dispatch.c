#include "daemon/ops/dispatch.h"

#include "daemon/ops/op_table.h"
#include "daemon/ops/positions.h"
#include "daemon/ops/request_hook.h"
#include "daemon/ops/sliced_reload.h"
#include "lib/codec/unpack.h"
#include "proto/rows_decode.h"

static bool read_ref(struct call *call)
{
    const struct value *ref = value_find(call->request, "ref");
    uint64_t natural = 0;
    if (value_natural(ref, &natural))
        call->ref = value_of_natural(natural);
    else if (value_is(ref, VALUE_NEGATIVE) || value_is(ref, VALUE_REAL))
        call->ref = *ref;
    else
        return !value_is_given(ref) ||
               refuse(&call->refusal, CODE_BAD_REQUEST, "ref must be an integer");
    return call->has_ref = true;
}

static bool find_op(struct call *call, struct text name)
{
    if (!value_is(call->request, VALUE_MAP) || !name.data)
        return refuse(&call->refusal, CODE_BAD_REQUEST, "a request is a map with an `op`");
    call->op = op_table_find(name);
    if (call->op && (!call->op->is_subscription || call->transport->can_subscribe))
        return true;
    return call_require(call, 0) &&
           refuse(&call->refusal, CODE_UNKNOWN_OP, "there is no op \"%.*s\" here",
                  name.size < TEXT_NAME_MAX ? (int)name.size : TEXT_NAME_MAX, name.data);
}

static bool read_keys(struct call *call)
{
    const struct op *op = call->op;
    struct request_keys keys = {op->keys, op->has_world, op->has_filters};
    const struct value *request =
        request_keys_read(call->request, keys, call->arena, &call->refusal);
    call->request = request ? request : call->request;
    return request != NULL;
}

/* Whether the request may go ahead. The world is read even for one that may not, so that the
 * refusal can be shown beside it. */
static bool admit(struct call *call)
{
    const struct op *op = call->op;
    struct refusal bad_world;
    if (op->has_world)
        call->world = request_name(call->request, "world", call->arena, &bad_world);
    if (!call_require(call, op->right) || !read_keys(call))
        return false;
    if (op->has_world && !call->world) {
        call->refusal = bad_world;
        return false;
    }
    if (op->effect >= OP_BATCH && !call_require_running(call))
        return false;
    if (op->has_world && !access_require_world(call->access, call->world, &call->refusal))
        return false;
    if (op->has_world)
        sliced_reload_catch_up(call->ops, call->world);
    return op->effect < OP_READ || call_require_storage(call);
}

static struct call *call_of(struct slice_waiter *waiter)
{
    return CONTAINER_OF(waiter, struct call, slice);
}

static void on_step_over(struct slice_waiter *waiter)
{
    struct call *call = call_of(waiter);
    call->is_deferred = false;
    call->has_paused = true;
    call->op->finish(call);
    if (call_end_job(call))
        call_conclude(call, true);
}

/* Returns whether the op went through. */
static bool perform(struct call *call, bool is_admitted)
{
    if (!is_admitted && call->op && call->op->effect == OP_BATCH)
        positions_note_refusal(call);
    bool is_done = is_admitted && call_run(call);
    if (is_done && call->op->finish && engine_is_busy(call->engine, call->world)) {
        call_keep_request(call);
        call_begin_job(call);
        call->slice = (struct slice_waiter){.world = call->world, .done = on_step_over};
        slices_await_end(&call->ops->slices, &call->slice);
        return true;
    }
    if (is_done && call->op->finish)
        call->op->finish(call);
    call_conclude(call, is_admitted);
    return is_done;
}

static bool is_stopped_by_hook(struct call *call)
{
    struct request_hook *hook = call->ops->request_hook;
    enum op_effect effect = call->op->effect;
    return hook && (effect == OP_BATCH || effect == OP_EDIT || effect == OP_RESET) &&
           hook->stops(hook, call);
}

static bool advance(struct call *call, bool is_admitted);
static bool unpark(struct call *call, bool (*go_on)(struct call *call, bool is_admitted));

static void on_prepared(struct call *call)
{
    call->resume = NULL;
    call->is_deferred = false;
    if (call_end_job(call))
        advance(call, admit(call));
}

static void on_turn(struct slice_waiter *waiter)
{
    call_of(waiter)->has_had_turn = true;
    unpark(call_of(waiter), advance);
}

static void on_read(void *context)
{
    struct call *call = context;
    if (sliced_read_is_outdated(call->read)) {
        sliced_read_free(call->read);
        call->read = NULL;
    }
    unpark(call, advance);
}

static void on_journal_caught_up(struct call *call)
{
    call->resume = NULL;
    call->waiter.hears_of_failure = call->has_had_turn = false;
    unpark(call, advance);
}

/* One small request can make a million events, so none is taken while much waits to be written. A
 * batch of a world that has no part in that is let in for longer. */
static bool waits_for_journal(struct call *call)
{
    struct journal *journal = call->ops->journal;
    if (call->op->effect < OP_BATCH || !journal_is_backed_up(journal))
        return false;
    if (call->op->effect == OP_BATCH && !journal_is_full(journal) && call_world_is_stored(call))
        return false;
    call_park(call);
    call->resume = on_journal_caught_up;
    call->waiter.commit_id = journal_commit_id(journal);
    call->waiter.can_wait = false;
    call->waiter.hears_of_failure = true;
    journal_wait(journal, &call->waiter);
    return true;
}

/* An edit closes zones, and the distances that their exits need may take long to measure. */
static bool has_to_wait_for_world(struct call *call)
{
    const struct op *op = call->op;
    struct slices *slices = &call->ops->slices;
    if (!op->has_world)
        return false;
    if (sliced_reload_is_due(call->ops, call->world))
        return true;
    if (op->effect < OP_BATCH)
        return false;
    if (call->has_had_turn ? engine_is_busy(call->engine, call->world)
                           : slices_must_wait(slices, call->world))
        return true;
    if (!op->finish || op->effect == OP_BATCH || call->has_measured)
        return false;
    call->has_measured = true;
    call_now(call);
    engine_prepare(call->engine, call->world);
    return engine_is_busy(call->engine, call->world);
}

/* Takes the request as far as it can go now. Returns whether it has gone through. */
static bool advance(struct call *call, bool is_admitted)
{
    if (is_admitted && call->op->prepare && !call->is_prepared) {
        call->is_prepared = true;
        if (call->op->prepare(call)) {
            call->resume = on_prepared;
            return false;
        }
    }
    if (is_admitted && call->op->begin_read && !call->read) {
        is_admitted = call_read_filter(call) && call->op->begin_read(call);
        if (call->read && !read_queue_try(&call->ops->reads, call->read)) {
            call_park(call);
            read_queue_add(call->read, &call->is_abandoned, on_read, call);
            return false;
        }
    }
    if (is_admitted && waits_for_journal(call))
        return false;
    if (is_admitted && has_to_wait_for_world(call)) {
        snprintf(call->world_copy, sizeof call->world_copy, "%s", call->world);
        call->slice = (struct slice_waiter){.world = call->world_copy, .done = on_turn};
        call_park(call);
        slices_await_turn(&call->ops->slices, &call->slice);
        return false;
    }
    return !(is_admitted && is_stopped_by_hook(call)) && perform(call, is_admitted);
}

void dispatch_request(struct call *call, struct text op_name, const struct value *request,
                      struct arena *arena, struct buffer *source)
{
    call_reset(call);
    call->request = request;
    call->arena = arena;
    call->source = source;
    advance(call, read_ref(call) && find_op(call, op_name) && admit(call));
}

void dispatch_refusal(struct call *call, const struct value *request, const struct refusal *refusal)
{
    call_reset(call);
    call->request = request;
    read_ref(call);
    call->refusal = *refusal;
    call_finish(call);
}

void call_park(struct call *call)
{
    pack_value(&call->parked, call->request);
    buffer_budget_charge(&call->ops->buffers, &call->charged_bytes, call->parked.size);
    call_begin_job(call);
}

/* Admits a parked request again, for the daemon and the token may have changed meanwhile. */
static bool readmit(struct call *call, struct text parked, struct arena *arena)
{
    struct value *request = arena_take(arena, 1, sizeof *request);
    *request = (struct value){0};
    if (call->op->effect == OP_BATCH)
        rows_unpack_positions(parked, arena, request);
    else
        unpack_value(&parked, SIZE_MAX, arena, request);
    call->request = request;
    call->arena = arena;
    return admit(call);
}

bool call_dry_run(struct call *call, struct engine *engine)
{
    struct arena arena = {0};
    call->engine = engine;
    bool is_done =
        !call->is_abandoned && readmit(call, buffer_text(&call->parked), &arena) && call_run(call);
    call->engine = call->ops->engine;
    arena_free(&arena);
    return is_done;
}

/* Returns what `go_on` does, or false if the client has gone. */
static bool unpark(struct call *call, bool (*go_on)(struct call *call, bool is_admitted))
{
    struct buffer parked = call->parked;
    struct arena arena = {0};
    bool is_done = false;
    call->parked = (struct buffer){0};
    buffer_budget_charge(&call->ops->buffers, &call->charged_bytes, 0);
    call->is_deferred = false;
    if (call_end_job(call)) {
        struct refusal earlier = call->refusal;
        bool is_admitted = readmit(call, buffer_text(&parked), &arena);
        if (earlier.code != CODE_OK)
            call->refusal = earlier;
        call->source = &parked;
        is_done = go_on(call, is_admitted && earlier.code == CODE_OK);
    }
    arena_free(&arena);
    buffer_free(&parked);
    return is_done;
}

bool call_release(struct call *call)
{
    return unpark(call, perform);
}
