#include "daemon/cli/remote.h"
#include "daemon/cli/show.h"

static bool reload(const struct arguments *arguments, struct channel *channel, void *context)
{
    (void)context;
    struct pack_open request = channel_begin(channel, "reload");
    const struct value *reply = channel_call(channel, &request);
    if (!reply)
        return remote_report_loss(channel);
    show_lines(stderr, "", value_find(reply, "warnings"));
    if (argument_flag(arguments, "json"))
        show_json(reply);
    else if (reply_is_ok(reply))
        puts("Reloaded.");
    if (reply_is_ok(reply))
        return true;

    const struct value *errors = value_find(value_find(reply, "error"), "errors");
    if (value_length(errors) == 0)
        return remote_report_refusal(reply);
    show_lines(stderr, "", errors);
    command_fail("the reload failed, and the old zones stay in force");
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
