/* Where segments are kept: DATA/recordings/WORLD/START-C.zst. WORLD is a hash of the world's name,
 * START is Unix milliseconds, and C is 1 if the segment goes on from the one before with no gap.
 *
 * These functions block, and any thread may call them. Paths are the caller's to free. */
#ifndef DAEMON_RECORDER_SEGMENT_FILES_H
#define DAEMON_RECORDER_SEGMENT_FILES_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/memory.h"

#define RECORDINGS_FOLDER "recordings"
/* Ends the name of a segment while it is being rewritten. */
#define SEGMENT_DRAFT_SUFFIX ".new"

struct world_folder {
    char name[33];
};

struct world_folder world_folder_of(const char *world);

struct segment_file {
    uint64_t start;
    bool continues;
    uint64_t bytes, written_at;
};

struct segment_list {
    ARRAY(struct segment_file) files; /* oldest first */
};

/* `root` is the folder of all recordings. */
char *segment_path(const char *root, const struct world_folder *folder,
                   const struct segment_file *file);

/* Fills an empty list. Returns 0, also if there is no such folder, or libuv's error. */
int segment_list_read(struct segment_list *list, const char *root,
                      const struct world_folder *folder);

/* The index of the last segment that goes on from `first` with no gap. */
size_t segment_list_last_of_stretch(const struct segment_list *list, size_t first);

/* The last moment that the segment at `index` tells of, as far as the list shows. */
uint64_t segment_list_end(const struct segment_list *list, size_t index);

/* Appends at most `limit` bytes, from `offset` on. Returns 0 or libuv's error. */
int segment_file_read(const char *path, uint64_t offset, size_t limit, struct buffer *out);

#endif
