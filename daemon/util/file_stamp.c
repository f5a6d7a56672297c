#include "daemon/util/file_stamp.h"

#include <uv.h>

static int64_t nanoseconds(uv_timespec_t time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

struct file_stamp file_stamp_of(const char *path)
{
    uv_fs_t request;
    struct file_stamp stamp = {.exists = uv_fs_stat(NULL, &request, path, NULL) == 0};
    if (stamp.exists) {
        const uv_stat_t *status = &request.statbuf;
        stamp.device = status->st_dev;
        stamp.inode = status->st_ino;
        stamp.size = status->st_size;
        stamp.modified_ns = nanoseconds(status->st_mtim);
        stamp.changed_ns = nanoseconds(status->st_ctim);
    }
    uv_fs_req_cleanup(&request);
    return stamp;
}
