#include "daemon/cli/drill.h"
#include "daemon/cli/playback.h"

/* A simulation is a new mission, which would end the alarms of a game that is using the world. A
 * token that cannot watch cannot tell. */
static bool is_world_free(const struct arguments *arguments, struct channel *channel, void *context)
{
    (void)context;
    struct pack_open request = channel_begin(channel, "state");
    remote_pack_filters(arguments, &request);
    const struct value *worlds = value_find(channel_call(channel, &request), "worlds");
    if (value_length(worlds) == 0 || !value_is_true(value_find(worlds->items, "online")))
        return true;
    command_fail("world \"%s\" is online, and a simulation would end its alarms: choose another "
                 "name, or give --reset",
                 argument_text(arguments, "world"));
    return false;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct channel_options options;
    struct drill drill;
    if (!remote_options(arguments, &options) || !drill_options(arguments, &drill))
        return EXIT_USAGE;
    if (!argument_flag(arguments, "zones"))
        return command_usage_error(arguments, "give --zones FILE, the zones to visit");
    if (argument_flag(arguments, "world") && !argument_flag(arguments, "reset") &&
        remote_run(arguments, is_world_free, NULL) != EXIT_DONE)
        return EXIT_FAILED;
    drill.world =
        argument_flag(arguments, "world") ? argument_text(arguments, "world") : "simulated";
    struct zone_file *zones = playback_read_zones(argument_text(arguments, "zones"));
    options.waker = remote_catch_interrupts();
    bool done = zones && options.waker && drill_run(&drill, zones, &options, NULL);
    zone_file_free(zones);
    if (done && argument_flag(arguments, "json"))
        printf("{\"batches\":%ju,\"seq\":%ju}\n", drill.batches, drill.seq);
    else if (done)
        printf("Sent %ju batches; the daemon's newest event is %ju.\n", drill.batches, drill.seq);
    return done ? EXIT_DONE : EXIT_FAILED;
}

const struct command simulate_command = {
    .name = "simulate",
    .group = GROUP_RUN,
    .usage = "--zones FILE",
    .summary = "send synthetic players to a daemon",
    .details =
        "Each player spawns near a zone, walks in, stays long enough to count, and leaves. The\n"
        "zones take turns, and most visits are hostile. 'picket watch' shows the events.",
    .options =
        (const struct command_option[]){
            {"zones", "FILE", "the zones to visit: the file that the daemon serves"},
            {"world", "NAME", "the world to send to (default: simulated)"},
            {"reset", NULL, "take that world over even if it is online"},
            DRILL_OPTIONS,
            {"json", NULL, "print the totals as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
