/* Noticing that files have changed, and knowing when they are whole.
 *
 * It polls, which sees saves by rename and swapped links on any file system. A change counts once
 * its writer has closed the file or, where the system cannot tell, once it has stood still for some
 * seconds. Calls block, and one thread at a time may make them. `now` is in seconds. */
#ifndef DAEMON_UTIL_FILE_WATCH_H
#define DAEMON_UTIL_FILE_WATCH_H

#include <stdbool.h>

#define FILE_WATCH_POLL_SECONDS 0.2

enum file_status {
    FILE_UNCHANGED, /* since it was last read */
    FILE_CHANGED,   /* or never read */
    FILE_SETTLING,  /* it has changed, and may not be whole yet */
    FILE_OPEN,      /* its writer has yet to close it */
};

struct file_watch;

struct file_watch *file_watch_new(void);
void file_watch_free(struct file_watch *watch);

/* Whether any of its files is FILE_CHANGED. */
bool file_watch_poll(struct file_watch *watch, double now);

/* Watches the path, if it is new. */
enum file_status file_watch_status(struct file_watch *watch, const char *path, double now);

/* Call it after file_watch_status() and reading the file. Returns false if the file has changed
 * between the two, so that what was read may be torn. */
bool file_watch_note_read(struct file_watch *watch, const char *path);

/* Stops watching the paths whose status has not been asked since the last call. */
void file_watch_drop_unused(struct file_watch *watch);

#endif
