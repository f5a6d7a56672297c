/* Fills a history by playing a recording. */
#ifndef DAEMON_CLI_HISTORY_FROM_RECORDING_H
#define DAEMON_CLI_HISTORY_FROM_RECORDING_H

#include "daemon/cli/command.h"
#include "daemon/cli/history_spans.h"

/* Also sets the history's range and clock, by --since and --until. Says what went wrong. */
enum exit_status history_read_recording(const struct arguments *arguments, struct history *history);

#endif
