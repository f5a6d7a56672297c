/* What keeps a web page from driving a daemon that has no tokens. */
#ifndef DAEMON_HTTP_ORIGIN_H
#define DAEMON_HTTP_ORIGIN_H

#include <stdbool.h>

/* Whether a Host header names this machine by something that no DNS server can point elsewhere. */
bool origin_is_loopback_host(const char *host);

/* Whether an Origin header is that of a page served from `host`, which may be NULL. */
bool origin_is_own(const char *origin, const char *host);

#endif
