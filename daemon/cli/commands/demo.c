/* `picket demo`: runs a daemon and simulated players, and prints their alarms. */
#include <signal.h>

#include "daemon/cli/demo_daemon.h"
#include "daemon/cli/playback.h"
#include "daemon/cli/print.h"
#include "daemon/cli/sim_run.h"

/* conf/zones.yaml, so that the demo needs no file. */
static const unsigned char sample_zones[] = {
#include "sample_zones.inc"
};

static void introduce(const struct demo_daemon *daemon, const struct sim_run *simulation)
{
    print_line(stderr, "%.0f simulated players are visiting the zones. Ctrl-C stops the demo.",
               simulation->players);
    print_line(stderr, "  Edit the zones:  %s", daemon->zones_path);
    print_line(stderr, "  Ask the daemon:  picket status --to %s", daemon->address);
    print_line(stderr, "  Ask why, or why not: picket explain 1 --at 5s --to %s", daemon->address);
    print_line(stderr, "  See the live map: http://%s/?world=demo", daemon->http_address);
}

static bool perform(const struct arguments *arguments, const struct demo_daemon *daemon,
                    struct sim_run *simulation, struct waker *waker)
{
    struct zone_file *zones = playback_read_zones(daemon->zones_path);
    if (!zones)
        return false;
    introduce(daemon, simulation);
    struct subscriber subscriber = {.options = {.address = daemon->address, .waker = waker},
                                    .filters = arguments,
                                    .printer = event_printer_new(arguments)};
    bool done = subscriber_start(&subscriber) &&
                sim_run_play(simulation, zones, &subscriber.options, &subscriber);
    client_connection_close(&subscriber.client_connection);
    zone_file_free(zones);
    return done;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct sim_run simulation;
    if (!sim_run_options(arguments, &simulation))
        return EXIT_USAGE;
    simulation.world = "demo";
    struct waker *waker = remote_catch_interrupts();
    if (!waker)
        return EXIT_FAILED;
    /* A closed pipe must leave time to clean up. */
    signal(SIGPIPE, SIG_IGN);
    struct demo_daemon daemon;
    struct text sample = {(const char *)sample_zones, sizeof sample_zones};
    bool done = demo_daemon_start(&daemon, argument_text(arguments, "zones"), sample, waker) &&
                perform(arguments, &daemon, &simulation, waker);
    demo_daemon_stop(&daemon);
    return done || waker_is_stopped(waker) ? EXIT_DONE : EXIT_FAILED;
}

const struct command demo_command = {
    .name = "demo",
    .group = GROUP_RUN,
    .usage = "",
    .summary = "run a daemon and simulated players, and watch their alarms",
    .details =
        "The daemon listens on free loopback ports and keeps its data and its recording in a\n"
        "temporary folder, which is removed at the end.",
    .options =
        (const struct command_option[]){
            {"zones", "FILE", "use this zone file rather than the sample"},
            SIM_RUN_OPTIONS,
            {"json", NULL, "print one JSON event a line"},
            {0},
        },
    .run = run,
};
