#include "daemon/ops/op.h"

#include <stdlib.h>

#include "daemon/util/clock.h"
#include "lib/engine/edits/named_values.h"
#include "lib/engine/edits/prepare_shapes.h"

enum {
    KEPT_REPLY_ROOM_BYTES = 64 << 10,
    SMALL_REPLY_BYTES = 64 << 10,
    /* About how much more a request takes once it is decoded. */
    KEPT_REQUEST_GROWTH = 4,
};

static void on_stored(struct commit_waiter *waiter)
{
    struct call *call = CONTAINER_OF(waiter, struct call, waiter);
    call->resume(call);
}

struct call *call_new(struct op_context *ops, const struct transport *transport,
                      struct client *client, void *context)
{
    struct call *call = memory_new(1, sizeof *call);
    call->ops = ops;
    call->engine = ops->engine;
    call->opened = clock_seconds();
    call->transport = transport;
    call->client = client;
    call->access = &client->access;
    call->context = context;
    call->waiter.done = on_stored;
    list_init(&call->waiter.link);
    list_init(&call->reload.link);
    return call;
}

static void drop_request(struct call *call)
{
    buffer_free(&call->kept_source);
    arena_free(&call->kept_arena);
    prepared_shapes_free(call->shapes);
    call->shapes = NULL;
    sliced_read_free(call->read);
    call->read = NULL;
    buffer_budget_charge(&call->ops->buffers, &call->charged_bytes, 0);
}

void call_keep_request(struct call *call)
{
    if (call->arena == &call->kept_arena)
        return;
    buffer_free(&call->kept_source);
    arena_free(&call->kept_arena);
    call->kept_arena = *call->arena;
    *call->arena = (struct arena){0};
    call->arena = &call->kept_arena;
    call->request = memcpy(arena_take(call->arena, 1, sizeof *call->request), call->request,
                           sizeof *call->request);
    if (call->source) {
        call->kept_source = *call->source;
        *call->source = (struct buffer){0};
    }
    buffer_budget_charge(&call->ops->buffers, &call->charged_bytes,
                         call->kept_source.capacity * KEPT_REQUEST_GROWTH);
}

void call_free(struct call *call)
{
    if (!call)
        return;
    call->is_abandoned = true;
    call->client = NULL;
    if (call->is_in_job)
        return;
    list_remove(&call->waiter.link);
    list_remove(&call->reload.link);
    filter_free(call->filter);
    drop_request(call);
    free(call->search);
    buffer_free(&call->read_job.page.events);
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

static void wait_for(struct call *call, uint64_t commit_id, void (*resume)(struct call *call))
{
    if (journal_has(call->ops->journal, commit_id)) {
        resume(call);
        return;
    }
    call->resume = resume;
    call->waiter.commit_id = commit_id;
    call->waiter.can_wait = call->can_wait;
    journal_wait(call->ops->journal, &call->waiter);
}

bool call_world_is_stored(const struct call *call)
{
    const struct op_context *ops = call->ops;
    return world_seqs_newest(&ops->world_seqs, call->world) <= ops->journal->stored_seq &&
           journal_has_state_of(ops->journal, call->world);
}

void call_when_stored(struct call *call, void (*resume)(struct call *call))
{
    const struct journal *journal = call->ops->journal;
    call->is_deferred = true;
    call->resume = resume;
    if (!journal->failure && !call->tells_only_stored)
        call->commit_id = journal_commit_id(journal);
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
    op_context_note_refusal(call->ops, call->client, &call->refusal);
    call->is_subscription = false;
    begin_reply(call, false);
    struct pack_open error = pack_error(&call->reply, &call->refusal);
    if (call->refusal.code == CODE_BAD_CONFIG) {
        struct arena arena = {0};
        struct value errors = live_config_problems(call->ops->config, true, &arena);
        pack_value(pack_key(&error, "errors"), &errors);
        arena_free(&arena);
    }
    pack_close(&error);
}

static void deliver(struct call *call)
{
    call->transport->on_reply(call->context);
}

void call_finish(struct call *call)
{
    if (call->refusal.code != CODE_OK)
        write_refusal(call);
    pack_close(&call->reply);
    drop_request(call);
    if (!call->is_subscription) {
        filter_free(call->filter);
        call->filter = NULL;
    }
    wait_for(call, call->transport->holds_replies ? 0 : call->commit_id, deliver);
}

void call_withdraw_reply(struct call *call)
{
    call_finish(call);
}

bool call_require(struct call *call, enum right right)
{
    return access_require(call->access, right, &call->refusal);
}

bool call_require_running(struct call *call)
{
    return !step_clock_is_stopping(call->ops->clock) ||
           refuse(&call->refusal, CODE_BUSY, "the daemon is stopping");
}

bool call_require_storage(struct call *call)
{
    const char *failure = call->ops->journal->failure;
    return !failure || refuse(&call->refusal, CODE_STORAGE, "%s", failure);
}

bool call_read_filter(struct call *call)
{
    filter_free(call->filter);
    call->filter = filter_read(call->request, &call->refusal);
    if (call->filter)
        access_bound(call->access, call->filter);
    return call->filter != NULL;
}

void *call_new_read(struct call *call, const struct sliced_read_type *type, size_t size)
{
    call->read = memory_new(1, size);
    call->read->type = type;
    call->read->filter = call->filter;
    call->filter = NULL;
    return call->read;
}

bool call_reply_status(struct call *call, enum engine_status status)
{
    if (status != ENGINE_OK)
        return request_refuse_status(&call->refusal, call->world, status);
    const struct op_context *ops = call->ops;
    pack_natural(pack_key(&call->reply, "seq"),
                 call->tells_only_stored ? ops->journal->stored_seq : engine_seq(ops->engine));
    return true;
}

struct edit_options call_edit_options(struct call *call)
{
    const struct token_settings *token = call->access->token;
    return (struct edit_options){.now = call_now(call),
                                 .by = token ? arena_copy(call->arena, text_of(token->name)).data
                                             : NULL,
                                 .shapes = call->shapes,
                                 .share_bytes = token ? settings_edit_share(token) : SHARE_ALL};
}

enum engine_status call_store_named_value(struct call *call, const char *kind, const char *name,
                                          const struct value *value)
{
    struct problems problems = {0};
    struct edit_options options = call_edit_options(call);
    options.problems = &problems;
    enum engine_status status =
        named_value_set(call->engine, call->world, kind, name, value, &options);
    problems_free(&problems);
    return status;
}

bool call_reply_edit(struct call *call, enum engine_status status)
{
    struct world_view world;
    if (!call_reply_status(call, status))
        return false;
    if (query_world(call->engine, call->world, &world) && !world.was_online && !world.epoch)
        pack_bool(pack_key(&call->reply, "unheard"), true);
    return true;
}

bool call_view_world(struct call *call, struct world_view *world)
{
    return query_world(call->engine, call->world, world) ||
           call_reply_status(call, ENGINE_UNKNOWN_WORLD);
}

bool call_require_room(struct call *call, size_t bytes)
{
    if (bytes > OP_REPLY_BYTES_MAX)
        return refuse(&call->refusal, CODE_TOO_LARGE,
                      "the reply would be over %d MiB; ask for less with the filters",
                      OP_REPLY_BYTES_MAX >> 20);
    return bytes <= SMALL_REPLY_BYTES || !buffer_budget_is_full(&call->ops->buffers) ||
           buffer_budget_refuse(&call->refusal);
}

void call_reset(struct call *call)
{
    filter_free(call->filter);
    call->filter = NULL;
    call->op = NULL;
    call->resume = NULL;
    call->world = NULL;
    call->refusal.code = CODE_OK;
    if (call->commit_id > call->earlier_commit_id)
        call->earlier_commit_id = call->commit_id;
    call->commit_id = 0;
    call->tells_only_stored = call->can_wait = call->has_ref = call->has_random = false;
    call->has_paused = call->has_measured = call->is_prepared = call->has_had_turn = false;
    call->is_deferred = call->is_subscription = false;
}

bool call_run(struct call *call)
{
    const struct op *op = call->op;
    begin_reply(call, true);
    call->has_owner_bounds = access_has_owner_bounds(call->access);
    bool is_done = (!op->has_filters || call_read_filter(call)) && op->run(call);
    if (is_done && op->effect == OP_READ && !call->is_deferred)
        is_done = call_require_room(call, call->bytes.size);
    return is_done;
}

void call_conclude(struct call *call, bool has_run)
{
    if (has_run && call->op->effect >= OP_READ && !call->tells_only_stored)
        call->commit_id = journal_commit_id(call->ops->journal);
    if (!call->is_deferred)
        call_finish(call);
    else if (call->resume)
        wait_for(call, call->commit_id, call->resume);
}
