#include "daemon/cli/command.h"
#include "daemon/core/server.h"

static enum exit_status run(const struct arguments *arguments)
{
    struct server_options options = {
        .sources.daemon_file = argument_text(arguments, "config"),
        .sources.zone_file = arguments->operand_count ? arguments->operands[0] : NULL,
        .listen = argument_text(arguments, "listen"),
        .http = argument_text(arguments, "http"),
        .data = argument_text(arguments, "data"),
        .is_insecure = argument_flag(arguments, "insecure"),
        .kernel = command_kernel(),
    };
    if (!options.sources.daemon_file && !options.sources.zone_file)
        return command_usage_error(arguments, "give a zone file, or a daemon file with --config");
    return options.kernel && server_run(&options) ? EXIT_DONE : EXIT_FAILED;
}

const struct command serve_command = {
    .name = "serve",
    .group = GROUP_RUN,
    .usage = "[ZONES]",
    .summary = "run the daemon",
    .details = "ZONES is served to every world name that the daemon file's `worlds` do not match.\n"
               "The daemon reloads on SIGHUP and when a zone file changes, and stops on SIGTERM.\n"
               "Port 0 takes any free port, which the log names.",
    .options =
        (const struct command_option[]){
            {"config", "FILE", "the daemon file"},
            {"listen", "HOST:PORT", "where to serve msgpack over TCP (default 127.0.0.1:7420)"},
            {"http", "HOST:PORT|off", "where to serve HTTP and the map (default 127.0.0.1:7421)"},
            {"data", "DIR", "where the journal is kept (default ~/.local/state/picket)"},
            {"insecure", NULL, "listen beyond loopback without tokens"},
            {0},
        },
    .operands_max = 1,
    .run = run,
};
