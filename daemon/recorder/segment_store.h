/* Writes, prunes and rewrites the segments on disk. Every call blocks, so after
 * segment_store_new() one worker makes them all. Errors are libuv's. */
#ifndef DAEMON_RECORDER_SEGMENT_STORE_H
#define DAEMON_RECORDER_SEGMENT_STORE_H

#include "daemon/recorder/segment_files.h"
#include "lib/recording/value_anonymise.h"

struct segment_store;

/* Touches no file. */
struct segment_store *segment_store_new(const char *root);
void segment_store_free(struct segment_store *store);

/* Which segment some frames belong to. */
struct segment_target {
    struct world_folder folder;
    uint64_t serial;                 /* the caller's number for the segment, from 1 */
    bool is_first;                   /* they begin it, with these: */
    uint64_t start, previous_serial; /* the segment that it continues, or 0 */
};

/* After an error, nothing more is added to that segment, and no other continues it. */
int segment_store_append(struct segment_store *store, const struct segment_target *target,
                         struct text frames);

/* Deletes the oldest segments until none began over `days` before `at` and all fit `megabytes`,
 * and sees whether the disk has room for more. With `days` 0, the last that were given hold, from
 * an earlier start too. */
void segment_store_prune(struct segment_store *store, double days, double megabytes, uint64_t at);

/* Rewrites one segment by segment_rename(), and sets `*has_matched` if it had the id. A segment
 * that has gone is no error. */
int segment_store_rename(struct segment_store *store, const struct world_folder *folder,
                         const struct segment_file *file, const struct id_renaming *names,
                         bool *has_matched);

#endif
