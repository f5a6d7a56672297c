/* Records what is done to all worlds at once: ticks and reloads. */
#include <math.h>

#include "daemon/recorder/recorder_internal.h"

/* What waits is written this often, which is what a kill can lose. */
enum { FLUSH_MS = 3000 };

void recorder_begin_all(struct recorder *recorder, double now, uint64_t at)
{
    recorder->moment = (struct moment){now, at};
    recorder->is_step_of_all = true;
    LIST_EACH(link, &recorder->paused)
        if (!engine_is_busy(recorder->engine,
                            CONTAINER_OF(link, struct world_recording, in_paused)->world))
            list_remove(link);
}

/* Schedules turn on the minute, and that may give no event. */
static void touch_online_recordings(struct recorder *recorder)
{
    LIST_EACH(link, &recorder->all_worlds) {
        struct world_recording *recording = CONTAINER_OF(link, struct world_recording, in_all);
        if (!recording->why_state && recording->is_online &&
            !engine_is_busy(recorder->engine, recording->world))
            list_move(&recorder->touched, &recording->in_touched);
    }
}

static void remove_idle_recordings(struct recorder *recorder)
{
    LIST_EACH(link, &recorder->all_worlds) {
        struct world_recording *recording = CONTAINER_OF(link, struct world_recording, in_all);
        if (!recording->is_online && !world_recording_unsent(recording) &&
            world_recording_is_old(recording, recorder->moment.at))
            recorder_remove_world(recorder, recording);
    }
}

void recorder_end_tick(struct recorder *recorder)
{
    struct moment moment = recorder->moment;
    recorder->is_step_of_all = false;
    if (moment.at / 60000 != recorder->last_tick.at / 60000)
        touch_online_recordings(recorder);
    LIST_EACH(link, &recorder->touched) {
        struct world_recording *recording = CONTAINER_OF(link, struct world_recording, in_touched);
        list_remove(link);
        recorder_write_last_tick(recorder, recording);
        recorder_write_plain(recording, recording->went_offline ? ENTRY_OFFLINE : ENTRY_TICK,
                             moment);
        recording->ticks = recorder->ticks + 1;
        recorder_note_pause(recorder, recording);
        if (recording->went_offline) {
            /* The engine may forget it before it comes back. */
            recording->why_state = STATE_CHANGED;
            recording->is_online = recording->went_offline = false;
        }
    }
    /* The engine does not tick a busy world. */
    LIST_EACH(link, &recorder->paused)
        CONTAINER_OF(link, struct world_recording, in_paused)->ticks = recorder->ticks + 1;
    recorder->last_tick = moment;
    recorder->ticks++;
    /* While it is off there is only pruning to do. */
    if (fabs((double)moment.at - (double)recorder->flushed_at) >=
        (recorder_is_on(recorder) ? FLUSH_MS : 20 * FLUSH_MS)) {
        recorder_flush(recorder);
        remove_idle_recordings(recorder);
    }
}

void recorder_end_reload(struct recorder *recorder)
{
    recorder->is_step_of_all = false;
    LIST_EACH(link, &recorder->all_worlds) {
        struct world_recording *recording = CONTAINER_OF(link, struct world_recording, in_all);
        bool had_events = !list_is_empty(&recording->in_touched);
        list_remove(&recording->in_touched);
        if (recording->why_state)
            continue;
        recorder_write_last_tick(recorder, recording);
        if (world_recording_write_zones(recording, recorder->engine, recorder->moment) ||
            had_events) {
            world_recording_begin_entry(recording, ENTRY_RELOAD, recorder->moment);
            world_recording_end_entry(recording, RELOAD_WORK);
            recorder_note_pause(recorder, recording);
        }
    }
}
