/* Turns a world's segments into the JSON Lines of one stretch of time, on standard output. */
#ifndef DAEMON_CLI_RECORDING_EXPORT_H
#define DAEMON_CLI_RECORDING_EXPORT_H

#include "daemon/recorder/entry_playback.h"

/* Fill in the first group and zero the rest. */
struct recording_export {
    const char *world;
    double since, until;          /* Unix milliseconds, both included; they may be infinite */
    struct entry_playback player; /* give it a kernel; it works out the state at `since` */

    bool has_begun, has_state, has_failed;
    bool is_cut_short;   /* the last segment was */
    bool has_stopped;    /* the daemon had, at the last entry */
    bool has_lost_steps; /* since the last state */
    bool follows_gap;    /* the next line does */
    size_t batches;
    uint64_t last_at;
    struct buffer zones, line;
    struct arena arena;
};

/* Takes the segments in order, from the last that began before `since`. Damage and gaps are told of
 * on standard error, and the rest goes on. */
void recording_export_add(struct recording_export *export, struct text frames, bool continues);

void recording_export_free(struct recording_export *export);

#endif
