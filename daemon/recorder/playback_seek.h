/* Finds a world as it was at one moment of its recording. It blocks. */
#ifndef DAEMON_RECORDER_PLAYBACK_SEEK_H
#define DAEMON_RECORDER_PLAYBACK_SEEK_H

#include "daemon/recorder/entry_playback.h"

enum seek_result { SEEK_FOUND, SEEK_UNRECORDED, SEEK_FAILED };

/* Plays a new player up to and including `at`. `root` is as in segment_files.h, and `is_live` says
 * that the world's newest segment is still being written. SEEK_FAILED comes with a refusal. */
enum seek_result playback_seek(struct entry_playback *player, const char *root, const char *world,
                               uint64_t at, bool is_live, struct refusal *refusal);

#endif
