/* The data folder. */
#ifndef DAEMON_JOURNAL_DATA_DIR_H
#define DAEMON_JOURNAL_DATA_DIR_H

#include "daemon/util/folder_lock.h"
#include "lib/base/problems.h"

/* A copy of `given`, or for NULL the folder that the environment implies. Release with free(). */
char *data_dir_choose(const char *given);

/* Makes the folder, for its owner alone, if it is not there. Returns false with an error. */
bool data_dir_make(const char *folder, struct problems *problems);

/* Makes it, and locks it against other daemons. NULL, with an error, on failure. */
struct folder_lock *data_dir_lock(const char *folder, struct problems *problems);

#endif
