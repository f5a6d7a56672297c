/* Puts the lines of a recording through an engine in this process. */
#ifndef DAEMON_CLI_LOCAL_REPLAY_H
#define DAEMON_CLI_LOCAL_REPLAY_H

#include "lib/engine/engine.h"

/* Any function may be NULL. What they are given lasts for the call. */
struct playback_hooks {
    /* After the batch's events. Its rows include those that were rejected. */
    void (*on_batch)(void *context, const char *world, const struct batch *batch);
    void (*on_event)(void *context, const struct event *event);
    void *context;
};

/* Takes each event as the map that a daemon would send. A daemon's recording has a few, such as
 * those of a restart, that come only in this form. */
typedef void event_map_fn(void *context, const struct value *event);

struct local_replay_options {
    const struct kernel *kernel;
    const struct zone_file *zones; /* NULL for those in a daemon's recording */
    struct playback_hooks hooks;
    event_map_fn *on_event_map; /* may be NULL; it is given `hooks.context` */
    struct problems *problems;
    /* `on_event_map` is also told what a daemon's recording has no events for, by maps with
     * `world`, `time`, `at` and one of these types:
     *   `gap`      nothing is recorded from here on; `reason` is `stopped` or `unrecorded`
     *   `state`    `ongoing` lists all that is under way, at the start or after a gap; see
     *              ongoing_events.h
     *   `gap_end`  `at` is when the recording went on, and `time` that of its next batch */
    bool tells_opening_state;
    bool hides_gaps; /* another replay of the same lines warns of them */
};

struct local_replay *local_replay_new(const struct local_replay_options *options);

/* Plays a `positions` request. Those without `time` are taken as a second apart. */
void local_replay_batch(struct local_replay *replay, const struct value *request);

/* Plays a line of a daemon's recording. Returns false if no later line can be played. */
bool local_replay_entry(struct local_replay *replay, const struct value *line);

/* Call it after the last line. */
void local_replay_end(struct local_replay *replay);

/* At the end, warns of what in the recording does not fit the zones: see replay_hints.h. */
void local_replay_warn_of_slips(struct local_replay *replay);

void local_replay_free(struct local_replay *replay);

/* How faults are worded, wherever the batch was played. */
void replay_warn_of_row(struct problems *problems, struct place place, struct text cause);
void replay_warn_of_more_rows(struct problems *problems, struct place place, size_t count);
void replay_refuse_batch(struct problems *problems, struct place place, struct text cause);

#endif
