/* Keeping a second daemon out of a folder, on Windows. */
#include <glib.h>
#include <uv.h>

#include "daemon/util/folder_lock.h"
#include "lib/base/memory.h"

struct folder_lock {
    uv_file file;
};

/* A folder cannot be locked here, so a file in it is held open without sharing. */
struct folder_lock *folder_lock_take(const char *folder, int *failure)
{
    char *path = g_build_filename(folder, "lock", NULL);
    int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXLOCK;
    uv_fs_t request;
    struct folder_lock lock = {uv_fs_open(NULL, &request, path, flags, 0600, NULL)};
    uv_fs_req_cleanup(&request);
    g_free(path);
    if (lock.file >= 0)
        return memory_copy(&lock, sizeof lock);
    *failure = lock.file;
    return NULL;
}

void folder_lock_release(struct folder_lock *lock)
{
    if (lock)
        uv_fs_close(NULL, &(uv_fs_t){0}, lock->file, NULL);
    free(lock);
}
