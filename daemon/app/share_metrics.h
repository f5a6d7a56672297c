/* The metrics of how much of its shares each of the daemon file's tokens is using. */
#ifndef DAEMON_APP_SHARE_METRICS_H
#define DAEMON_APP_SHARE_METRICS_H

#include "daemon/app/metrics_text.h"
#include "daemon/net/net_context.h"

void share_metrics_write(struct metrics_text *out, const struct net *net);

#endif
