#include "daemon/recorder/world_recording.h"

#include <math.h>
#include <stdlib.h>

#include "lib/codec/pack.h"
#include "lib/engine/snapshot.h"

/* Reaching a moment means playing its segment up to there, so segments are kept short. A world
 * with many entities gets longer ones, so that its snapshots stay a small part of them. */
enum { SEGMENT_ROWS = 250000, ROWS_FOR_EACH_ENTITY = 20, SEGMENT_MS_MAX = 3600 * 1000 };

/* Segments are deleted whole, so each is at most this fraction of the days and of the megabytes. */
#define SEGMENT_FRACTION 0.125

struct world_recording *world_recording_new(struct write_queue *queue, const char *world)
{
    struct world_recording *recording = memory_new(1, sizeof *recording);
    snprintf(recording->world, sizeof recording->world, "%s", world);
    recording->queue = queue;
    recording->target.folder = world_folder_of(world);
    recording->why_state = STATE_AT_START;
    list_init(&recording->in_touched);
    list_init(&recording->in_paused);
    return recording;
}

void world_recording_free(struct world_recording *recording)
{
    segment_writer_free(&recording->writer);
    free(recording);
}

const struct chunk *world_recording_unsent(const struct world_recording *recording)
{
    return recording->chunk_flushes == recording->queue->flushes ? recording->chunk : NULL;
}

static struct buffer *entries_of(struct world_recording *recording, uint64_t at)
{
    const struct chunk *unsent = world_recording_unsent(recording);
    if (!unsent || unsent->zones || unsent->target.serial != recording->target.serial) {
        /* All that waits goes out together, so the first time that waits stands for it. */
        uint64_t first_at = unsent ? unsent->first_at : at;
        recording->chunk =
            write_queue_add(recording->queue, recording->world, &recording->target, first_at);
        /* The next is likely as large as the last, and growing it step by step costs more. */
        buffer_reserve(&recording->chunk->entries,
                       (size_t)fmin((double)recording->chunk_counted, 16384));
        recording->chunk_flushes = recording->queue->flushes;
        recording->chunk_counted = 0;
        recording->target.is_first = false;
    }
    return &recording->chunk->entries;
}

static void begin_segment(struct world_recording *recording, struct moment moment)
{
    recording->target.serial = ++recording->queue->serials;
    recording->target.is_first = true;
    recording->target.start = moment.at;
    struct buffer *out = entries_of(recording, moment.at);
    segment_write_head(&recording->writer, ENTRY_BEGIN, moment.at, moment.now, out);
    pack_map(out, 2);
    pack_string(out, "format");
    pack_natural(out, SEGMENT_FORMAT);
    pack_string(out, "world");
    pack_string(out, recording->world);
    world_recording_end_entry(recording, 0);
}

struct buffer *world_recording_begin_entry(struct world_recording *recording, enum entry_type type,
                                           struct moment moment)
{
    if (!recording->target.serial)
        begin_segment(recording, moment);
    struct buffer *out = entries_of(recording, moment.at);
    segment_write_head(&recording->writer, type, moment.at, moment.now, out);
    recording->last_at = moment.at;
    return out;
}

void world_recording_end_entry(struct world_recording *recording, size_t work)
{
    size_t bytes = recording->chunk->entries.size - recording->chunk_counted;
    recording->chunk_counted += bytes;
    recording->queue->unsent_bytes += bytes;
    recording->bytes += work ? bytes : 0;
    recording->work += work;
}

bool world_recording_write_zones(struct world_recording *recording, const struct engine *engine,
                                 struct moment moment)
{
    struct world_view view;
    const struct zone_file *file =
        query_world(engine, recording->world, &view) ? view.zones->file : NULL;
    uint64_t digest = file ? file->digest : 0;
    if (recording->has_zones && recording->zones_digest == digest)
        return false;
    if (!recording->target.serial)
        begin_segment(recording, moment);
    entries_of(recording, moment.at);
    write_queue_add_zones(recording->queue, recording->chunk, file);
    recording->has_zones = true;
    recording->zones_digest = digest;
    return true;
}

void world_recording_write_state(struct world_recording *recording, const struct engine *engine,
                                 bool is_new, struct moment moment)
{
    struct world_view view = {0};
    if (!is_new)
        query_world(engine, recording->world, &view);
    world_recording_write_zones(recording, engine, moment);
    struct buffer *out = world_recording_begin_entry(recording, ENTRY_STATE, moment);
    pack_map(out, 2);
    pack_string(out, "why");
    pack_string(out, recording->why_state);
    pack_string(out, "state");
    if (is_new)
        pack_nil(out);
    else
        snapshot_write(engine, recording->world, out);
    /* Only those after a segment's first count toward its size. */
    world_recording_end_entry(recording, recording->work ? view.entity_count + 1 : 0);
    recording->why_state = NULL;
    recording->state_work = view.entity_count;
    recording->is_online = view.is_online;
    recording->has_own_clock = !view.has_game_clock;
    recording->epoch = view.epoch;
    recording->edits_version = view.edits_version;
}

bool world_recording_is_old(const struct world_recording *recording, uint64_t at)
{
    double span_ms = fmin(SEGMENT_MS_MAX, SEGMENT_FRACTION * recording->queue->days * 86400e3);
    return fabs((double)at - (double)recording->target.start) >= span_ms;
}

bool world_recording_is_full(const struct world_recording *recording)
{
    return (recording->work >= SEGMENT_ROWS &&
            recording->work >= ROWS_FOR_EACH_ENTITY * recording->state_work) ||
           (double)recording->bytes >= SEGMENT_FRACTION * recording->queue->megabytes * 1024 * 1024;
}

void world_recording_close(struct world_recording *recording, const char *why)
{
    bool is_gap = strcmp(why, STATE_AFTER_GAP) == 0;
    if (is_gap || recording->target.serial)
        recording->target.previous_serial = is_gap ? 0 : recording->target.serial;
    if (is_gap || !recording->why_state)
        recording->why_state = why;
    recording->target.serial = 0;
    recording->work = recording->bytes = 0;
    recording->has_zones = false;
    segment_writer_free(&recording->writer);
}
