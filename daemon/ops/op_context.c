#include "daemon/ops/op_context.h"

#include "daemon/util/clock.h"
#include "daemon/util/log.h"

void op_context_init(struct op_context *ops, uv_loop_t *loop)
{
    ops->background_worker = worker_new(loop);
    ops->edit_worker = worker_new(loop);
    ops->read_worker = worker_new(loop);
    slices_init(&ops->slices, loop, ops->engine, ops->clock);
    read_queue_init(&ops->reads, loop, &ops->slices, &ops->world_seqs);
    ops->world_seqs.shared = engine_seq(ops->engine);
    ops->buffers.config = ops->config;
    issued_tokens_init(&ops->issued_tokens, ops->engine);
    client_list_init(&ops->clients);
}

void op_context_stop(struct op_context *ops)
{
    slices_finish_all(&ops->slices);
    ops->is_stopping = true;
}

void op_context_close(struct op_context *ops)
{
    worker_free(ops->background_worker);
    worker_free(ops->edit_worker);
    worker_free(ops->read_worker);
    read_queue_close(&ops->reads);
    slices_close(&ops->slices);
    issued_tokens_close(&ops->issued_tokens);
    client_list_free(&ops->clients);
    refused_worlds_free(&ops->unheard);
}

void op_context_tick(struct op_context *ops)
{
    slices_wake(&ops->slices);
    issued_tokens_expire(&ops->issued_tokens);
    client_list_expire(&ops->clients, clock_unix_ms());
}

void op_context_note_refusal(struct op_context *ops, struct client *client,
                             const struct refusal *refusal)
{
    ops->counters.refusals[refusal->code]++;
    log_debug("refused with %s: %s", code_name(refusal->code), refusal->message);
    if (client && client->record)
        last_refusal_set(&client->record->refusal, refusal, clock_unix_ms());
}
