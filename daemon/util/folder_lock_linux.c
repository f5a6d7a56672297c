#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>
#include <uv.h>

#include "daemon/util/folder_lock.h"
#include "lib/base/memory.h"

struct folder_lock {
    int descriptor;
};

struct folder_lock *folder_lock_take(const char *folder, int *failure)
{
    struct folder_lock lock = {open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    if (lock.descriptor >= 0 && flock(lock.descriptor, LOCK_EX | LOCK_NB) == 0)
        return memory_copy(&lock, sizeof lock);
    *failure = errno == EWOULDBLOCK ? UV_EBUSY : uv_translate_sys_error(errno);
    if (lock.descriptor >= 0)
        close(lock.descriptor);
    return NULL;
}

void folder_lock_release(struct folder_lock *lock)
{
    if (lock)
        close(lock->descriptor);
    free(lock);
}
