#include "daemon/ops/recording_job.h"

#include <stdlib.h>

#include "daemon/recorder/recorder.h"
#include "daemon/util/clock.h"

/* A client that asks about the present may have a clock that is a little fast. */
enum { CLOCK_SKEW_MS = 1000 };

static void free_job(struct recording_job *job)
{
    buffer_free(&job->pairs);
    arena_free(&job->arena);
    free(job);
}

static void run(struct job *queued)
{
    struct recording_job *job = CONTAINER_OF(queued, struct recording_job, job);
    job->work(job);
    entry_playback_free(&job->player);
}

static void on_done(struct job *queued)
{
    struct recording_job *job = CONTAINER_OF(queued, struct recording_job, job);
    struct call *call = job->call;
    if (call_end_job(call)) {
        call->refusal = job->refusal;
        if (call->refusal.code == CODE_OK && call_require_room(call, job->pairs.size)) {
            buffer_append_text(&call->bytes, buffer_text(&job->pairs));
            call->reply.count += job->reply.count;
            if (job->finish)
                job->finish(call, job);
        }
        if (!call->is_in_job)
            call_finish(call);
    }
    free_job(job);
}

bool recording_job_start(struct call *call, uint64_t at, void (*work)(struct recording_job *job),
                         void (*finish)(struct call *call, struct recording_job *job))
{
    struct recorder *recorder = call->ops->recorder;
    if (access_has_owner_bounds(call->access))
        return refuse(&call->refusal, CODE_FORBIDDEN,
                      "recordings are closed to a token that is bounded by owners");
    struct recording_job *job = memory_new(1, sizeof *job);
    *job = (struct recording_job){.root = recorder_status(recorder).root,
                                  .filter = call->filter,
                                  .at = at,
                                  .is_live = recorder_is_recording(recorder, call->world),
                                  .is_future = at > clock_unix_ms() + CLOCK_SKEW_MS,
                                  .reply.out = &job->pairs,
                                  .player.options.kernel = call->ops->kernel,
                                  .job = {.run = run, .done = on_done},
                                  .call = call,
                                  .work = work,
                                  .finish = finish};
    job->world = arena_copy(&job->arena, text_of(call->world)).data;
    job->request = value_copy(call->request, &job->arena);
    if (!recorder_read(recorder, call->world, at, &job->job)) {
        free_job(job);
        return refuse(&call->refusal, CODE_BUSY, "too many are reading recordings; try again");
    }
    call_begin_job(call);
    return true;
}

bool recording_job_view(struct recording_job *job, struct world_view *world)
{
    bool is_found = playback_seek(&job->player, job->root, job->world, job->at,
                                  job->is_live && !job->is_future, &job->refusal) == SEEK_FOUND &&
                    query_world(job->player.engine, job->world, world);
    pack_bool(pack_key(&job->reply, "recorded"), is_found);
    pack_natural(pack_key(&job->reply, "at"), job->at);
    job->is_recorded = is_found;
    return is_found;
}

bool recording_read_at(struct call *call, uint64_t *at)
{
    const struct value *given = value_find(call->request, "at");
    double number = 0;
    if (!value_is_given(given))
        return true;
    if (!value_number(given, &number) || !(number >= 0 && number <= 0x1p53))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "at must be Unix time in milliseconds");
    *at = (uint64_t)number;
    return true;
}
