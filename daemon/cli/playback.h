/* Reads a recording for a command: line by line, or through engines of its own. Faults are reported
 * on standard error with their place in the file, and progress is shown there on a terminal. */
#ifndef DAEMON_CLI_PLAYBACK_H
#define DAEMON_CLI_PLAYBACK_H

#include "daemon/cli/command.h"
#include "daemon/cli/local_replay.h"
#include "lib/base/buffer.h"

/* Fill in the first group and zero the rest. */
struct playback {
    const char *path;           /* "-" is standard input */
    const char *world;          /* takes the place of the recording's names; may be NULL */
    event_map_fn *on_event_map; /* for playback_run(); may be NULL */
    double start;               /* with `has_start`, the Unix seconds of each world's first batch */
    bool has_start;
    bool requires_date;       /* a schedule without a date is an error, not a warning */
    bool tells_opening_state; /* see local_replay.h */
    bool hides_progress, hides_warnings;

    bool progress_shown, has_replaced_date;
    bool lacks_zones; /* it was given none and is no daemon's */
    struct recording *recording;
    struct problems problems;
    struct value request;
    size_t batches;
    double progress_at;
    /* The Unix seconds of the present line: its real time, or its world's last date moved on by
     * `time`. NaN if it has neither. */
    double date;
    double date_age; /* how far that has moved on */
    struct map dates;
    struct arena arena;
};

/* Takes `start` from --start. Returns false after a usage error. */
bool playback_read_start(struct playback *playback, const struct arguments *arguments);

/* A row for a command's table of options. */
// clang-format off
#define PLAYBACK_START_OPTION \
    {"start", "TIME", "when the recording began, for schedules; it replaces any `date`"}
// clang-format on

/* Opens, plays and closes it. `zones` may be NULL for a daemon's recording, which has its own.
 * Returns false if it could not be read to its end or a whole batch was refused; a rejected row is
 * only a warning. */
bool playback_run(struct playback *playback, const struct zone_file *zones,
                  struct playback_hooks hooks);

/* The same under two sets of zones at once: each line is played under one, then the other. */
bool playback_run_both(struct playback *playback, const struct zone_file *const zones[2],
                       const struct playback_hooks hooks[2]);

/* The steps of that, for sending the batches elsewhere. Close it even if opening fails. */
bool playback_open(struct playback *playback, enum up up);
/* The next line, until the next call; NULL at the end or after an error. It is a `positions`
 * request unless the recording is a daemon's. */
const struct value *playback_next(struct playback *playback);
/* Asks for a date if the present line has none for this schedule, which may be NULL. Returns false
 * after an error. `*schedule` becomes NULL after a warning, so that there is one. */
bool playback_check_date(struct playback *playback, const char **schedule);
/* Prints the faults. Returns false if any was an error. */
bool playback_close(struct playback *playback);

/* Reads a zone file and prints its errors and warnings. NULL if it has errors. */
struct zone_file *playback_read_zones(const char *path);

#endif
