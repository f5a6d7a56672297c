/* The daemon's log, on standard error. Any thread may write to it.
 *
 * Each message is one printable line, whatever text is put in it. Under journald a line begins with
 * its priority, and elsewhere with the time. Each format string may write a burst of lines, then
 * one a second; the next line that it writes says how many were held back. */
#ifndef DAEMON_UTIL_LOG_H
#define DAEMON_UTIL_LOG_H

#include "lib/base/problems.h"

enum log_level { LOG_LEVEL_ERROR, LOG_LEVEL_WARN, LOG_LEVEL_INFO, LOG_LEVEL_DEBUG };

/* The least severe messages to write; LOG_LEVEL_INFO at first. */
void log_set_threshold(enum log_level threshold);

/* `format` must be a literal. */
__attribute__((format(printf, 2, 3))) void log_write(enum log_level level, const char *format, ...);

#define log_error(...) log_write(LOG_LEVEL_ERROR, __VA_ARGS__)
#define log_warn(...) log_write(LOG_LEVEL_WARN, __VA_ARGS__)
#define log_info(...) log_write(LOG_LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LOG_LEVEL_DEBUG, __VA_ARGS__)

void log_problems(const struct problems *problems);

#endif
