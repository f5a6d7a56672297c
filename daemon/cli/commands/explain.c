/* `picket explain`: says why someone does or does not raise a zone's alarm. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/time_arg.h"

static bool ask(const struct arguments *arguments, struct client_connection *connection,
                void *context)
{
    const double *at = context;
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "explain", &request))
        return false;
    const char *name =
        arguments->operand_count ? arguments->operands[0] : argument_text(arguments, "entity");
    pack_string(pack_key(&request, "entity"), name);
    pack_string(pack_key(&request, "label"), name);
    pack_string(pack_key(&request, "zone"), arguments->operand_count > 1
                                                ? arguments->operands[1]
                                                : argument_text(arguments, "zone"));
    if (!isnan(*at))
        pack_natural(pack_key(&request, "at"), (uint64_t)fmax(round(*at), 0));
    const struct value *reply = remote_call(connection, &request);
    if (reply && argument_flag(arguments, "json"))
        print_json_line(reply);
    else if (reply)
        print_line(stdout, "%.*s: %.*s", TEXT_ARGS(reply_text(reply, "why")),
                   TEXT_ARGS(reply_text(reply, "text")));
    if (isnan(*at) && reply_is_false(reply, "is_recording") && !argument_flag(arguments, "json"))
        print_line(stderr, "picket: that is the present. To ask about the past with --at, set "
                           "`record` in the daemon file, or give `serve --record`");
    return reply != NULL;
}

static enum exit_status run(const struct arguments *arguments)
{
    double at = NAN;
    if (argument_flag(arguments, "entity") == (arguments->operand_count > 0))
        return command_usage_error(arguments, "name one entity, by its id or its label");
    if (!time_arg_read(arguments, "at", false, &at))
        return EXIT_USAGE;
    return remote_run(arguments, ask, &at);
}

const struct command explain_command = {
    .name = "explain",
    .group = GROUP_ASK,
    .usage = "ENTITY [ZONE]",
    .summary = "say why someone does or does not raise a zone's alarm",
    .details =
        "ENTITY is an id or a label. Without a zone, it answers for the nearest. --at needs a\n"
        "daemon that records.",
    .options =
        (const struct command_option[]){
            REMOTE_WORLD_OPTION,
            {"entity", "NAME", "the same as ENTITY"},
            {"zone", "ID", "the same as ZONE"},
            {"at", "TIME", "as it was then, such as 20:14, \"yesterday 20:14:05\" or 10m"},
            REMOTE_JSON_OPTION,
            REMOTE_OPTIONS,
            {0},
        },
    .operands_max = 2,
    .run = run,
};
