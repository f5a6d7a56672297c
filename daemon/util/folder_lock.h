/* Keeping a folder to one process. folder_lock_linux.c is one system's. */
#ifndef DAEMON_UTIL_FOLDER_LOCK_H
#define DAEMON_UTIL_FOLDER_LOCK_H

struct folder_lock;

/* Returns NULL, and sets `*failure` for uv_strerror(), if it cannot be had: to UV_EBUSY if another
 * process has it. The lock ends with the process, however that ends. */
struct folder_lock *folder_lock_take(const char *folder, int *failure);

/* Accepts NULL. */
void folder_lock_release(struct folder_lock *lock);

#endif
