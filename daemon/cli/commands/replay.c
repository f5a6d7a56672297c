#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "daemon/cli/relay.h"
#include "daemon/cli/show.h"
#include "daemon/cli/ticker.h"
#include "lib/formats/recording.h"
#include "proto/event.h"
#include "proto/unpack.h"

struct printer {
    struct ticker ticker;
    struct buffer packed;
    struct arena arena;
};

/* By way of the wire's form, so that it is exactly what a daemon would send. */
static void print_event(void *context, const struct event *event)
{
    struct printer *printer = context;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printer->packed.size = 0;
    event_pack(&printer->packed, event, (uint64_t)(now.tv_sec * 1000 + now.tv_nsec / 1000000));
    arena_clear(&printer->arena);
    struct text bytes = buffer_text(&printer->packed);
    struct value map;
    if (unpack_value(&bytes, SIZE_MAX, &printer->arena, &map) == UNPACK_OK)
        ticker_event(&printer->ticker, &map);
}

static enum exit_status replay_here(const struct arguments *arguments, struct playback *playback,
                                    const struct zone_file *zones)
{
    struct printer printer = {.ticker = ticker_new(arguments)};
    printer.ticker.game_clock = true;
    playback->hides_progress = isatty(STDOUT_FILENO);
    bool done = playback_run(playback, zones,
                             (struct playback_hooks){.on_event = print_event, .context = &printer});
    buffer_free(&printer.packed);
    arena_free(&printer.arena);
    return done ? EXIT_DONE : EXIT_FAILED;
}

struct feed {
    struct playback *playback;
    const struct zone_file *zones; /* may be NULL */
    double speed;
};

/* Adds the world that the recording will go to first. A pipe cannot be looked into. */
static void pack_first_world(const struct playback *playback, struct buffer *out)
{
    struct playback glance = {.path = playback->path, .hides_progress = true};
    struct stat about;
    if (!playback->world && stat(glance.path, &about) == 0 && S_ISREG(about.st_mode))
        playback_open(&glance, UP_Y);
    const struct value *request = playback_next(&glance);
    if (request)
        pack_value(out, value_find(request, "world"));
    else
        pack_string(out, playback->world ? playback->world : RECORDING_WORLD);
    recording_close(glance.recording);
    problems_free(&glance.problems);
}

/* The vertical axis places an OCAP recording. Without a zone file, the daemon is asked for it. */
static bool find_up(const struct feed *feed, struct channel *channel, enum up *up)
{
    if (feed->zones) {
        *up = feed->zones->context.up;
        return true;
    }
    struct pack_open request = channel_begin(channel, "zones");
    pack_first_world(feed->playback, pack_key(&request, "world"));
    const struct value *reply = channel_call(channel, &request);
    if (!reply)
        return remote_report_loss(channel);
    struct text axis = field_text(reply, "up");
    if (!axis.data)
        show_line(stderr, "picket: warning: the daemon did not tell its vertical axis, so y is "
                          "assumed; for an OCAP recording, give --zones");
    *up = text_is(axis, "z") ? UP_Z : UP_Y;
    return true;
}

static bool replay_there(const struct arguments *arguments, struct channel *channel, void *context)
{
    const struct feed *feed = context;
    struct relay_totals totals = {0};
    enum up up = UP_Y;
    bool sent = find_up(feed, channel, &up) && playback_open(feed->playback, up) &&
                relay_run(feed->playback, channel, feed->speed, &totals);
    bool is_clean = playback_close(feed->playback);
    if (argument_flag(arguments, "json"))
        printf("{\"batches\":%ju,\"rows\":%ju,\"seq\":%ju}\n", totals.batches, totals.rows,
               totals.seq);
    else if (totals.batches > 0)
        printf("Sent %ju batches with %ju rows; the daemon's newest event is %ju.\n",
               totals.batches, totals.rows, totals.seq);
    return sent && is_clean;
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *zones_path = argument_text(arguments, "zones");
    bool is_remote = argument_flag(arguments, "to");
    struct playback playback = {.path = arguments->operands[0],
                                .world = argument_text(arguments, "world")};
    struct feed feed = {.playback = &playback};
    if (!argument_number(arguments, "speed", 0, 1e9, &feed.speed))
        return EXIT_USAGE;
    if (!is_remote && !zones_path)
        return command_usage_error(arguments, "give --zones FILE, or --to HOST:PORT for a daemon");
    if (!is_remote && feed.speed > 0)
        return command_usage_error(arguments, "--speed needs --to");
    if (playback.world && !text_is_name(text_of(playback.world)))
        return command_usage_error(arguments, "--world needs a name of 1 to %d bytes",
                                   TEXT_NAME_MAX);

    struct zone_file *zones = zones_path ? playback_read_zones(zones_path) : NULL;
    if (zones_path && !zones)
        return EXIT_FAILED;
    feed.zones = zones;
    enum exit_status status = is_remote ? remote_run(arguments, replay_there, &feed)
                                        : replay_here(arguments, &playback, zones);
    zone_file_free(zones);
    return status;
}

const struct command replay_command = {
    .name = "replay",
    .group = GROUP_RUN,
    .usage = "RECORDING",
    .summary = "print the events that a recording gives, or send it to a daemon",
    .details = "A recording is JSON Lines of `positions` requests, CSV with the columns\n"
               "time,id,faction,x,y,z, or OCAP, gzipped or not; - is standard input. With --to, a\n"
               "world that is already ahead of the recording is reset first.",
    .options =
        (const struct command_option[]){
            {"zones", "FILE", "the zone file; with --to, it only gives OCAP its vertical axis"},
            {"world", "NAME", "use this world, whatever the recording names"},
            {"json", NULL, "print one JSON event a line; with --to, the totals"},
            {"to", "HOST:PORT", "send it to this daemon; PICKET_TOKEN is the token"},
            {"speed", "N", "N times as fast as it was played (default 0: flat out)"},
            REMOTE_TLS_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
