/* `picket serve`: runs the daemon. */
#include "daemon/app/serve.h"
#include "daemon/app/options.h"
#include "daemon/cli/command.h"
#include "daemon/util/start_and_signals.h"

static void stop_when_input_ends(void *unused)
{
    (void)unused;
    char bytes[256];
    uv_buf_t room = uv_buf_init(bytes, sizeof bytes);
    for (int result = 1; result > 0;) {
        uv_fs_t request;
        result = uv_fs_read(NULL, &request, 0, &room, 1, -1, NULL);
        uv_fs_req_cleanup(&request);
    }
    process_ask_to_stop();
}

static enum exit_status run(const struct arguments *arguments)
{
    struct server_options options = {
        .sources.daemon_file = argument_text(arguments, "config"),
        .sources.zone_file = arguments->operand_count ? arguments->operands[0] : NULL,
        .listen = argument_text(arguments, "listen"),
        .http = argument_text(arguments, "http"),
        .data = argument_text(arguments, "data"),
        .is_insecure = argument_flag(arguments, "insecure"),
        .records = argument_flag(arguments, "record"),
        .makes_token = argument_flag(arguments, "make-token"),
        .kernel = command_kernel(),
    };
    struct problems problems = {0};
    bool is_read = options_read_environment(&options, &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    if (!is_read)
        return EXIT_FAILED;
    if (!options.sources.daemon_file && !options.sources.zone_file)
        return command_usage_error(arguments, "give a zone file, or a daemon file with --config");
    uv_thread_t watcher;
    if (argument_flag(arguments, "child") && uv_thread_create(&watcher, stop_when_input_ends, NULL))
        return command_fail("cannot start a thread");
    return options.kernel && server_run(&options) ? EXIT_DONE : EXIT_FAILED;
}

const struct command serve_command = {
    .name = "serve",
    .group = GROUP_RUN,
    .usage = "[ZONES]",
    .summary = "run the daemon",
    .details =
        "ZONES is served to every world name that the daemon file's `worlds` do not match.\n"
        "The daemon reloads on SIGHUP and when one of its files changes, and stops on SIGTERM.\n"
        "Port 0 takes any free port, which the log names.",
    .options =
        (const struct command_option[]){
            {"config", "FILE", "the daemon file"},
            {"listen", "HOST:PORT", "where to serve msgpack over TCP (default 127.0.0.1:7420)"},
            {"http", "HOST:PORT|off", "where to serve HTTP and the map (default 127.0.0.1:7421)"},
            {"data", "DIR", "where the journal is kept (default ~/.local/state/picket)"},
            {"record", NULL, "record positions, for `explain` and `recording`"},
            {"child", NULL,
             "stop when standard input closes, as it does when a parent process ends"},
            {"make-token", NULL,
             "take an admin token from PICKET_TOKEN(_FILE), or make one in DIR"},
            {"insecure", NULL, "listen beyond loopback without tokens"},
            {0},
        },
    .operands_max = 1,
    .run = run,
};
