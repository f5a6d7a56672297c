#include "daemon/cli/fleet_watch.h"
#include "lib/base/memory.h"

static const char *const known_types[] = {"enter", "exit",   "change",  "alarm", "breach",
                                          "clear", "online", "offline", "config"};

/* Returns false after a usage error: a mistyped name would otherwise show nothing, for ever. */
static bool mark_types(const struct arguments *arguments, const char *list, bool *wanted)
{
    do {
        struct text name = {list, strcspn(list, ",")};
        size_t i = 0;
        while (i < COUNT_OF(known_types) && !text_is(name, known_types[i]))
            i++;
        if (i == COUNT_OF(known_types)) {
            command_usage_error(arguments, "\"%.*s\" is no type of event", TEXT_ARGS(name));
            return false;
        }
        wanted[i] = true;
        list += name.size;
    } while (*list++);
    return true;
}

static bool read_types(const struct arguments *arguments, struct value *types)
{
    bool wanted[COUNT_OF(known_types)] = {0};
    if (argument_flag(arguments, "alarms"))
        mark_types(arguments, "alarm,breach,clear,online,offline", wanted);
    const char *list = NULL;
    for (size_t i = 0; (list = argument_at(arguments, "type", i)); i++)
        if (!mark_types(arguments, list, wanted))
            return false;
    for (size_t i = 0; i < COUNT_OF(known_types); i++)
        if (wanted[i])
            types->items[types->count++] = value_of_text(text_of(known_types[i]));
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct value types[COUNT_OF(known_types)];
    struct follower follower = {
        .filters = arguments,
        .types = {.type = VALUE_LIST, .items = types},
        .ticker = ticker_new(arguments),
    };
    double after = 0;
    double seconds = INFINITY;
    if (!remote_options(arguments, &follower.options) || !read_types(arguments, &follower.types) ||
        !argument_number(arguments, "after", 0, 0x1p53, &after) ||
        !argument_number(arguments, "seconds", 0, 1e9, &seconds))
        return EXIT_USAGE;
    if (argument_flag(arguments, "nats") &&
        (argument_flag(arguments, "to") || argument_flag(arguments, "tls") ||
         argument_flag(arguments, "ca")))
        return command_usage_error(arguments,
                                   "--to, --tls and --ca are for a daemon, not for --nats");
    if (argument_flag(arguments, "credentials") && !argument_flag(arguments, "nats"))
        return command_usage_error(arguments, "--credentials needs --nats");
    follower.bookmark =
        (struct bookmark){.is_set = argument_flag(arguments, "after"), .after = (uint64_t)after};
    follower.options.waker = remote_catch_interrupts();
    if (!follower.options.waker)
        return EXIT_FAILED;
    if (argument_flag(arguments, "nats"))
        return fleet_watch(&follower, platform_seconds() + seconds) ? EXIT_DONE : EXIT_FAILED;
    bool done = follow_start(&follower) && follow_until(&follower, platform_seconds() + seconds);
    channel_close(&follower.channel);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const struct command watch_command = {
    .name = "watch",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "print events as they happen",
    .details =
        "Begins with the alarms that are open. If contact is lost it says so, reconnects and\n"
        "goes on where it left off. Each filter may be repeated. The types of event are enter,\n"
        "exit, change, alarm, breach, clear, online, offline and config.\n"
        "\n"
        "With --nats it follows every node of a fleet, from now on. There --after takes a place "
        "in\n"
        "the fleet's stream, which --json prints as `stream_seq`.",
    .options =
        (const struct command_option[]){
            {"world", "NAME", "only this world"},
            {"zone", "ID", "only this zone"},
            {"owner", "FACTION", "only this owner's zones"},
            {"entity", "ID", "only this entity"},
            {"type", "TYPE,...", "only these types of event"},
            {"alarms", NULL, "only alarms, and worlds going online and offline"},
            {"after", "SEQ", "begin after this event; 0 for all that are kept"},
            {"seconds", "N", "stop after this long"},
            {"json", NULL, "print one JSON event a line, and all else on standard error"},
            REMOTE_OPTIONS,
            {"nats", "URL,...", "follow the fleet on these NATS servers, rather than a daemon"},
            {"credentials", "FILE", "a NATS credentials file"},
            {0},
        },
    .run = run,
};
