/* The actions of `picket token` on the tokens that a daemon issues at run time. */
#ifndef DAEMON_CLI_REMOTE_TOKEN_H
#define DAEMON_CLI_REMOTE_TOKEN_H

#include "daemon/cli/command.h"

/* Whether the first operand is such an action. */
bool remote_token_is_asked(const struct arguments *arguments);

enum exit_status remote_token_run(const struct arguments *arguments);

#endif
