/* The data folder. */
#ifndef DAEMON_STORE_FOLDER_H
#define DAEMON_STORE_FOLDER_H

#include "lib/base/problems.h"

/* A copy of `given`, or for NULL the folder that the environment implies; NULL if it implies none.
 * Release with free(). */
char *folder_choose(const char *given);

/* Makes the folder, for its owner alone, and locks it. Returns the descriptor that holds the lock,
 * or -1 with an error. */
int folder_lock(const char *folder, struct problems *problems);

#endif
