/* Records what the engine is given, world by world, so that it can be played again.
 *
 * The loop only encodes; a worker compresses and writes. Each step is bracketed by a `begin` call,
 * which may take the world's snapshot, and an `add` or `end` call. An event that comes outside any
 * bracket, as at a restart or a fleet's handover, is recorded as it is, and a snapshot is taken
 * before that world's next step. So whatever else changes a world needs no call here.
 *
 * `now` is the engine's, and `at` is Unix milliseconds; the engine's date must be `at / 1000.0`.
 * While recording is off, these calls cost next to nothing. */
#ifndef DAEMON_RECORDER_RECORDER_H
#define DAEMON_RECORDER_RECORDER_H

#include "daemon/util/worker.h"
#include "lib/engine/engine.h"
#include "lib/recording/value_anonymise.h"

struct recorder;

/* It is off until configured. Make it before the engine's state is restored. */
struct recorder *recorder_new(uv_loop_t *loop, const char *data_folder,
                              const struct engine *engine);

/* `days` 0 turns it off; what was recorded still expires. */
void recorder_configure(struct recorder *recorder, double days, double megabytes);

/* Writes what is waiting, once no more steps will come. The loop runs until that is done. */
void recorder_stop(struct recorder *recorder);

/* After the loop has ended; run it once more afterwards, as for worker_free(). Accepts NULL. */
void recorder_free(struct recorder *recorder);

/* Give it every event. */
void recorder_add_event(struct recorder *recorder, const struct event *event, uint64_t at);

/* Before a batch or an edit. `world` must last until one of the next three calls ends the step. */
void recorder_begin_step(struct recorder *recorder, const char *world, double now, uint64_t at);
void recorder_add_batch(struct recorder *recorder, const struct batch *batch,
                        const struct batch_result *result);
/* Only for the ops of proto/edit_request.h. `by` may be NULL. */
void recorder_add_edit(struct recorder *recorder, const char *op, const struct value *request,
                       const char *by);
void recorder_cancel_step(struct recorder *recorder);

/* A step that pauses is added at once, as soon as the engine's call returns. Call this when it has
 * ended, with its result if it was a batch. */
void recorder_end_pause(struct recorder *recorder, const char *world,
                        const struct batch_result *result);

/* A batch was refused, by the engine or before it. Call it outside a step. */
void recorder_add_refusal(struct recorder *recorder, const char *world, const char *message,
                          double now, uint64_t at);

/* Before engine_tick() or engine_reload(), and after each. Ticks also time the writing. */
void recorder_begin_all(struct recorder *recorder, double now, uint64_t at);
void recorder_end_tick(struct recorder *recorder);
void recorder_end_reload(struct recorder *recorder);

struct recorder_status {
    bool is_on;
    const char *root; /* see segment_files.h; it lasts as long as the recorder */
    uint64_t gaps;    /* how often a world's recording has broken off since the start */
};

struct recorder_status recorder_status(const struct recorder *recorder);

/* Whether everything that has happened in the world of late is being recorded. */
bool recorder_is_recording(const struct recorder *recorder, const char *world);

/* Runs the job on a thread for reading, once the world's entries up to `until` are in their files.
 * Returns false, and does not, if too many are waiting. */
bool recorder_read(struct recorder *recorder, const char *world, uint64_t until, struct job *job);

/* Replaces an entity's id and label by the alias in all that has been recorded of the world, then
 * calls `done`, never at once, with 0 or libuv's error. Drop the entity first. */
void recorder_forget(struct recorder *recorder, const char *world, const struct id_renaming *names,
                     void (*done)(void *context, int error, bool has_matched), void *context);

#endif
