/* Running the daemon. */
#ifndef DAEMON_APP_SERVE_H
#define DAEMON_APP_SERVE_H

#include "daemon/app/options.h"

/* Serves until it is asked to stop. Returns false, after saying why on standard error, if it could
 * not start or could not store its last state. */
bool server_run(const struct server_options *options);

#endif
