/* What the system can tell of a program that is writing a file. file_writers_linux.c is one
 * system's. One thread at a time may use a watch. */
#ifndef DAEMON_UTIL_FILE_WRITERS_H
#define DAEMON_UTIL_FILE_WRITERS_H

enum write_state {
    WRITE_UNKNOWN,  /* no writer has been seen: it may be on another machine */
    WRITE_OPEN,     /* a writer has the file open */
    WRITE_CLOSED,   /* a writer has closed it */
    WRITE_REPLACED, /* another file was put in its place by a rename or a link */
};

struct file_writers;
struct watched_writes;

/* Never NULL. Release each after its files. */
struct file_writers *file_writers_new(void);
void file_writers_free(struct file_writers *watch);

/* Begins to follow a path, whether or not it has a file. */
struct watched_writes *file_writers_add(struct file_writers *watch, const char *path);
void file_writers_remove(struct file_writers *watch, struct watched_writes *file);

/* The last thing seen of it since file_writers_reset(). */
enum write_state file_writers_state(struct file_writers *watch, struct watched_writes *file);
void file_writers_reset(struct watched_writes *file);

#endif
