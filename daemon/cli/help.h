/* Help, made from the commands' descriptions. */
#ifndef DAEMON_CLI_HELP_H
#define DAEMON_CLI_HELP_H

#include "daemon/cli/command.h"

extern const char *const help_group_titles[GROUP_COUNT];

void help_print_overview(const struct command *const *commands, FILE *stream);
void help_print_command(const struct command *command);

#endif
