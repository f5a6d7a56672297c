/* The recording of one world: its open segment, and when a snapshot or a new segment is due. */
#ifndef DAEMON_RECORDER_WORLD_RECORDING_H
#define DAEMON_RECORDER_WORLD_RECORDING_H

#include "daemon/recorder/write_queue.h"
#include "lib/engine/query.h"
#include "lib/recording/segment.h"

struct moment {
    double now;
    uint64_t at;
};

struct world_recording {
    char world[TEXT_NAME_MAX + 1];
    struct write_queue *queue;

    /* The open segment. Its serial is 0 while there is none. */
    struct segment_target target;
    struct segment_writer writer;
    size_t work, bytes; /* what it would take to play, in rows; and its size uncompressed */
    size_t state_work;  /* the entities in its last state */
    bool has_zones;
    uint64_t zones_digest;
    struct chunk *chunk;
    uint64_t chunk_flushes;
    size_t chunk_counted;

    /* Why a state must come before the next step; NULL while the entries tell all. */
    const char *why_state;
    bool is_online, has_own_clock;
    uint64_t epoch, edits_version; /* in the last state */
    uint64_t last_at, refusal_at;

    /* For the recorder. */
    struct link in_all, in_touched;
    struct link in_paused; /* its last entry is of a step that has not ended */
    uint64_t ticks;        /* how many there had been at its last entry */
    bool went_offline;
};

struct world_recording *world_recording_new(struct write_queue *queue, const char *world);
void world_recording_free(struct world_recording *recording);

/* Begins an entry, in a new segment if none is open, and returns the buffer for its map or batch.
 * Then call world_recording_end_entry(), with how many rows it is worth. */
struct buffer *world_recording_begin_entry(struct world_recording *recording, enum entry_type type,
                                           struct moment moment);
void world_recording_end_entry(struct world_recording *recording, size_t work);

/* Writes the world's zone file, unless the segment has it. Returns whether it did. */
bool world_recording_write_zones(struct world_recording *recording, const struct engine *engine,
                                 struct moment moment);

/* Writes the zones and the state. With `is_new`, the state is that of a world never heard of. */
void world_recording_write_state(struct world_recording *recording, const struct engine *engine,
                                 bool is_new, struct moment moment);

/* Whether the open segment has lasted so long, or grown so large, that another should begin. */
bool world_recording_is_old(const struct world_recording *recording, uint64_t at);
bool world_recording_is_full(const struct world_recording *recording);

/* Ends the open segment. The next continues it, unless `why` is STATE_AFTER_GAP. */
void world_recording_close(struct world_recording *recording, const char *why);

/* The chunk that is waiting to be flushed, or NULL. */
const struct chunk *world_recording_unsent(const struct world_recording *recording);

#endif
