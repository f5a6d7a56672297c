/* What the commands that edit a world share. */
#ifndef DAEMON_CLI_REMOTE_EDIT_H
#define DAEMON_CLI_REMOTE_EDIT_H

#include "daemon/cli/remote.h"

/* Rows for a command's table of options. */
// clang-format off
#define REMOTE_EDIT_OPTIONS \
    REMOTE_WORLD_OPTION, \
    {"transient", NULL, "only until the world's next mission or reset"}, \
    REMOTE_JSON_OPTION, \
    REMOTE_OPTIONS
// clang-format on

/* Ends a request from remote_begin_in_world() and waits for it. Warns if no game has ever reported
 * that world, and prints the reply for --json. Returns NULL after saying why it failed. */
const struct value *remote_edit_call(const struct arguments *arguments,
                                     struct client_connection *connection,
                                     struct pack_open *request);

/* The same, and says that it is done. */
bool remote_edit(const struct arguments *arguments, struct client_connection *connection,
                 struct pack_open *request);

#endif
