/* A layer over SQLite's own file access that keeps deleted rows out of a database file.
 *
 * `secure_delete` zeroes a row where it is, but SQLite moves rows about within a page, and leaves
 * their old bytes in its unused middle. This zeroes that part of each page on its way to the file.
 * It also gives the log its wal_buffer.h. */
#ifndef DAEMON_JOURNAL_SCRUB_VFS_H
#define DAEMON_JOURNAL_SCRUB_VFS_H

#define SCRUB_PAGE_BYTES 4096

/* Its name, for sqlite3_open_v2(). */
const char *scrub_vfs(void);

#endif
