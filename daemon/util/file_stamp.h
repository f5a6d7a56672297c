/* What the file system says of a path, for telling whether its file has changed. */
#ifndef DAEMON_UTIL_FILE_STAMP_H
#define DAEMON_UTIL_FILE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

/* All zero where there is no file. */
struct file_stamp {
    bool exists;
    uint64_t device, inode, size;
    int64_t modified_ns, changed_ns; /* its contents; those or anything else */
};

/* Follows symbolic links. It blocks, and any thread may call it. */
struct file_stamp file_stamp_of(const char *path);

static inline bool file_stamp_is_same_file(struct file_stamp a, struct file_stamp b)
{
    return a.exists == b.exists && a.device == b.device && a.inode == b.inode;
}

static inline bool file_stamp_is_unwritten(struct file_stamp a, struct file_stamp b)
{
    return file_stamp_is_same_file(a, b) && a.size == b.size && a.modified_ns == b.modified_ns;
}

static inline bool file_stamp_equal(struct file_stamp a, struct file_stamp b)
{
    return file_stamp_is_unwritten(a, b) && a.changed_ns == b.changed_ns;
}

#endif
