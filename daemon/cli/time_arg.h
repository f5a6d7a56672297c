/* Times as people type them:
 *
 *   "2026-12-24 20:00"    local, or with an offset; with or without seconds
 *   "yesterday 20:00"     or today
 *   2026-12-24            a whole day, as are `yesterday` and `today` alone
 *   20:00                 the last time that the clock read so
 *   90m, now              that long ago
 *
 * Each function leaves a result alone if its option was not given, and returns false after a usage
 * error. */
#ifndef DAEMON_CLI_TIME_ARG_H
#define DAEMON_CLI_TIME_ARG_H

#include "daemon/cli/command.h"

/* Unix milliseconds. A whole day is its first instant or, with `day_end`, its last. */
bool time_arg_read(const struct arguments *arguments, const char *name, bool day_end,
                   double *at_ms);

/* Reads --since and --until, which must be in order. A time of day alone for --until is the first
 * such after a --since that names a time of day or a day, and is otherwise today's. */
bool time_arg_range(const struct arguments *arguments, double *since_ms, double *until_ms);

/* The same for a recording that runs from `first_ms` to `last_ms`. A time of day alone is the last
 * such in the recording or, if there is none, the nearest. */
bool time_arg_range_within(const struct arguments *arguments, double first_ms, double last_ms,
                           double *since_ms, double *until_ms);

/* How a time in a recording can be read. */
enum time_form {
    TIME_FORM_NONE,     /* it is not given, or is no time */
    TIME_FORM_GAME,     /* 90, 5m, 75:00, or 1:02:30 as the game's clock is printed */
    TIME_FORM_EITHER,   /* 20:00 or 01:02:30 */
    TIME_FORM_CALENDAR, /* it has a day or an offset */
};

enum time_form time_arg_form(const struct arguments *arguments, const char *name);

/* A length of time, or a time on a game's clock: 90, 90s, 1.5m, 2h, 7d, 1:30 or 1:02:30. */
bool time_arg_duration(const struct arguments *arguments, const char *name, double *ms);

#endif
