#include "daemon/util/file_watch.h"

#include <stdlib.h>

#include "daemon/util/file_stamp.h"
#include "daemon/util/file_writers.h"
#include "daemon/util/log.h"
#include "lib/base/map.h"

/* How long a changed file must stand still. Some programs write one in several goes. */
static const double settle_seconds[] = {
    [WRITE_UNKNOWN] = 5, [WRITE_CLOSED] = 0.3, [WRITE_REPLACED] = 0.1};
static const double open_warning_seconds = 10;

struct watched_file {
    char *path;
    struct watched_writes *writes;
    struct file_stamp read, seen;
    double seen_since;
    bool is_read, is_used, is_warned_of;
};

struct file_watch {
    struct map files;
    struct file_writers *writes;
};

static struct text path_key(const void *file)
{
    return text_of(((const struct watched_file *)file)->path);
}

struct file_watch *file_watch_new(void)
{
    struct file_watch *watch = memory_new(1, sizeof *watch);
    *watch = (struct file_watch){{.key_of = path_key}, file_writers_new()};
    return watch;
}

static void free_file(struct file_watch *watch, struct watched_file *file)
{
    file_writers_remove(watch->writes, file->writes);
    free(file->path);
    free(file);
}

void file_watch_free(struct file_watch *watch)
{
    size_t iter = 0;
    for (struct watched_file *file; (file = map_next(&watch->files, &iter));)
        free_file(watch, file);
    map_free(&watch->files);
    file_writers_free(watch->writes);
    free(watch);
}

static enum file_status status_of(struct file_watch *watch, struct watched_file *file, double now)
{
    struct file_stamp stamp = file_stamp_of(file->path);
    if (!file_stamp_equal(stamp, file->seen)) {
        file->seen = stamp;
        file->seen_since = now;
    }
    if (file->is_read && file_stamp_equal(stamp, file->read))
        return FILE_UNCHANGED;
    enum write_state state = file_writers_state(watch->writes, file->writes);
    if (!stamp.exists || (state == WRITE_UNKNOWN && file_stamp_is_unwritten(stamp, file->read)))
        state = WRITE_CLOSED;
    if (state != WRITE_OPEN)
        return !file->is_read || now - file->seen_since >= settle_seconds[state] ? FILE_CHANGED
                                                                                 : FILE_SETTLING;
    if (!file->is_warned_of && now - file->seen_since > open_warning_seconds) {
        file->is_warned_of = true;
        log_warn("%s is still open for writing; it will be read once it is closed", file->path);
    }
    return FILE_OPEN;
}

bool file_watch_poll(struct file_watch *watch, double now)
{
    bool has_changed = false;
    size_t iter = 0;
    for (struct watched_file *file; (file = map_next(&watch->files, &iter));)
        has_changed |= status_of(watch, file, now) == FILE_CHANGED;
    return has_changed;
}

enum file_status file_watch_status(struct file_watch *watch, const char *path, double now)
{
    struct watched_file *file = map_find(&watch->files, text_of(path));
    if (!file) {
        file = memory_new(1, sizeof *file);
        file->path = memory_copy_string(path);
        file->writes = file_writers_add(watch->writes, path);
        map_add(&watch->files, file);
    }
    file->is_used = true;
    return status_of(watch, file, now);
}

bool file_watch_note_read(struct file_watch *watch, const char *path)
{
    struct watched_file *file = map_find(&watch->files, text_of(path));
    if (!file_stamp_equal(file_stamp_of(path), file->seen))
        return false;
    file->read = file->seen;
    file->is_read = true;
    file->is_warned_of = false;
    file_writers_reset(file->writes);
    return true;
}

void file_watch_drop_unused(struct file_watch *watch)
{
    struct map used = {.key_of = path_key};
    size_t iter = 0;
    for (struct watched_file *file; (file = map_next(&watch->files, &iter));) {
        if (!file->is_used) {
            free_file(watch, file);
            continue;
        }
        file->is_used = false;
        map_add(&used, file);
    }
    map_free(&watch->files);
    watch->files = used;
}
