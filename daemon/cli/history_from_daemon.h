/* Reads the spans of a range of time from a daemon's journal. */
#ifndef DAEMON_CLI_HISTORY_FROM_DAEMON_H
#define DAEMON_CLI_HISTORY_FROM_DAEMON_H

#include "daemon/cli/history_spans.h"
#include "daemon/cli/remote.h"

/* A remote_talk_fn, whose context is the struct history. It warns of events that are lost. */
bool history_read_daemon(const struct arguments *arguments, struct client_connection *connection,
                         void *history);

#endif
