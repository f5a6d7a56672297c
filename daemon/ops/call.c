#include "daemon/ops/op.h"

#include <stdlib.h>

#include "daemon/ops/gate.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "proto/unpack.h"

enum { KEPT_REPLY_ROOM_BYTES = 64 << 10 };

static void on_stored(struct waiter *waiter)
{
    struct call *call = OWNER_OF(waiter, struct call, waiter);
    call->resume(call);
}

struct call *call_new(struct server *server, const struct transport *transport,
                      struct access *access, void *context)
{
    struct call *call = memory_new(1, sizeof *call);
    call->server = server;
    call->engine = server->engine;
    call->opened = clock_seconds();
    call->transport = transport;
    call->access = access;
    call->context = context;
    call->waiter.done = on_stored;
    list_init(&call->waiter.link);
    list_init(&call->reload.link);
    return call;
}

void call_free(struct call *call)
{
    if (!call)
        return;
    call->is_abandoned = true;
    if (call->is_in_job)
        return;
    list_remove(&call->waiter.link);
    list_remove(&call->reload.link);
    filter_free(call->filter);
    buffer_free(&call->reading.page.events);
    buffer_free(&call->bytes);
    free(call);
}

void call_begin_job(struct call *call)
{
    call->is_deferred = call->is_in_job = true;
}

bool call_end_job(struct call *call)
{
    call->is_in_job = false;
    if (!call->is_abandoned)
        return true;
    call_free(call);
    return false;
}

static void wait_for(struct call *call, uint64_t ticket, void (*resume)(struct call *call))
{
    if (store_has(&call->server->store, ticket)) {
        resume(call);
        return;
    }
    call->resume = resume;
    call->waiter.ticket = ticket;
    store_wait(&call->server->store, &call->waiter);
}

void call_when_stored(struct call *call, void (*resume)(struct call *call))
{
    const struct store *store = &call->server->store;
    call->is_deferred = true;
    call->resume = resume;
    if (!store->failure)
        call->ticket = store_ticket(store);
}

static void begin_reply(struct call *call, bool is_ok)
{
    if (call->bytes.capacity > KEPT_REPLY_ROOM_BYTES)
        buffer_free(&call->bytes);
    call->bytes.size = 0;
    call->reply = pack_open_map(&call->bytes);
    pack_bool(pack_key(&call->reply, "ok"), is_ok);
    if (call->has_ref)
        pack_value(pack_key(&call->reply, "ref"), &call->ref);
}

/* Leaves the error's map open. */
static struct pack_open pack_error(struct pack_open *reply, const struct refusal *refusal)
{
    struct pack_open error = pack_open_map(pack_key(reply, "error"));
    pack_string(pack_key(&error, "code"), code_name(refusal->code));
    pack_string(pack_key(&error, "message"), refusal->message);
    return error;
}

void call_pack_refusal(struct buffer *out, const struct refusal *refusal)
{
    struct pack_open reply = pack_open_map(out);
    pack_bool(pack_key(&reply, "ok"), false);
    struct pack_open error = pack_error(&reply, refusal);
    pack_close(&error);
    pack_close(&reply);
}

static void write_refusal(struct call *call)
{
    call->server->tally.refusals[call->refusal.code]++;
    log_debug("refused with %s: %s", code_name(call->refusal.code), call->refusal.message);
    call->is_subscription = false;
    begin_reply(call, false);
    struct pack_open error = pack_error(&call->reply, &call->refusal);
    if (call->refusal.code == CODE_BAD_CONFIG) {
        struct arena arena = {0};
        struct value errors = reloader_lines(&call->server->reloader, true, &arena);
        pack_value(pack_key(&error, "errors"), &errors);
        arena_free(&arena);
    }
    pack_close(&error);
}

static void hand_over(struct call *call)
{
    call->transport->on_reply(call->context);
}

void call_finish(struct call *call)
{
    if (call->refusal.code != CODE_OK)
        write_refusal(call);
    pack_close(&call->reply);
    if (!call->is_subscription) {
        filter_free(call->filter);
        call->filter = NULL;
    }
    wait_for(call, call->transport->holds_replies ? 0 : call->ticket, hand_over);
}

bool call_require_storage(struct call *call)
{
    const char *failure = call->server->store.failure;
    return !failure || refuse(&call->refusal, CODE_STORAGE, "%s", failure);
}

bool call_read_filter(struct call *call)
{
    call->filter = filter_read(call->request, &call->refusal);
    if (call->filter)
        access_bound(call->access, call->filter);
    return call->filter != NULL;
}

bool call_conclude(struct call *call, enum outcome outcome)
{
    static const enum code codes[] = {
        [OUTCOME_UNKNOWN_WORLD] = CODE_UNKNOWN_WORLD,
        [OUTCOME_UNKNOWN_ZONE] = CODE_UNKNOWN_ZONE,
        [OUTCOME_INVALID_ZONE] = CODE_BAD_REQUEST,
        [OUTCOME_TIME_MISSING] = CODE_BAD_REQUEST,
        [OUTCOME_TIME_UNEXPECTED] = CODE_BAD_REQUEST,
        [OUTCOME_STALE_TIME] = CODE_STALE,
        [OUTCOME_STALE_RUN] = CODE_STALE,
        [OUTCOME_TOO_MANY_WORLDS] = CODE_TOO_LARGE,
        [OUTCOME_TOO_MANY_EDITS] = CODE_TOO_LARGE,
    };
    if (outcome != OUTCOME_DONE)
        return refuse(&call->refusal, codes[outcome], "world \"%s\": %s", call->world,
                      outcome_message(outcome));
    pack_natural(pack_key(&call->reply, "seq"), engine_seq(call->server->engine));
    return true;
}

static bool read_world(struct call *call)
{
    call->world = request_name(call->request, "world", call->arena, &call->refusal);
    return call->world && (access_allows_world(call->access, call->world) ||
                           refuse(&call->refusal, CODE_FORBIDDEN,
                                  "this token is not for world \"%s\"", call->world));
}

/* Returns the op if the request may go ahead. */
static const struct op *admit(struct call *call, struct text name)
{
    struct refusal *refusal = &call->refusal;
    const struct op *op = op_find(name);
    if (!value_is(call->request, VALUE_MAP) || !name.data)
        refuse(refusal, CODE_BAD_REQUEST, "a request is a map with an `op`");
    else if (!call->access->rights && (!op || op->run != op_hello))
        refuse(refusal, CODE_UNAUTHORIZED, "this daemon needs a token");
    else if (!op || (op->run == op_subscribe && !call->transport->can_subscribe))
        refuse(refusal, CODE_UNKNOWN_OP, "there is no op \"%.*s\" here",
               name.size < TEXT_NAME_MAX ? (int)name.size : TEXT_NAME_MAX, name.data);
    else if (op->kind == OP_STEP && call->server->is_stopping)
        refuse(refusal, CODE_BUSY, "the daemon is stopping");
    else if (call_require(call, op->right) && (!op->has_world || read_world(call)) &&
             (op->kind < OP_VIEW || call_require_storage(call)))
        return op;
    return NULL;
}

static void reset(struct call *call)
{
    filter_free(call->filter);
    call->filter = NULL;
    call->resume = NULL;
    call->world = NULL;
    call->refusal.code = CODE_OK;
    call->ticket = 0;
    call->has_ref = call->is_deferred = call->is_subscription = call->had_wrong_token = false;
}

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

/* `op` is NULL for a request that has been refused. Returns whether the op went through. */
static bool perform(struct call *call, const struct op *op)
{
    struct gate *gate = call->server->gate;
    bool is_done = false;
    if (op) {
        begin_reply(call, true);
        is_done = op->run(call);
        if (gate && is_done && op->run == op_state)
            gate->describe(gate, call);
        if (op->kind >= OP_VIEW)
            call->ticket = store_ticket(&call->server->store);
    }
    if (!call->is_deferred)
        call_finish(call);
    else if (call->resume)
        wait_for(call, call->ticket, call->resume);
    return is_done;
}

void call_start(struct call *call, struct text op_name, const struct value *request,
                struct arena *arena)
{
    struct gate *gate = call->server->gate;
    reset(call);
    call->request = request;
    call->arena = arena;
    const struct op *op = call->op = read_ref(call) ? admit(call, op_name) : NULL;
    if (!gate || !op || op->kind != OP_STEP || !op->has_world || !gate->stops(gate, call))
        perform(call, op);
}

void call_hold(struct call *call)
{
    pack_value(&call->held, call->request);
    call->server->buffered_bytes += call->held.size;
    call_begin_job(call);
}

/* Admits a held request again, for the daemon and the token may have changed meanwhile. */
static const struct op *readmit(struct call *call, struct text held, struct arena *arena)
{
    struct value *request = arena_take(arena, 1, sizeof *request);
    *request = (struct value){0};
    unpack_value(&held, SIZE_MAX, arena, request);
    call->request = request;
    call->arena = arena;
    return admit(call, text_of(call->op->name));
}

bool call_rehearse(struct call *call, struct engine *engine)
{
    struct arena arena = {0};
    const struct op *op =
        call->is_abandoned ? NULL : readmit(call, buffer_text(&call->held), &arena);
    call->engine = engine;
    begin_reply(call, true);
    bool is_done = op && op->run(call);
    call->engine = call->server->engine;
    arena_free(&arena);
    return is_done;
}

bool call_release(struct call *call)
{
    struct buffer held = call->held;
    struct arena arena = {0};
    bool is_done = false;
    call->held = (struct buffer){0};
    call->server->buffered_bytes -= held.size;
    call->is_deferred = false;
    if (call_end_job(call)) {
        bool is_refused = call->refusal.code != CODE_OK;
        is_done = perform(call, is_refused ? NULL : readmit(call, buffer_text(&held), &arena));
    }
    arena_free(&arena);
    buffer_free(&held);
    return is_done;
}

void call_refuse(struct call *call, const struct refusal *refusal)
{
    reset(call);
    call->refusal = *refusal;
    call_finish(call);
}
