/* For commands that read a daemon's data folder. */
#ifndef DAEMON_CLI_DATA_OPTION_H
#define DAEMON_CLI_DATA_OPTION_H

#include "daemon/cli/command.h"

/* Rows for a command's table of options. */
// clang-format off
#define DATA_OPTIONS \
    {"data", "DIR", "the daemon's data folder"}, \
    {"config", "FILE", "the daemon file, which names that folder"}
// clang-format on

/* Finds the folder as `serve` would. The caller frees it. Says why if it cannot. */
enum exit_status data_option_read(const struct arguments *arguments, char **folder);

#endif
