/* What the commands that reach a daemon share. */
#ifndef DAEMON_CLI_REMOTE_H
#define DAEMON_CLI_REMOTE_H

#include "daemon/cli/command.h"
#include "proto/clients/c/channel.h"

/* Rows for a command's table of options. */
// clang-format off
#define REMOTE_TLS_OPTIONS \
    {"tls", NULL, "speak TLS, and verify the daemon by the system's authorities"}, \
    {"ca", "FILE", "speak TLS, and verify the daemon by the certificates in FILE"}
#define REMOTE_OPTIONS \
    {"to", "HOST:PORT", "the daemon (default " CHANNEL_DEFAULT_ADDRESS "); PICKET_TOKEN is the token"}, \
    REMOTE_TLS_OPTIONS
// clang-format on

/* Reads those options and PICKET_TOKEN. Returns false after a usage error. */
bool remote_options(const struct arguments *arguments, struct channel_options *options);

/* Returns false after saying why not. */
bool remote_connect(struct channel *channel, const struct channel_options *options);

/* Connects as the arguments say, runs `talk`, and closes. */
typedef bool remote_talk_fn(const struct arguments *arguments, struct channel *channel,
                            void *context);
enum exit_status remote_run(const struct arguments *arguments, remote_talk_fn *talk, void *context);

/* Like channel_call(), but a refusal is NULL too, and either is reported. */
const struct value *remote_call(struct channel *channel, const struct pack_open *request);

/* Each says what went wrong, and returns false. */
bool remote_report_refusal(const struct value *reply);
bool remote_report_loss(const struct channel *channel);

/* Adds a filter for each of --world, --zone, --owner and --entity that was given. */
void remote_pack_filters(const struct arguments *arguments, struct pack_open *request);

/* A waker that SIGINT, SIGTERM and SIGHUP stop from now on. NULL after saying why not. */
struct waker *remote_catch_interrupts(void);

#endif
