#include "daemon/recorder/recorder.h"

#include <stdlib.h>

#include "daemon/recorder/recorder_internal.h"
#include "daemon/util/log.h"

/* With this much unwritten, the recorder has fallen behind, and leaves a gap. */
enum { BACKLOG_BYTES_MAX = 64 << 20 };

static struct text world_recording_key(const void *recording)
{
    return text_of(((const struct world_recording *)recording)->world);
}

bool recorder_is_on(const struct recorder *recorder)
{
    return recorder->queue.days > 0;
}

struct world_recording *recorder_find_world(const struct recorder *recorder, const char *world)
{
    return map_find(&recorder->worlds, text_of(world));
}

struct world_recording *recorder_need_world(struct recorder *recorder, const char *world)
{
    struct world_recording *recording = recorder_find_world(recorder, world);
    if (!recording) {
        recording = world_recording_new(&recorder->queue, world);
        map_add(&recorder->worlds, recording);
        list_insert(&recorder->all_worlds, &recording->in_all);
    }
    return recording;
}

void recorder_remove_world(struct recorder *recorder, struct world_recording *recording)
{
    map_remove(&recorder->worlds, recording);
    list_remove(&recording->in_all);
    list_remove(&recording->in_paused);
    world_recording_free(recording);
}

void recorder_flush(struct recorder *recorder)
{
    recorder->flushed_at = recorder->moment.at;
    write_queue_flush(&recorder->queue, recorder->moment.at);
}

static void leave_gap(struct recorder *recorder, struct world_recording *recording,
                      const char *cause)
{
    if (recording->target.serial) {
        recorder->gaps++;
        log_warn("the recording of world \"%s\" has a gap: %s", recording->world, cause);
    }
    world_recording_close(recording, STATE_AFTER_GAP);
}

static void on_lost(struct write_queue *queue, const struct chunk *chunk)
{
    struct recorder *recorder = CONTAINER_OF(queue, struct recorder, queue);
    struct world_recording *recording = recorder_find_world(recorder, chunk->world);
    if (recording && recording->target.serial == chunk->target.serial)
        leave_gap(recorder, recording,
                  chunk->error == UV_ENOSPC      ? "the disk is nearly full"
                  : chunk->error == UV_ECANCELED ? "`record.megabytes` is too small for its worlds"
                                                 : uv_strerror(chunk->error));
}

bool recorder_keeps_up(struct recorder *recorder, struct world_recording *recording)
{
    if (recorder->queue.sent_bytes + recorder->queue.unsent_bytes < BACKLOG_BYTES_MAX)
        return true;
    leave_gap(recorder, recording, "the disk does not keep up");
    return false;
}

struct recorder *recorder_new(uv_loop_t *loop, const char *data_folder, const struct engine *engine)
{
    struct recorder *recorder = memory_new(1, sizeof *recorder);
    char *root = memory_format("%s/" RECORDINGS_FOLDER, data_folder);
    write_queue_init(&recorder->queue, loop, root);
    free(root);
    recorder->queue.on_lost = on_lost;
    recorder->engine = engine;
    recorder->reader = worker_new(loop);
    recorder->worlds.key_of = world_recording_key;
    list_init(&recorder->all_worlds);
    list_init(&recorder->touched);
    list_init(&recorder->paused);
    return recorder;
}

static void remove_recordings(struct recorder *recorder)
{
    LIST_EACH(link, &recorder->all_worlds)
        recorder_remove_world(recorder, CONTAINER_OF(link, struct world_recording, in_all));
}

void recorder_write_plain(struct world_recording *recording, enum entry_type type,
                          struct moment moment)
{
    world_recording_begin_entry(recording, type, moment);
    world_recording_end_entry(recording, ENTRY_WORK);
}

void recorder_write_last_tick(struct recorder *recorder, struct world_recording *recording)
{
    if (recording->has_own_clock && recording->is_online && recording->ticks != recorder->ticks)
        recorder_write_plain(recording, ENTRY_TICK, recorder->last_tick);
    recording->ticks = recorder->ticks;
}

static void turn_off(struct recorder *recorder, bool is_daemon_stopping)
{
    LIST_EACH(link, &recorder->all_worlds) {
        struct world_recording *recording = CONTAINER_OF(link, struct world_recording, in_all);
        if (!recording->why_state && recording->is_online && recording->ticks != recorder->ticks)
            recorder_write_plain(recording, ENTRY_TICK, recorder->last_tick);
        if (is_daemon_stopping && recording->target.serial)
            recorder_write_plain(recording, ENTRY_STOP, recorder->moment);
    }
    if (recorder_is_on(recorder))
        recorder_flush(recorder);
    remove_recordings(recorder);
    recorder->queue.days = 0;
}

void recorder_stop(struct recorder *recorder)
{
    turn_off(recorder, true);
}

void recorder_configure(struct recorder *recorder, double days, double megabytes)
{
    if (days <= 0)
        turn_off(recorder, false);
    recorder->queue.days = days;
    recorder->queue.megabytes = megabytes;
    recorder->flushed_at = 0;
}

void recorder_free(struct recorder *recorder)
{
    if (!recorder)
        return;
    remove_recordings(recorder);
    map_free(&recorder->worlds);
    write_queue_free(&recorder->queue);
    worker_free(recorder->reader);
    free(recorder);
}

bool recorder_note_pause(struct recorder *recorder, struct world_recording *recording)
{
    bool is_busy = engine_is_busy(recorder->engine, recording->world);
    if (is_busy)
        list_move(&recorder->paused, &recording->in_paused);
    else
        list_remove(&recording->in_paused);
    return is_busy;
}

struct recorder_status recorder_status(const struct recorder *recorder)
{
    return (struct recorder_status){recorder_is_on(recorder), recorder->queue.root, recorder->gaps};
}

bool recorder_is_recording(const struct recorder *recorder, const char *world)
{
    const struct world_recording *recording = recorder_find_world(recorder, world);
    return recording && recording->target.serial;
}

void recorder_forget(struct recorder *recorder, const char *world, const struct id_renaming *names,
                     void (*done)(void *context, int error, bool has_matched), void *context)
{
    struct world_recording *recording = recorder_find_world(recorder, world);
    if (recording)
        world_recording_close(recording, STATE_CHANGED);
    recorder_flush(recorder);
    write_queue_rename(&recorder->queue, world, names, done, context);
}
