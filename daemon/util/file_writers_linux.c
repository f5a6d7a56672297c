/* A read lease is refused while any program has the file open for writing, but only the file's
 * owner may ask for one. For anyone else, inotify tells of writes and closes. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "daemon/util/file_writers.h"
#include "lib/base/list.h"
#include "lib/base/memory.h"

struct file_writers {
    int inotify; /* -1 if the system would give none */
    struct link files;
};

struct watched_writes {
    struct link link;
    char *path;
    char *target; /* where the path leads, or would; NULL if its folder is missing */
    /* The folder's watch sees a file that is made anew, and the file's own sees one that is mounted
     * into a container. */
    int folder_watch, file_watch;
    enum write_state state;
};

struct file_writers *file_writers_new(void)
{
    struct file_writers *watch = memory_new(1, sizeof *watch);
    watch->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    list_init(&watch->files);
    return watch;
}

void file_writers_free(struct file_writers *watch)
{
    if (watch->inotify >= 0)
        close(watch->inotify);
    free(watch);
}

static struct watched_writes *file_at(struct link *link)
{
    return CONTAINER_OF(link, struct watched_writes, link);
}

static char *resolve(const char *path)
{
    char *target = realpath(path, NULL);
    if (target)
        return target;
    const char *slash = strrchr(path, '/');
    char *given = slash ? memory_copy(path, (size_t)(slash - path) + 1) : memory_copy_string(".");
    char *folder = realpath(given, NULL);
    target = folder ? memory_format("%s/%s", folder, slash ? slash + 1 : path) : NULL;
    free(given);
    free(folder);
    return target;
}

/* Paths that lead to the same place share its watch. */
static void release_watch(struct file_writers *watch, int descriptor)
{
    LIST_EACH(link, &watch->files)
        if (file_at(link)->folder_watch == descriptor || file_at(link)->file_watch == descriptor)
            return;
    inotify_rm_watch(watch->inotify, descriptor);
}

static void move_watch(struct file_writers *watch, int *descriptor, const char *path)
{
    int old = *descriptor;
    *descriptor =
        path ? inotify_add_watch(watch->inotify, path, IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO)
             : -1;
    if (old >= 0 && old != *descriptor)
        release_watch(watch, old);
}

static void follow_path(struct file_writers *watch, struct watched_writes *file)
{
    char *target = resolve(file->path);
    if (target && file->target && strcmp(target, file->target) != 0)
        file->state = WRITE_REPLACED;
    free(file->target);
    file->target = target;
    char *folder = target ? memory_copy(target, (size_t)(strrchr(target, '/') - target) + 1) : NULL;
    move_watch(watch, &file->folder_watch, folder);
    move_watch(watch, &file->file_watch, target);
    free(folder);
}

struct watched_writes *file_writers_add(struct file_writers *watch, const char *path)
{
    struct watched_writes *file = memory_new(1, sizeof *file);
    *file = (struct watched_writes){
        .path = memory_copy_string(path), .folder_watch = -1, .file_watch = -1};
    list_insert(&watch->files, &file->link);
    follow_path(watch, file);
    return file;
}

void file_writers_remove(struct file_writers *watch, struct watched_writes *file)
{
    list_remove(&file->link);
    move_watch(watch, &file->folder_watch, NULL);
    move_watch(watch, &file->file_watch, NULL);
    free(file->path);
    free(file->target);
    free(file);
}

static void take_event(struct file_writers *watch, const struct inotify_event *event)
{
    LIST_EACH(link, &watch->files) {
        struct watched_writes *file = file_at(link);
        if (event->mask & IN_Q_OVERFLOW)
            file->state = WRITE_UNKNOWN;
        if (!file->target || event->wd != (event->len ? file->folder_watch : file->file_watch) ||
            (event->len && strcmp(event->name, strrchr(file->target, '/') + 1) != 0))
            continue;
        if (event->mask & IN_MODIFY)
            file->state = WRITE_OPEN;
        else if (event->mask & IN_CLOSE_WRITE)
            file->state = WRITE_CLOSED;
        else if (event->mask & IN_MOVED_TO)
            file->state = WRITE_REPLACED;
    }
}

static void take_events(struct file_writers *watch)
{
    _Alignas(struct inotify_event) char events[8192];
    /* Only what waits now: a busy file in the same folder could keep the queue from emptying. */
    int left = 0;
    ioctl(watch->inotify, FIONREAD, &left);
    for (ssize_t size; left > 0 && (size = read(watch->inotify, events, sizeof events)) > 0;) {
        left -= (int)size;
        for (const char *next = events; next < events + size;) {
            const struct inotify_event *event = (const void *)next;
            take_event(watch, event);
            next += sizeof *event + event->len;
        }
    }
}

/* These refuse leases for reasons of their own. */
static bool is_remote(int descriptor)
{
    struct statfs system;
    return fstatfs(descriptor, &system) != 0 || system.f_type == NFS_SUPER_MAGIC ||
           (uint32_t)system.f_type == CIFS_SUPER_MAGIC ||
           (uint32_t)system.f_type == SMB2_SUPER_MAGIC;
}

static enum write_state ask_for_lease(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return WRITE_UNKNOWN;
    enum write_state state = WRITE_UNKNOWN;
    /* A writer that comes during the lease raises a signal, and this one is ignored by default. */
    if (!is_remote(descriptor) && fcntl(descriptor, F_SETSIG, SIGURG) == 0)
        state = fcntl(descriptor, F_SETLEASE, F_RDLCK) == 0 ? WRITE_CLOSED
                : errno == EAGAIN                           ? WRITE_OPEN
                                                            : WRITE_UNKNOWN;
    close(descriptor);
    return state;
}

enum write_state file_writers_state(struct file_writers *watch, struct watched_writes *file)
{
    take_events(watch);
    follow_path(watch, file);
    enum write_state leased = ask_for_lease(file->path);
    /* A lease knows nothing of writers on the far side of a shared folder. */
    if (leased == WRITE_OPEN || (leased == WRITE_CLOSED && file->state == WRITE_OPEN))
        return leased;
    return file->state;
}

void file_writers_reset(struct watched_writes *file)
{
    file->state = WRITE_UNKNOWN;
}
