#include "daemon/cli/playback.h"

#include <math.h>
#include <unistd.h>

#include "daemon/cli/print.h"
#include "daemon/cli/time_arg.h"
#include "lib/recording/recording.h"
#include "proto/clients/c/platform.h"

#define PROGRESS_SECONDS 0.2
/* A date that stands still for longer than this was probably meant to move on. */
#define STALE_DATE_SECONDS 300

/* How a world's batches get their dates. */
struct world_date {
    struct text world;
    double date, time; /* of its last batch; the date is NaN until there is one */
    double sent_date;  /* the last that a batch carried */
};

static struct text world_date_key(const void *date)
{
    return ((const struct world_date *)date)->world;
}

struct zone_file *playback_read_zones(const char *path)
{
    struct problems problems = {0};
    struct zone_file *zones = zone_file_read(path, &problems);
    problems_print(&problems, stderr);
    problems_free(&problems);
    return zones;
}

bool playback_read_start(struct playback *playback, const struct arguments *arguments)
{
    double start_ms = 0;
    if (!time_arg_read(arguments, "start", false, &start_ms))
        return false;
    playback->has_start = argument_flag(arguments, "start");
    playback->start = start_ms / 1000;
    return true;
}

bool playback_open(struct playback *playback, enum up up)
{
    playback->hides_progress |= !isatty(STDERR_FILENO);
    playback->dates.key_of = world_date_key;
    playback->recording = recording_open(playback->path, up, &playback->problems);
    return playback->recording != NULL;
}

static void show_progress(struct playback *playback)
{
    if (playback->hides_progress || platform_seconds() < playback->progress_at)
        return;
    playback->progress_at = platform_seconds() + PROGRESS_SECONDS;
    playback->progress_shown = true;
    fprintf(stderr, "\r\033[K%zu batches", playback->batches);
    double fraction = recording_progress(playback->recording);
    if (fraction > 0)
        fprintf(stderr, ", %.0f%%", 100 * fraction);
    fputc('\r', stderr);
}

static void replace_date(struct playback *playback, struct value *request, double date)
{
    struct value *own = (struct value *)value_find(request, "date");
    if (value_is_given(own) && !playback->has_replaced_date)
        problems_warn(&playback->problems, request->place,
                      "--start takes the place of the recording's own `date`");
    playback->has_replaced_date |= value_is_given(own);
    if (own)
        *own = value_of_real(date);
    else
        value_put(request, "date", value_of_real(date));
}

/* The date advances with the world's `time`. It does not go back when a new mission restarts
 * that. */
static void follow_date(struct playback *playback, struct value *request)
{
    struct text world = value_text(value_find(request, "world"));
    struct world_date *last = map_find(&playback->dates, world);
    double time = last ? last->time + 1 : 0;
    value_number(value_find(request, "time"), &time);
    if (!last) {
        last = arena_take(&playback->arena, 1, sizeof *last);
        *last = (struct world_date){arena_copy(&playback->arena, world),
                                    playback->has_start ? playback->start : NAN, time, NAN};
        map_add(&playback->dates, last);
    }
    if (isfinite(time)) {
        last->date += isfinite(last->time) ? fmax(time - last->time, 0) : 0;
        last->time = time;
    }
    if (playback->has_start)
        replace_date(playback, request, last->date);
    if (value_number(value_find(request, "date"), &last->date))
        last->sent_date = last->date;
    playback->date = last->date;
    playback->date_age = last->date - last->sent_date;
}

static bool take_real_time(struct playback *playback, const struct value *line)
{
    playback->date = reply_number(line, "at") / 1000;
    return !playback->has_start ||
           problems_error(&playback->problems, (struct place){0},
                          "--start is not for a daemon's recording, which has its real times");
}

const struct value *playback_next(struct playback *playback)
{
    struct value *request = &playback->request;
    if (!playback->recording)
        return NULL;
    if (!recording_next(playback->recording, request)) {
        if (playback->batches == 0 && playback->problems.errors == 0)
            problems_warn(&playback->problems, (struct place){0}, "the recording has no positions");
        return NULL;
    }
    if (playback->world)
        *(struct value *)value_find(request, "world") = value_of_text(text_of(playback->world));
    if (!recording_is_from_daemon(playback->recording))
        follow_date(playback, request);
    else if (!take_real_time(playback, request))
        return NULL;
    playback->batches += text_is(value_text(value_find(request, "op")), "positions");
    show_progress(playback);
    return request;
}

bool playback_close(struct playback *playback)
{
    if (playback->progress_shown)
        fputs("\033[K", stderr);
    fflush(stdout);
    bool is_clean = playback->problems.errors == 0;
    if (!is_clean || !playback->hides_warnings)
        problems_print(&playback->problems, stderr);
    recording_close(playback->recording);
    problems_free(&playback->problems);
    map_free(&playback->dates);
    arena_free(&playback->arena);
    playback->recording = NULL;
    return is_clean;
}

static const char *find_schedule(const struct zone_file *zones)
{
    for (size_t i = 0; zones && i < zones->zone_count; i++)
        if (zones->zones[i]->enabled && zones->zones[i]->schedule)
            return zones->zones[i]->schedule_name;
    return NULL;
}

bool playback_check_date(struct playback *playback, const char **schedule)
{
    struct place place = playback->request.place;
    if (!*schedule || (!isnan(playback->date) && playback->date_age <= STALE_DATE_SECONDS))
        return true;
    if (!isnan(playback->date))
        problems_warn(&playback->problems, place,
                      "there has been no `date` for %.0f s, and schedule \"%s\" is still read at "
                      "the last one: give each batch a date, or give --start",
                      playback->date_age, *schedule);
    else if (!playback->requires_date)
        problems_warn(&playback->problems, place,
                      "the recording has no `date`, so schedule \"%s\" is read at the present "
                      "time; --start says when it began",
                      *schedule);
    else
        return problems_error(&playback->problems, place,
                              "the recording has no `date` at which to read schedule \"%s\": say "
                              "when it began, as with --start \"2026-12-24 20:00\"",
                              *schedule);
    *schedule = NULL;
    return true;
}

static bool play_line(struct playback *playback, struct local_replay *replay, bool has_zones)
{
    if (recording_is_from_daemon(playback->recording))
        return local_replay_entry(replay, &playback->request);
    playback->lacks_zones = !has_zones;
    if (!has_zones)
        return problems_error(&playback->problems, (struct place){0},
                              "it has no zones of its own, so it needs --zones");
    local_replay_batch(replay, &playback->request);
    return true;
}

static bool run(struct playback *playback, const struct zone_file *const *zones,
                const struct playback_hooks *hooks, size_t count)
{
    const struct kernel *kernel = command_kernel();
    if (!kernel)
        return false;
    /* With two sets of zones, only the second's problems are shown: the first's are mostly the
     * same. */
    struct problems repeated = {0};
    struct local_replay *replays[2];
    const char *schedule = NULL;
    for (size_t i = 0; i < count; i++) {
        replays[i] = local_replay_new(&(struct local_replay_options){
            kernel, zones[i], hooks[i], playback->on_event_map,
            i + 1 < count && zones[i] ? &repeated : &playback->problems,
            playback->tells_opening_state, i + 1 < count});
        schedule = schedule ? schedule : find_schedule(zones[i]);
    }
    bool goes_on = playback_open(playback, zones[count - 1] ? zones[count - 1]->context.up : UP_Y);
    while (goes_on && playback_next(playback)) {
        goes_on = playback_check_date(playback, &schedule);
        for (size_t i = 0; goes_on && i < count; i++)
            goes_on = play_line(playback, replays[i], zones[i] != NULL);
    }
    for (size_t i = 0; i < count; i++)
        local_replay_end(replays[i]);
    if (goes_on && playback->batches > 0)
        local_replay_warn_of_slips(replays[count - 1]);
    for (size_t i = 0; i < count; i++)
        local_replay_free(replays[i]);
    problems_free(&repeated);
    return playback_close(playback) && goes_on;
}

bool playback_run(struct playback *playback, const struct zone_file *zones,
                  struct playback_hooks hooks)
{
    return run(playback, &zones, &hooks, 1);
}

bool playback_run_both(struct playback *playback, const struct zone_file *const zones[2],
                       const struct playback_hooks hooks[2])
{
    return run(playback, zones, hooks, 2);
}
