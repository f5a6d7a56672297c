#include "daemon/store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *from_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *folder_choose(const char *given)
{
    const char *service = from_environment("STATE_DIRECTORY");
    const char *state = from_environment("XDG_STATE_HOME");
    const char *home = from_environment("HOME");
    if (given)
        return memory_copy_string(given);
    if (service)
        return memory_copy(service, strcspn(service, ":"));
    if (state)
        return memory_format("%s/picket", state);
    return home ? memory_format("%s/.local/state/picket", home) : NULL;
}

/* Returns the errno of the last step, or 0. */
static int make_with_parents(const char *folder)
{
    char *path = memory_format("%s/", folder);
    int failure = 0;
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        failure = mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    free(path);
    return failure;
}

int folder_lock(const char *folder, struct problems *problems)
{
    problems->file = folder;
    int failure = make_with_parents(folder);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        problems_error(problems, (struct place){0},
                       "another daemon is using this data folder; give this one its own --data");
    else
        problems_error(problems, (struct place){0}, "cannot use this data folder: %s",
                       strerror(failure ? failure : errno));
    if (lock >= 0)
        close(lock);
    return -1;
}
