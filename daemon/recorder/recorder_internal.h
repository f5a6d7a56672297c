/* What the files behind recorder.h share. */
#ifndef DAEMON_RECORDER_RECORDER_INTERNAL_H
#define DAEMON_RECORDER_RECORDER_INTERNAL_H

#include "daemon/recorder/recorder.h"
#include "daemon/recorder/world_recording.h"

/* What playing an entry is worth in rows, besides those it has. */
enum { ENTRY_WORK = 4, EDIT_WORK = 200, RELOAD_WORK = 50000 };

struct recorder {
    const struct engine *engine;
    struct write_queue queue;
    struct map worlds;
    struct link all_worlds;
    uint64_t gaps, flushed_at;
    struct worker *reader;
    size_t reads;

    /* The step under way, of one world or of all. */
    struct moment moment;
    const char *world;
    bool is_new_world, is_step_of_all;
    struct link paused;
    struct link touched; /* the recordings that had events in a step of all */

    struct moment last_tick;
    uint64_t ticks;
};

bool recorder_is_on(const struct recorder *recorder);
struct world_recording *recorder_find_world(const struct recorder *recorder, const char *world);
/* Adds it if there is none. */
struct world_recording *recorder_need_world(struct recorder *recorder, const char *world);
void recorder_remove_world(struct recorder *recorder, struct world_recording *recording);
void recorder_flush(struct recorder *recorder);

/* If not, the recording is given a gap. */
bool recorder_keeps_up(struct recorder *recorder, struct world_recording *recording);

/* An entry that has only its type and moment. */
void recorder_write_plain(struct world_recording *recording, enum entry_type type,
                          struct moment moment);

/* A tick that gave no event may still have changed a world on its own clock, as by dropping an
 * entity that was in no zone. The last such tick does all that those before it did. */
void recorder_write_last_tick(struct recorder *recorder, struct world_recording *recording);

/* The events of a step that has paused come later, and its entry stands for those too. */
bool recorder_note_pause(struct recorder *recorder, struct world_recording *recording);

#endif
