/* `picket watch`: prints events as they happen. */
#include "daemon/cli/fleet_watch.h"
#include "lib/engine/event.h"

/* Returns false after a usage error: a mistyped name would otherwise show nothing, for ever. */
static bool mark_types(const struct arguments *arguments, const char *list, bool *wanted)
{
    do {
        struct text name = {list, strcspn(list, ",")};
        enum event_type i = 0;
        while (i < EVENT_TYPE_COUNT && !text_is(name, event_type_name(i)))
            i++;
        if (i == EVENT_TYPE_COUNT) {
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
    bool wanted[EVENT_TYPE_COUNT] = {0};
    if (argument_flag(arguments, "alarms"))
        mark_types(arguments, "inbound,alarm,breach,escalate,clear,control,online,offline", wanted);
    const char *list = NULL;
    for (size_t i = 0; (list = argument_at(arguments, "type", i)); i++)
        if (!mark_types(arguments, list, wanted))
            return false;
    for (enum event_type i = 0; i < EVENT_TYPE_COUNT; i++)
        if (wanted[i])
            types->items[types->count++] = value_of_text(text_of(event_type_name(i)));
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct value types[EVENT_TYPE_COUNT];
    struct subscriber subscriber = {
        .filters = arguments,
        .types = {.type = VALUE_LIST, .items = types},
        .printer = event_printer_new(arguments),
    };
    double after = 0;
    double seconds = INFINITY;
    if (!remote_options(arguments, &subscriber.options) ||
        !read_types(arguments, &subscriber.types) ||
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
    subscriber.event_cursor = (struct event_cursor){.is_set = argument_flag(arguments, "after"),
                                                    .after = (uint64_t)after};
    subscriber.options.waker = remote_catch_interrupts();
    if (!subscriber.options.waker)
        return EXIT_FAILED;
    if (argument_flag(arguments, "nats"))
        return fleet_watch(&subscriber, platform_seconds() + seconds) ? EXIT_DONE : EXIT_FAILED;
    bool done = subscriber_start(&subscriber) &&
                subscriber_until(&subscriber, platform_seconds() + seconds);
    client_connection_close(&subscriber.client_connection);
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
        "exit, change, inbound, alarm, breach, escalate, clear, control, online, offline and\n"
        "config.\n"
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
            {"relation", "NAME", "only entities that are enemy, neutral or friendly"},
            {"type", "TYPE,...", "only these types of event"},
            {"alarms", NULL, "leave out enter, exit, change and config"},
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
