/* Every command of the program. */
#ifndef DAEMON_CLI_COMMAND_LIST_H
#define DAEMON_CLI_COMMAND_LIST_H

#include "daemon/cli/command.h"

/* Ends with NULL. */
extern const struct command *const commands[];

#endif
