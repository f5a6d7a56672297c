/* `picket forget`: takes a person's id and label out of what the daemon has stored. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"

/* The daemon is silent while it rewrites the journal and the recordings. */
enum { FORGET_SECONDS_MAX = 3600 };

static bool forget(const struct arguments *arguments, struct client_connection *connection,
                   void *context)
{
    const char *id = context;
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "forget", &request))
        return false;
    pack_string(pack_key(&request, "entity"), id);
    connection->silence_seconds = FORGET_SECONDS_MAX;
    const struct value *reply = remote_call(connection, &request);
    if (!reply)
        return false;
    if (argument_flag(arguments, "json"))
        print_json_line(reply);
    if (reply_is_false(reply, "found")) {
        command_fail("nothing is stored of the id \"%s\" in that world, so nothing was forgotten. "
                     "It takes an id, not a label, and letter case counts: `picket history` shows "
                     "ids",
                     id);
        return false;
    }
    if (argument_flag(arguments, "json"))
        return true;
    const struct value *remaining = value_find(reply, "remaining");
    const struct value *webhooks = value_find(reply, "webhooks");
    print_line(stdout, "%s the id %s was stored, it and its label are now %.*s.",
               value_length(remaining) ? "Except as below, wherever" : "Wherever", id,
               TEXT_ARGS(reply_text(reply, "alias")));
    if (value_length(webhooks) > 0)
        puts("These webhooks had it in `entities`, and will not tell of it if it comes back:");
    print_lines(stdout, "  ", webhooks);
    if (value_length(remaining) > 0)
        puts("These still name it. Change them, then forget it again:");
    print_lines(stdout, "  ", remaining);
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (argument_flag(arguments, "entity") == (arguments->operand_count > 0))
        return command_usage_error(arguments, "name one entity, by its id");
    const char *id =
        arguments->operand_count ? arguments->operands[0] : argument_text(arguments, "entity");
    return remote_run(arguments, forget, (void *)id);
}

const struct command forget_command = {
    .name = "forget",
    .group = GROUP_MANAGE,
    .usage = "ID",
    .summary = "take a person's id and label out of a world's events and recordings",
    .details =
        "Both are replaced by one random name, for good. It takes the id, not the label, and\n"
        "a token that can `admin`.",
    .options =
        (const struct command_option[]){
            REMOTE_WORLD_OPTION,
            {"entity", "ID", "the same as ID"},
            REMOTE_JSON_OPTION,
            REMOTE_OPTIONS,
            {0},
        },
    .operands_max = 1,
    .run = run,
};
