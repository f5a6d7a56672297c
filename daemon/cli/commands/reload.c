/* `picket reload`: makes the daemon read its files again. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"

static bool reload(const struct arguments *arguments, struct client_connection *client_connection,
                   void *context)
{
    (void)context;
    struct pack_open request = client_connection_begin(client_connection, "reload");
    const struct value *reply = client_connection_call(client_connection, &request);
    if (!reply)
        return remote_report_loss(client_connection);
    print_lines(stderr, "", value_find(reply, "warnings"));
    if (argument_flag(arguments, "json"))
        print_json_line(reply);
    else if (reply_is_ok(reply))
        puts("Reloaded.");
    if (reply_is_ok(reply))
        return true;

    const struct value *errors = value_find(value_find(reply, "error"), "errors");
    if (value_length(errors) == 0)
        return remote_report_refusal(reply);
    print_lines(stderr, "", errors);
    command_fail(
        "the reload failed, and for those files the old zones, tokens and settings stay in force");
    return false;
}

static enum exit_status run(const struct arguments *arguments)
{
    return remote_run(arguments, reload, NULL);
}

const struct command reload_command = {
    .name = "reload",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "make the daemon read its files again, and show their errors",
    .options =
        (const struct command_option[]){
            {"json", NULL, "print the daemon's reply as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
