/* `picket replay`: plays a recording here, or sends it to a daemon. */
#include <glib.h>
#include <stdlib.h>
#include <unistd.h>

#include "daemon/cli/alarm_diff.h"
#include "daemon/cli/print.h"
#include "daemon/cli/replay_send.h"
#include "lib/recording/recording.h"

/* One set of zones that the recording is played under. */
struct replay_side {
    const struct playback *playback;
    struct event_printer *printer;
    struct alarm_diff *diff; /* NULL to print every event */
    enum diff_side side;
};

static void on_event(void *context, const struct value *event)
{
    const struct replay_side *side = context;
    side->printer->game_clock = !recording_is_from_daemon(side->playback->recording);
    if (side->diff)
        alarm_diff_add(side->diff, side->side, side->playback->batches, event);
    else
        event_printer_event(side->printer, event);
}

/* `zones` are the old and the new. Either may be NULL for those in the recording. */
static enum exit_status replay_here(const struct arguments *arguments, struct playback *playback,
                                    const struct zone_file *const zones[2])
{
    bool is_diff = argument_flag(arguments, "diff");
    struct event_printer printer = event_printer_new(arguments);
    struct alarm_diff diff = {0};
    struct replay_side sides[] = {{playback, &printer, &diff, DIFF_OLD},
                                  {playback, &printer, is_diff ? &diff : NULL, DIFF_NEW}};
    const struct playback_hooks hooks[] = {{.context = &sides[0]}, {.context = &sides[1]}};
    playback->on_event_map = on_event;
    playback->tells_opening_state = is_diff;
    playback->hides_progress = isatty(STDOUT_FILENO) && !is_diff;
    bool done = is_diff ? playback_run_both(playback, zones, hooks)
                        : playback_run(playback, zones[DIFF_NEW], hooks[DIFF_NEW]);
    if (playback->lacks_zones)
        return command_usage_error(arguments, "give %s",
                                   is_diff ? "--zones OLD --zones NEW"
                                           : "--zones FILE, or --to HOST:PORT for a daemon");
    /* Totals of a recording that was not read would pass for "no difference". */
    if (is_diff && (done || diff.alarms.count > 0))
        alarm_diff_finish(&diff, &printer);
    return done ? EXIT_DONE : EXIT_FAILED;
}

struct send_job {
    struct playback *playback;
    const struct zone_file *zones; /* may be NULL */
    double speed;
};

/* Adds the world that the recording will go to first. A pipe cannot be looked into. */
static void pack_first_world(const struct playback *playback, struct buffer *out)
{
    struct playback glance = {.path = playback->path, .hides_progress = true};
    if (!playback->world && g_file_test(glance.path, G_FILE_TEST_IS_REGULAR))
        playback_open(&glance, UP_Y);
    const struct value *request = playback_next(&glance);
    if (request)
        pack_value(out, value_find(request, "world"));
    else
        pack_string(out, playback->world ? playback->world : RECORDING_WORLD);
    problems_free(&glance.problems);
    playback_close(&glance);
}

/* The name of one of the schedules that the zones of a `zones` reply keep, or NULL. Free it. */
static char *copy_schedule_name(const struct value *reply)
{
    const struct value *zones = value_find(reply, "zones");
    for (size_t i = 0; i < value_length(zones); i++) {
        struct text name = reply_text(&zones->items[i], "armed");
        if (name.size)
            return memory_copy(name.data, name.size);
    }
    return NULL;
}

/* The vertical axis places an OCAP recording. A zone file that is given has the last word on it. */
static bool ask_of_zones(const struct send_job *job, struct client_connection *client_connection,
                         enum up *up, char **schedule)
{
    struct pack_open request = client_connection_begin(client_connection, "zones");
    pack_first_world(job->playback, pack_key(&request, "world"));
    const struct value *reply = client_connection_call(client_connection, &request);
    if (!reply)
        return remote_report_loss(client_connection);
    struct text axis = reply_text(reply, "up");
    if (!axis.data && !job->zones)
        print_line(stderr, "picket: warning: the daemon did not tell its vertical axis, so y is "
                           "assumed; for an OCAP recording, give --zones");
    *up = job->zones ? job->zones->context.up : text_is(axis, "z") ? UP_Z : UP_Y;
    *schedule = copy_schedule_name(reply);
    return true;
}

static bool replay_there(const struct arguments *arguments,
                         struct client_connection *client_connection, void *context)
{
    const struct send_job *job = context;
    struct replay_totals totals = {0};
    enum up up = UP_Y;
    char *schedule = NULL;
    bool sent = ask_of_zones(job, client_connection, &up, &schedule) &&
                playback_open(job->playback, up) &&
                replay_send(job->playback, client_connection, job->speed,
                            argument_flag(arguments, "reset"), schedule, &totals);
    free(schedule);
    bool is_clean = playback_close(job->playback);
    if (argument_flag(arguments, "json"))
        printf("{\"batches\":%ju,\"rows\":%ju,\"seq\":%ju}\n", totals.batches, totals.rows,
               totals.seq);
    else if (totals.batches > 0)
        printf("Sent %ju batches with %ju rows; the daemon's newest event is %ju.\n",
               totals.batches, totals.rows, totals.seq);
    return sent && is_clean;
}

static const char *find_misuse(const struct arguments *arguments, double speed)
{
    bool is_remote = argument_flag(arguments, "to");
    const char *world = argument_text(arguments, "world");
    if (!is_remote && speed > 0)
        return "--speed needs --to";
    if (!is_remote && argument_flag(arguments, "reset"))
        return "--reset needs --to";
    if (argument_flag(arguments, "diff") && (is_remote || !argument_flag(arguments, "zones")))
        return "--diff needs --zones NEW, and no --to";
    return world && !text_is_name(text_of(world)) ? "--world needs a name of 1 to 128 bytes" : NULL;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct playback playback = {.path = arguments->operands[0],
                                .world = argument_text(arguments, "world"),
                                .requires_date = !argument_flag(arguments, "to")};
    struct send_job job = {.playback = &playback};
    if (!argument_number(arguments, "speed", 0, 1e9, &job.speed) ||
        !playback_read_start(&playback, arguments))
        return EXIT_USAGE;
    const char *misuse = find_misuse(arguments, job.speed);
    if (misuse)
        return command_usage_error(arguments, "%s", misuse);

    bool has_old = argument_flag(arguments, "diff") && argument_at(arguments, "zones", 1);
    const char *old_path = has_old ? argument_at(arguments, "zones", 0) : NULL;
    const char *path = argument_text(arguments, "zones");
    struct zone_file *old = old_path ? playback_read_zones(old_path) : NULL;
    struct zone_file *zones = path ? playback_read_zones(path) : NULL;
    job.zones = zones;
    enum exit_status status = EXIT_FAILED;
    if ((old || !old_path) && (zones || !path))
        status = argument_flag(arguments, "to")
                     ? remote_run(arguments, replay_there, &job)
                     : replay_here(arguments, &playback, (const struct zone_file *[]){old, zones});
    zone_file_free(old);
    zone_file_free(zones);
    return status;
}

const struct command replay_command = {
    .name = "replay",
    .group = GROUP_RUN,
    .usage = "RECORDING",
    .summary = "print the events that a recording gives, or send it to a daemon",
    .details =
        "A recording is what `picket recording` writes, JSON Lines of `positions` requests,\n"
        "CSV with the columns time,id,faction,x,y,z, or OCAP, gzipped or not; - is standard\n"
        "input. Only the first kind has zones of its own.",
    .options =
        (const struct command_option[]){
            {"zones", "FILE", "the zone file; with --to, it only gives OCAP its vertical axis"},
            {"diff", NULL, "print the alarms that --zones adds and loses; or give --zones twice"},
            PLAYBACK_START_OPTION,
            {"world", "NAME", "use this world, whatever the recording names"},
            {"json", NULL, "print one JSON event a line; with --to, the totals"},
            {"to", "HOST:PORT", "send it to this daemon; PICKET_TOKEN is the token"},
            {"speed", "N", "N times as fast as it was played (default 0: flat out)"},
            {"reset", NULL, "take its worlds over even if they are online"},
            REMOTE_TLS_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = 1,
    .run = run,
};
