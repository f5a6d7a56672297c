/* Records what is done to one world: its batches, edits, refusals and stray events. */
#include "daemon/recorder/recorder_internal.h"
#include "lib/codec/pack.h"
#include "proto/event_encode.h"

/* What waits is written at once when it is this large. */
enum { FLUSH_BYTES = 1 << 20 };

enum { REFUSAL_INTERVAL_MS = 1000 };

static void write_event(struct recorder *recorder, struct world_recording *recording,
                        const struct event *event, uint64_t at)
{
    if (!recording->why_state) {
        recorder_write_last_tick(recorder, recording);
        recording->why_state = STATE_CHANGED;
    }
    if (!recorder_keeps_up(recorder, recording))
        return;
    struct moment moment = {recorder->moment.now, at};
    struct buffer *out = world_recording_begin_entry(recording, ENTRY_EVENT, moment);
    pack_map(out, 1);
    pack_string(out, "event");
    event_pack(out, event, at);
    world_recording_end_entry(recording, ENTRY_WORK);
    if (event->type == EVENT_OFFLINE)
        recording->is_online = false;
}

void recorder_add_event(struct recorder *recorder, const struct event *event, uint64_t at)
{
    if (!recorder_is_on(recorder) || !event->world ||
        (recorder->world && strcmp(recorder->world, event->world) == 0))
        return;
    struct world_recording *recording = recorder_need_world(recorder, event->world);
    if (event->reason == REASON_HANDOVER)
        list_remove(&recording->in_paused);
    if (!list_is_empty(&recording->in_paused))
        return;
    if (!recorder->is_step_of_all || recording->why_state) {
        write_event(recorder, recording, event, at);
        return;
    }
    recording->went_offline |= event->type == EVENT_OFFLINE;
    list_move(&recorder->touched, &recording->in_touched);
}

/* A fleet changes an offline world's epoch and edits without an event. */
static bool has_changed_silently(const struct recorder *recorder,
                                 const struct world_recording *recording)
{
    struct world_view view;
    query_world(recorder->engine, recording->world, &view);
    return view.epoch != recording->epoch || view.edits_version != recording->edits_version;
}

void recorder_begin_step(struct recorder *recorder, const char *world, double now, uint64_t at)
{
    recorder->moment = (struct moment){now, at};
    if (!recorder_is_on(recorder))
        return;
    struct world_recording *recording = recorder_find_world(recorder, world);
    if (!recording || !recording->is_online) {
        /* Nothing is written of a name until the engine has accepted something for it. */
        struct world_view view;
        query_world(recorder->engine, world, &view);
        recorder->is_new_world = !view.is_known;
        if (recorder->is_new_world) {
            recorder->world = world;
            return;
        }
        recording = recorder_need_world(recorder, world);
    }
    /* A busy world can give no state. This step will end its last one first. */
    if (engine_is_busy(recorder->engine, world)) {
        if (!recording->why_state && !list_is_empty(&recording->in_paused))
            recorder->world = world;
        return;
    }
    list_remove(&recording->in_paused);
    if (!recorder_keeps_up(recorder, recording))
        return;
    recorder->world = world;
    if (!recording->why_state)
        recorder_write_last_tick(recorder, recording);
    if (!recording->why_state && !recording->is_online && has_changed_silently(recorder, recording))
        recording->why_state = STATE_CHANGED;
    if (recording->target.serial &&
        (world_recording_is_full(recording) || world_recording_is_old(recording, at)))
        world_recording_close(recording, STATE_CONTINUED);
    if (recording->why_state)
        world_recording_write_state(recording, recorder->engine, false, recorder->moment);
    recording->ticks = recorder->ticks;
}

void recorder_cancel_step(struct recorder *recorder)
{
    recorder->world = NULL;
    recorder->is_new_world = false;
}

/* Ends the step. Returns the recording that its entry goes in; NULL if it is not to be recorded. */
static struct world_recording *end_step(struct recorder *recorder)
{
    struct world_recording *recording =
        recorder->world ? recorder_need_world(recorder, recorder->world) : NULL;
    bool is_new_world = recorder->is_new_world;
    recorder_cancel_step(recorder);
    if (!recording || !is_new_world)
        return recording;
    if (!recorder_keeps_up(recorder, recording))
        return NULL;
    if (!recording->why_state)
        recording->why_state = STATE_CHANGED;
    world_recording_write_state(recording, recorder->engine, true, recorder->moment);
    recording->ticks = recorder->ticks;
    return recording;
}

static void end_entry(struct recorder *recorder, struct world_recording *recording, size_t work)
{
    world_recording_end_entry(recording, work);
    recorder_note_pause(recorder, recording);
    if (recorder->queue.unsent_bytes >= FLUSH_BYTES)
        recorder_flush(recorder);
}

static bool has_passed_limits(const struct batch_result *result)
{
    for (enum row_fault fault = ROW_OVER_ENTITIES; fault < ROW_FAULT_COUNT; fault++)
        if (result->faults[fault])
            return true;
    return false;
}

void recorder_add_batch(struct recorder *recorder, const struct batch *batch,
                        const struct batch_result *result)
{
    struct world_recording *recording = end_step(recorder);
    if (!recording)
        return;
    struct buffer *out = world_recording_begin_entry(recording, ENTRY_POSITIONS, recorder->moment);
    if (engine_is_busy(recorder->engine, recording->world))
        result = NULL;
    batch_delta_write(&recording->writer.batches, batch, result, out);
    recording->is_online = true;
    recording->has_own_clock = !batch->has_time;
    /* Played again, the rows not listed would be within the limits. A state sets that right. */
    if (result && result->rejected_count == BATCH_REJECTED_LISTED && has_passed_limits(result))
        recording->why_state = STATE_CHANGED;
    end_entry(recorder, recording,
              ENTRY_WORK + batch->row_count + batch->gone_count + batch->teleported_count);
}

void recorder_end_pause(struct recorder *recorder, const char *world,
                        const struct batch_result *result)
{
    struct world_recording *recording = recorder_find_world(recorder, world);
    if (!recording || list_is_empty(&recording->in_paused) ||
        recorder_note_pause(recorder, recording))
        return;
    if (result && has_passed_limits(result) && !recording->why_state)
        recording->why_state = STATE_CHANGED;
}

/* Only what the edit means is kept: `expect` has been met, and a client may add anything. */
static bool is_part_of_edit(struct text key)
{
    static const char *const keys[] = {"zone",      "zones",  "owner",     "faction", "relation",
                                       "relations", "mutual", "transient", "run",     "edits"};
    return text_is_one_of(key, keys, COUNT_OF(keys));
}

void recorder_add_edit(struct recorder *recorder, const char *op, const struct value *request,
                       const char *by)
{
    struct world_recording *recording = end_step(recorder);
    if (!recording)
        return;
    struct pack_open map =
        pack_open_map(world_recording_begin_entry(recording, ENTRY_EDIT, recorder->moment));
    pack_string(pack_key(&map, "op"), op);
    if (by)
        pack_string(pack_key(&map, "by"), by);
    for (const struct value *pair = request->items; pair < request->items + 2 * request->count;
         pair += 2) {
        if (is_part_of_edit(value_text(pair))) {
            pack_value(pack_item(&map), &pair[0]);
            pack_value(map.out, &pair[1]);
        }
    }
    pack_close(&map);
    size_t zones = 1 + value_length(value_find(request, "zones"));
    end_entry(recorder, recording, EDIT_WORK * zones + recording->state_work);
}

void recorder_add_refusal(struct recorder *recorder, const char *world, const char *message,
                          double now, uint64_t at)
{
    struct world_recording *recording = recorder_find_world(recorder, world);
    if (!recording || at - recording->refusal_at < REFUSAL_INTERVAL_MS ||
        engine_is_busy(recorder->engine, world))
        return;
    recording->refusal_at = at;
    recorder_begin_step(recorder, world, now, at);
    bool is_recorded = recorder->world && !recorder->is_new_world;
    recorder_cancel_step(recorder);
    if (!is_recorded)
        return;
    struct buffer *out = world_recording_begin_entry(recording, ENTRY_REFUSED, recorder->moment);
    pack_map(out, 1);
    pack_string(out, "message");
    pack_string(out, message);
    end_entry(recorder, recording, ENTRY_WORK);
}
