#include "daemon/cli/history_from_recording.h"

#include <math.h>

#include "daemon/cli/playback.h"
#include "daemon/cli/print.h"
#include "daemon/cli/time_arg.h"
#include "daemon/journal/event_filter.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

/* Later dates, from about the year 8300, are taken for none. */
#define DATE_MAX 2e11

/* Where a world's clocks stand, in milliseconds. */
struct replayed_clock {
    const char *world;
    double game_ms, date_ms;
};

struct history_reader {
    struct history *history;
    struct playback playback;
    struct filter *filter;
    struct map clocks;
    struct arena arena;

    /* What a time of day means depends on the whole recording, so the events then wait here, each
     * followed by its date. */
    bool holds_events;
    struct buffer held;
    bool lacks_dates;
    double first_ms, last_ms; /* of its dates */
};

static struct text clock_key(const void *clock)
{
    return text_of(((const struct replayed_clock *)clock)->world);
}

static struct replayed_clock *clock_of(struct history_reader *reader, struct text world)
{
    struct replayed_clock *clock = map_find(&reader->clocks, world);
    if (!clock) {
        clock = arena_take(&reader->arena, 1, sizeof *clock);
        *clock = (struct replayed_clock){.world = arena_copy(&reader->arena, world).data};
        map_add(&reader->clocks, clock);
    }
    return clock;
}

/* `time` is NaN for a batch without one. */
static struct replayed_clock *set_clocks(struct history_reader *reader, struct text world,
                                         double time)
{
    bool is_first = reader->clocks.count == 0;
    struct replayed_clock *clock = clock_of(reader, world);
    if (!isnan(time))
        clock->game_ms = time * 1000;
    if (is_first)
        reader->history->oldest = clock->game_ms;
    reader->lacks_dates |= !(reader->playback.date >= 0 && reader->playback.date < DATE_MAX);
    clock->date_ms = round(reader->playback.date * 1000);
    reader->first_ms = fmin(reader->first_ms, clock->date_ms);
    reader->last_ms = fmax(reader->last_ms, clock->date_ms);
    return clock;
}

static void on_batch(void *reader, const char *world, const struct batch *batch)
{
    set_clocks(reader, text_of(world), batch->has_time ? batch->time : NAN);
}

static bool passes(const struct history_reader *reader, const struct value *event)
{
    return filter_passes(reader->filter, FILTER_WORLDS, reply_text(event, "world")) &&
           filter_passes(reader->filter, FILTER_ZONES, reply_text(event, "zone")) &&
           filter_passes(reader->filter, FILTER_OWNERS, reply_text(event, "owner")) &&
           filter_passes(reader->filter, FILTER_ENTITIES, reply_text(event, "entity"));
}

static void add_event_or_mark(struct history *history, const struct value *map)
{
    if (value_find(map, "zone"))
        history_add_event(history, map);
    else
        history_add_mark(history, map);
}

static void add_or_hold(struct history_reader *reader, const struct value *map, double date_ms)
{
    if (reader->holds_events) {
        pack_value(&reader->held, map);
        pack_real(&reader->held, date_ms);
    } else {
        add_event_or_mark(reader->history, map);
    }
}

/* The same, with only the `ongoing` that pass the filters. */
static struct value filter_mark(const struct history_reader *reader, const struct value *mark,
                                struct arena *arena)
{
    struct value copy = value_copy(mark, arena);
    struct value *ongoing = (struct value *)value_find(&copy, "ongoing");
    size_t count = value_length(ongoing);
    if (count > 0)
        ongoing->count = 0;
    for (size_t i = 0; i < count; i++)
        if (passes(reader, &ongoing->items[i]))
            ongoing->items[ongoing->count++] = ongoing->items[i];
    return copy;
}

static void on_event(void *context, const struct value *event)
{
    static const char *const marks[] = {"gap", "state", "gap_end"};
    struct history_reader *reader = context;
    struct text world = reply_text(event, "world");
    if (text_is_one_of(reply_text(event, "type"), marks, COUNT_OF(marks))) {
        struct arena arena = {0};
        struct value mark = filter_mark(reader, event, &arena);
        if (value_length(value_find(event, "ongoing")) > 0)
            set_clocks(reader, world, reply_number(event, "time"));
        add_or_hold(reader, &mark, reply_number(event, "at"));
        arena_free(&arena);
    } else if (value_find(event, "zone")) {
        double date_ms = set_clocks(reader, world, reply_number(event, "time"))->date_ms;
        if (passes(reader, event))
            add_or_hold(reader, event, date_ms);
    }
}

static void add_held_events(struct history_reader *reader)
{
    struct text bytes = buffer_text(&reader->held);
    struct arena arena = {0};
    struct value event, date;
    while (bytes.size > 0 && unpack_value(&bytes, SIZE_MAX, &arena, &event) == UNPACK_OK &&
           unpack_value(&bytes, SIZE_MAX, &arena, &date) == UNPACK_OK) {
        struct value dated = value_new_map(&arena);
        for (size_t i = 0; i < event.count; i++)
            if (!text_is(value_text(&event.items[2 * i]), "at"))
                value_put_pair(&dated, event.items[2 * i], event.items[2 * i + 1]);
        value_put(&dated, "at", date);
        add_event_or_mark(reader->history, &dated);
        arena_clear(&arena);
    }
    arena_free(&arena);
}

static double last_time(void *context, const char *world)
{
    struct history_reader *reader = context;
    const struct replayed_clock *clock = clock_of(reader, text_of(world));
    return reader->history->on_game_clock ? clock->game_ms : clock->date_ms;
}

static struct filter *read_filter(const struct arguments *arguments)
{
    static const char *const options[] = {[FILTER_WORLDS] = "world",
                                          [FILTER_ZONES] = "zone",
                                          [FILTER_OWNERS] = "owner",
                                          [FILTER_ENTITIES] = "entity"};
    struct filter *filter = filter_new();
    for (enum filter_field field = 0; field < COUNT_OF(options); field++) {
        const char *name = NULL;
        for (size_t i = 0; (name = argument_at(arguments, options[field], i)); i++)
            filter_add(filter, field, text_of(name));
    }
    return filter;
}

static bool has_form(const struct arguments *arguments, enum time_form form)
{
    return time_arg_form(arguments, "since") == form || time_arg_form(arguments, "until") == form;
}

/* This and the next two return false after a usage error. */
static bool read_game_range(const struct arguments *arguments, struct history *history)
{
    history->on_game_clock = true;
    if (!time_arg_duration(arguments, "since", &history->since) ||
        !time_arg_duration(arguments, "until", &history->until))
        return false;
    if (history->since > history->until)
        command_usage_error(arguments, "--since is later than --until");
    return history->since <= history->until;
}

static bool check_times(const struct arguments *arguments)
{
    static const char *const names[] = {"since", "until"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *text = argument_text(arguments, names[i]);
        if (text && time_arg_form(arguments, names[i]) == TIME_FORM_NONE) {
            command_usage_error(arguments,
                                "--%s needs a game's time such as 90, 5m or 1:02:30, or a time "
                                "such as 20:00 or \"2026-12-24 20:00\", not \"%s\"",
                                names[i], text);
            return false;
        }
    }
    return true;
}

static bool read_range_after_playing(const struct arguments *arguments,
                                     struct history_reader *reader)
{
    struct history *history = reader->history;
    const char *mistake = NULL;
    bool has_dates = !reader->lacks_dates && isfinite(reader->first_ms);
    if (!has_dates && has_form(arguments, TIME_FORM_CALENDAR))
        mistake = "the recording has no dates: say when it began with --start, or give the game's "
                  "time, such as 90, 5m or 1:02:30";
    else if (has_dates && has_form(arguments, TIME_FORM_GAME))
        mistake = "--since and --until must both be times of day, as 20:00 is here, or both the "
                  "game's, such as 90, 5m or 1:02:30";
    if (mistake) {
        command_usage_error(arguments, "%s", mistake);
        return false;
    }
    if (!has_dates) {
        print_line(stderr, "picket: the recording has no dates, so times are the game's, and 20:00 "
                           "is 20 minutes; for a time of day, give --start");
        return read_game_range(arguments, history);
    }
    history->oldest = reader->first_ms;
    if (!time_arg_range_within(arguments, reader->first_ms, reader->last_ms, &history->since,
                               &history->until))
        return false;
    if (history->since > reader->last_ms || history->until < reader->first_ms) {
        struct buffer times = {0};
        print_append_time(&times, reader->first_ms, "from %F %T");
        print_append_time(&times, reader->last_ms, " to %F %T");
        print_line(stderr, "picket: warning: that time is outside the recording, which runs %s",
                   buffer_string(&times));
        buffer_free(&times);
    }
    return true;
}

enum exit_status history_read_recording(const struct arguments *arguments, struct history *history)
{
    struct history_reader reader = {.history = history,
                                    .playback = {.path = arguments->operands[0],
                                                 .requires_date = true,
                                                 .tells_opening_state = true,
                                                 .on_event_map = on_event},
                                    .clocks.key_of = clock_key,
                                    .holds_events = has_form(arguments, TIME_FORM_EITHER) ||
                                                    has_form(arguments, TIME_FORM_CALENDAR),
                                    .first_ms = INFINITY,
                                    .last_ms = -INFINITY};
    if (!check_times(arguments) || !playback_read_start(&reader.playback, arguments) ||
        (!reader.holds_events && !read_game_range(arguments, history)))
        return EXIT_USAGE;
    const char *zones_path = argument_text(arguments, "zones");
    struct zone_file *zones = zones_path ? playback_read_zones(zones_path) : NULL;
    if (zones_path && !zones)
        return EXIT_FAILED;
    reader.filter = read_filter(arguments);
    enum exit_status status = EXIT_DONE;
    if (!playback_run(&reader.playback, zones,
                      (struct playback_hooks){.on_batch = on_batch, .context = &reader}))
        status = EXIT_FAILED;
    else if (reader.holds_events && !read_range_after_playing(arguments, &reader))
        status = EXIT_USAGE;
    else
        add_held_events(&reader);
    history_file_open(history, last_time, &reader);
    filter_free(reader.filter);
    map_free(&reader.clocks);
    buffer_free(&reader.held);
    arena_free(&reader.arena);
    zone_file_free(zones);
    return status;
}
