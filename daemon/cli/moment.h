/* Times as people type them. */
#ifndef DAEMON_CLI_MOMENT_H
#define DAEMON_CLI_MOMENT_H

#include "daemon/cli/command.h"

/* Reads an option as Unix milliseconds: "2026-12-24 20:00" in local time or with an offset, with or
 * without seconds; "20:00" today; "90m" ago; or a date alone, which is the day's first instant or,
 * with `day_end`, its last. Leaves `*at_ms` alone if it was not given. False after a usage error.
 */
bool moment_argument(const struct arguments *arguments, const char *name, bool day_end,
                     double *at_ms);

#endif
