/* For ops that answer from a world's recording, on the recorder's reading thread. */
#ifndef DAEMON_OPS_RECORDING_JOB_H
#define DAEMON_OPS_RECORDING_JOB_H

#include "daemon/ops/op.h"
#include "daemon/recorder/playback_seek.h"

struct recording_job {
    /* For `work`. */
    const char *root, *world;
    struct value request; /* a copy */
    const struct filter *filter;
    uint64_t at;
    bool is_live;     /* the world was being recorded when the op was asked */
    bool is_future;   /* `at` had not come then */
    bool is_recorded; /* recording_job_view() has found the moment */
    struct pack_open reply;
    struct refusal refusal;
    struct arena arena;
    struct entry_playback player;
    struct value result; /* for `finish`, in the arena */

    struct job job;
    struct call *call;
    void (*work)(struct recording_job *job);
    void (*finish)(struct call *call, struct recording_job *job);
    struct buffer pairs;
};

/* Defers the call, and runs `work` on the thread once all up to `at` is in the files. It adds to
 * the job's reply, or refuses. `finish`, which may be NULL, then runs on the loop, and may begin
 * another job. Returns false if the call is refused, as it is to a token that is bounded by owners.
 */
bool recording_job_start(struct call *call, uint64_t at, void (*work)(struct recording_job *job),
                         void (*finish)(struct call *call, struct recording_job *job));

/* For `work`: the world as it was at `job->at`. Adds `recorded`. Returns false if that moment is
 * not, or with a refusal. */
bool recording_job_view(struct recording_job *job, struct world_view *world);

/* Reads `at`: Unix milliseconds. Leaves it alone if it is not given. */
bool recording_read_at(struct call *call, uint64_t *at);

#endif
