/* What the commands that reach a daemon share. */
#ifndef DAEMON_CLI_REMOTE_H
#define DAEMON_CLI_REMOTE_H

#include "daemon/cli/command.h"
#include "proto/clients/c/client_connection.h"

/* Rows for a command's table of options. */
// clang-format off
#define REMOTE_TLS_OPTIONS \
    {"tls", NULL, "speak TLS, and verify the daemon by the system's authorities"}, \
    {"ca", "FILE", "speak TLS, and verify the daemon by the certificates in FILE"}
#define REMOTE_OPTIONS \
    {"to", "HOST:PORT", "the daemon (default " CLIENT_CONNECTION_DEFAULT_ADDRESS "); PICKET_TOKEN is the token"}, \
    REMOTE_TLS_OPTIONS
#define REMOTE_WORLD_OPTION {"world", "NAME", "the world; needed unless the daemon has just one"}
#define REMOTE_JSON_OPTION {"json", NULL, "print the daemon's reply as JSON"}
// clang-format on

/* Reads those options and the token. Returns false after a usage error. */
bool remote_options(const struct arguments *arguments, struct client_connection_options *options);

/* Returns false after saying why not. */
bool remote_connect(struct client_connection *client_connection,
                    const struct client_connection_options *options);

/* Connects as the arguments say, runs `talk`, and closes. */
typedef bool remote_talk_fn(const struct arguments *arguments,
                            struct client_connection *client_connection, void *context);
enum exit_status remote_run(const struct arguments *arguments, remote_talk_fn *talk, void *context);

/* Like client_connection_call(), but a refusal is NULL too, and either is reported. */
const struct value *remote_call(struct client_connection *client_connection,
                                const struct pack_open *request);

/* Each says what went wrong, and returns false. */
bool remote_report_refusal(const struct value *reply);
bool remote_report_loss(const struct client_connection *client_connection);

/* Appends the world that --world names, or else the daemon's only one. If it has none, that is
 * `fallback`, unless NULL. Returns false after saying why not. */
bool remote_choose_world(const struct arguments *arguments, struct client_connection *connection,
                         const char *fallback, struct buffer *world);

/* Chooses the world so, and begins a request with it. */
bool remote_begin_in_world(const struct arguments *arguments, struct client_connection *connection,
                           const char *op, struct pack_open *request);

/* Adds a filter for each of --world, --zone, --owner, --entity and --relation that was given. */
void remote_pack_filters(const struct arguments *arguments, struct pack_open *request);

/* A waker that SIGINT, SIGTERM and SIGHUP stop from now on. NULL after saying why not. */
struct waker *remote_catch_interrupts(void);

#endif
