/* What the ops work on, and what they count. The daemon has one, which every call shares. */
#ifndef DAEMON_OPS_OP_CONTEXT_H
#define DAEMON_OPS_OP_CONTEXT_H

#include "daemon/journal/step_clock.h"
#include "daemon/ops/buffer_budget.h"
#include "daemon/ops/client_list.h"
#include "daemon/ops/refused_worlds.h"
#include "daemon/ops/sliced_read.h"

/* Since the daemon started. */
struct op_counters {
    uint64_t positions;
    uint64_t rejected_rows[ROW_FAULT_COUNT];
    uint64_t refusals[CODE_COUNT];
    struct histogram batch_seconds;
};

struct op_context {
    /* Set these before op_context_init(). */
    struct engine *engine;
    struct journal *journal;
    struct step_clock *clock;
    struct live_config *config;
    const struct kernel *kernel;

    /* Each is set by its service. The hook is NULL outside a fleet. */
    struct request_hook *request_hook;
    struct recorder *recorder;
    struct webhook_op_hooks *webhooks;

    struct worker *background_worker; /* draws outlines, and reads the map's images */
    struct worker *edit_worker;       /* prepares the shapes of large edits */
    struct worker *read_worker;       /* reads the zones of large worlds */
    size_t world_job_count;
    _Atomic bool is_stopping; /* so that workers skip the jobs that still wait */
    struct slices slices;
    struct read_queue reads;
    struct problems *reload_problems; /* NULL unless a reload is under way; see sliced_reload.h */
    struct buffer_budget buffers;
    struct outline_quota {
        size_t count, bytes;
    } outlines; /* of the outline jobs under way */
    struct op_counters counters;
    struct issued_tokens issued_tokens;
    struct client_list clients;
    struct refused_worlds unheard;
    struct world_seqs world_seqs; /* give it every event */
};

void op_context_init(struct op_context *ops, uv_loop_t *loop);

/* Call it before the last commit. */
void op_context_stop(struct op_context *ops);

/* Requires an idle loop, which must then be run once more. */
void op_context_close(struct op_context *ops);

/* Call it a few times a second. */
void op_context_tick(struct op_context *ops);

/* Counts and logs a refusal that is being sent. `client` may be NULL. */
void op_context_note_refusal(struct op_context *ops, struct client *client,
                             const struct refusal *refusal);

#endif
