/* For LD_PRELOAD. Syncs wait while the file $PICKET_TEST_HANG exists, and the process is killed at
 * sync number $PICKET_TEST_KILL_AT. */
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int sync_file(long call, int file)
{
    static _Atomic long count;
    const char *hang = getenv("PICKET_TEST_HANG"), *kill_at = getenv("PICKET_TEST_KILL_AT");
    if (kill_at && ++count == strtol(kill_at, NULL, 10))
        raise(SIGKILL);
    while (hang && access(hang, F_OK) == 0)
        usleep(10000);
    return (int)syscall(call, file);
}

int fsync(int fd)
{
    return sync_file(SYS_fsync, fd);
}

int fdatasync(int fildes)
{
    return sync_file(SYS_fdatasync, fildes);
}
