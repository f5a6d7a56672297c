/* Running as a Windows service. */
#ifndef DAEMON_UTIL_START_AND_SIGNALS_WINDOWS_H
#define DAEMON_UTIL_START_AND_SIGNALS_WINDOWS_H

#include <stdbool.h>

/* Calls `run`, which returns an exit status, under the service manager, whose request to stop goes
 * to process_listen(). Returns false at once if the manager did not start this process. */
bool process_run_as_service(int (*run)(const void *context), const void *context);

#endif
