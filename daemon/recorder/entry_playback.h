/* Plays one world's recorded entries through an engine of its own. It has no clock and no I/O. */
#ifndef DAEMON_RECORDER_ENTRY_PLAYBACK_H
#define DAEMON_RECORDER_ENTRY_PLAYBACK_H

#include "lib/recording/segment.h"
#include "proto/refusal.h"

struct player_options {
    const struct kernel *kernel;
    /* NULL to play what happened. Otherwise these stand for every recorded zone file, and the world
     * goes its own way from its first state. They must outlast the player. */
    const struct zone_file *zones;
    /* Either may be NULL. The second takes the events that were recorded as they were. An event's
     * `seq` and `episode` are not the daemon's. */
    void (*on_event)(void *context, const struct event *event, uint64_t at);
    void (*on_recorded_event)(void *context, const struct value *event);
    void *context;
};

/* Fill in `options` and zero the rest. */
struct entry_playback {
    struct player_options options;

    char world[TEXT_NAME_MAX + 1];
    struct engine *engine; /* NULL until the first state */
    /* As JSON: the recorded zone file in force, and any that waits for a state or a reload. */
    struct buffer zones, next_zones;
    uint64_t at; /* of the last entry */
    double now;

    struct zone_file *file, *next_file;
    struct arena arena;
};

/* Returns false, with the cause, if the entry is damaged or the engine refuses it. */
bool entry_playback_apply(struct entry_playback *player, const struct entry *entry,
                          struct refusal *refusal);

/* Leaves it as it was before its first entry. */
void entry_playback_free(struct entry_playback *player);

#endif
