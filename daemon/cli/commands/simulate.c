/* `picket simulate`: sends synthetic players to a daemon. */
#include "daemon/cli/playback.h"
#include "daemon/cli/sim_run.h"
#include "daemon/cli/world_guard.h"

/* A simulation is a new mission, which would end the alarms of a game that is using the world. */
static bool is_world_free(const struct arguments *arguments, struct client_connection *connection,
                          void *context)
{
    (void)context;
    return world_guard_is_free(connection, text_of(argument_text(arguments, "world")), 0,
                               "a simulation");
}

static enum exit_status run(const struct arguments *arguments)
{
    struct client_connection_options options;
    struct sim_run simulation;
    if (!remote_options(arguments, &options) || !sim_run_options(arguments, &simulation))
        return EXIT_USAGE;
    if (!argument_flag(arguments, "zones"))
        return command_usage_error(arguments, "give --zones FILE, the zones to visit");
    if (argument_flag(arguments, "world") && !argument_flag(arguments, "reset") &&
        remote_run(arguments, is_world_free, NULL) != EXIT_DONE)
        return EXIT_FAILED;
    simulation.world =
        argument_flag(arguments, "world") ? argument_text(arguments, "world") : "simulated";
    struct zone_file *zones = playback_read_zones(argument_text(arguments, "zones"));
    options.waker = remote_catch_interrupts();
    bool done = zones && options.waker && sim_run_play(&simulation, zones, &options, NULL);
    zone_file_free(zones);
    if (done && argument_flag(arguments, "json"))
        printf("{\"batches\":%ju,\"seq\":%ju}\n", simulation.batches, simulation.seq);
    else if (done)
        printf("Sent %ju batches; the daemon's newest event is %ju.\n", simulation.batches,
               simulation.seq);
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
            SIM_RUN_OPTIONS,
            {"json", NULL, "print the totals as JSON"},
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
