#include <signal.h>

#include "daemon/cli/drill.h"
#include "daemon/cli/playback.h"
#include "daemon/cli/scratch_daemon.h"
#include "daemon/cli/show.h"

/* conf/zones.yaml, so that the demo needs no file. */
static const unsigned char sample_zones[] = {
#include "sample_zones.inc"
};

static void introduce(const struct scratch_daemon *daemon, const struct drill *drill)
{
    show_line(stderr, "%.0f simulated players are visiting the zones. Ctrl-C stops the demo.",
              drill->players);
    show_line(stderr, "  Edit the zones:  %s", daemon->zones_path);
    show_line(stderr, "  Ask the daemon:  picket status --to %s", daemon->address);
    if (*daemon->http_address)
        show_line(stderr, "  See the live map: http://%s/", daemon->http_address);
}

static bool perform(const struct arguments *arguments, const struct scratch_daemon *daemon,
                    struct drill *drill, struct waker *waker)
{
    struct zone_file *zones = playback_read_zones(daemon->zones_path);
    if (!zones)
        return false;
    introduce(daemon, drill);
    struct follower follower = {.options = {.address = daemon->address, .waker = waker},
                                .filters = arguments,
                                .ticker = ticker_new(arguments)};
    bool done = follow_start(&follower) && drill_run(drill, zones, &follower.options, &follower);
    channel_close(&follower.channel);
    zone_file_free(zones);
    return done;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct drill drill;
    if (!drill_options(arguments, &drill))
        return EXIT_USAGE;
    drill.world = "demo";
    struct waker *waker = remote_catch_interrupts();
    if (!waker)
        return EXIT_FAILED;
    /* A closed pipe must leave time to clean up. */
    signal(SIGPIPE, SIG_IGN);
    struct scratch_daemon daemon;
    struct text sample = {(const char *)sample_zones, sizeof sample_zones};
    bool done = scratch_daemon_start(&daemon, argument_text(arguments, "zones"), sample, waker) &&
                perform(arguments, &daemon, &drill, waker);
    scratch_daemon_stop(&daemon);
    return done || waker_is_stopped(waker) ? EXIT_DONE : EXIT_FAILED;
}

const struct command demo_command = {
    .name = "demo",
    .group = GROUP_RUN,
    .usage = "",
    .summary = "run a daemon and simulated players, and watch their alarms",
    .details =
        "The daemon listens on free loopback ports and keeps its data in a temporary folder,\n"
        "which is removed at the end.",
    .options =
        (const struct command_option[]){
            {"zones", "FILE", "use this zone file rather than the sample"},
            DRILL_OPTIONS,
            {"json", NULL, "print one JSON event a line"},
            {0},
        },
    .run = run,
};
