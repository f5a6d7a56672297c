/* Plays a recording: batch by batch, or through an engine of its own. Faults are reported on
 * standard error with their place in the file, and progress is shown there on a terminal. */
#ifndef DAEMON_CLI_PLAYBACK_H
#define DAEMON_CLI_PLAYBACK_H

#include "lib/base/buffer.h"
#include "lib/engine/engine.h"

/* Fill in the first group and zero the rest. */
struct playback {
    const char *path;  /* "-" is standard input */
    const char *world; /* takes the place of the recording's names; may be NULL */
    bool hides_progress;

    struct recording *recording;
    struct problems problems;
    struct value request;
    size_t batches;
    double progress_at;
    bool progress_shown;
};

/* Either function may be NULL. What they are given lasts for the call. */
struct playback_hooks {
    /* After the batch's events. Its rows include those that were rejected. */
    void (*on_batch)(void *context, const char *world, const struct batch *batch);
    void (*on_event)(void *context, const struct event *event);
    void *context;
};

/* Opens, plays and closes it. Returns false if it could not be read to its end or a whole batch was
 * refused; a rejected row is only a warning. Batches without `time` are taken as a second apart. */
bool playback_run(struct playback *playback, const struct zone_file *zones,
                  struct playback_hooks hooks);

/* The steps of that, for sending the batches elsewhere. Close it even if opening fails. */
bool playback_open(struct playback *playback, enum up up);
/* The next `positions` request, until the next call; NULL at the end or after an error. */
const struct value *playback_next(struct playback *playback);
void playback_reject_row(struct playback *playback, struct place place, struct text cause);
void playback_reject_more(struct playback *playback, struct place place, size_t count);
void playback_refuse_batch(struct playback *playback, struct place place, struct text cause);
/* Prints the faults. Returns false if any was an error. */
bool playback_close(struct playback *playback);

/* Reads a zone file and prints its errors and warnings. NULL if it has errors. */
struct zone_file *playback_read_zones(const char *path);

#endif
