/* From the program's arguments to a command. */
#ifndef DAEMON_CLI_DISPATCH_H
#define DAEMON_CLI_DISPATCH_H

#include "daemon/cli/command.h"

/* Parses the arguments, and runs the command that they name. */
enum exit_status dispatch_main(int argc, char **argv);

#endif
