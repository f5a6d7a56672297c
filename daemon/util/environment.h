/* Reading the process's environment variables. */
#ifndef DAEMON_UTIL_ENVIRONMENT_H
#define DAEMON_UTIL_ENVIRONMENT_H

#include <stdlib.h>

/* NULL if it is unset or empty: hosting panels pass a field that was left blank as empty. */
static inline const char *environment_get(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

#endif
