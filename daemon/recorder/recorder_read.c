/* Runs reads of recordings on a thread, once what they need has been written. */
#include <stdlib.h>

#include "daemon/recorder/recorder_internal.h"

enum { READS_MAX = 16 };

/* Passes through the writer's queue, and so behind all that it has been given. */
struct queued_read {
    struct job job;
    struct recorder *recorder;
    struct job *read;
};

static void pass_writer(struct job *job)
{
    (void)job;
}

static void run_read(struct job *job)
{
    struct job *read = CONTAINER_OF(job, struct queued_read, job)->read;
    read->run(read);
}

static void on_read(struct job *job)
{
    struct queued_read *queued = CONTAINER_OF(job, struct queued_read, job);
    queued->recorder->reads--;
    queued->read->done(queued->read);
    free(queued);
}

static void on_passed_writer(struct job *job)
{
    *job = (struct job){.run = run_read, .done = on_read};
    worker_submit(CONTAINER_OF(job, struct queued_read, job)->recorder->reader, job);
}

bool recorder_read(struct recorder *recorder, const char *world, uint64_t until, struct job *job)
{
    if (recorder->reads == READS_MAX)
        return false;
    recorder->reads++;
    const struct world_recording *recording = recorder_find_world(recorder, world);
    const struct chunk *unsent = recording ? world_recording_unsent(recording) : NULL;
    if (unsent && unsent->first_at <= until)
        recorder_flush(recorder);
    struct queued_read *queued = memory_new(1, sizeof *queued);
    *queued = (struct queued_read){{.run = pass_writer, .done = on_passed_writer}, recorder, job};
    worker_submit(recorder->queue.worker, &queued->job);
    return true;
}
