#include <csv.h>

#include "daemon/cli/chronicle.h"
#include "daemon/cli/moment.h"
#include "daemon/cli/remote.h"
#include "daemon/cli/show.h"
#include "proto/clients/c/bookmark.h"

enum { PAGE_EVENTS = 10000, COLUMNS = 12 };

static const char *const titles[COLUMNS] = {"type",   "world", "zone",    "owner",
                                            "entity", "label", "faction", "relation",
                                            "level",  "from",  "to",      "ended"};

/* A span as text. Cells that are unknown are absent. */
struct line {
    struct text cells[COLUMNS];
    struct buffer from, to;
};

static struct text time_cell(struct buffer *room, double at_ms, const char *format)
{
    room->size = 0;
    if (!isfinite(at_ms))
        return (struct text){0};
    show_append_time(room, at_ms, format);
    return buffer_text(room);
}

static void fill_line(struct line *line, const struct span *span, const char *time_format)
{
    const struct text cells[COLUMNS] = {
        text_of(span->is_alarm ? "alarm" : "visit"),
        span->world,
        span->zone,
        span->owner,
        span->entity,
        span->label,
        span->faction,
        span->relation,
        text_of(span->reached_inside ? "inside" : "ring"),
        time_cell(&line->from, span->from_ms, time_format),
        time_cell(&line->to, span->to_ms, time_format),
        span->ending,
    };
    memcpy(line->cells, cells, sizeof cells);
}

static void print_json(const struct line *line, const struct span *span)
{
    struct value items[2 * (COLUMNS + 2)];
    struct value map = {.type = VALUE_MAP, .items = items};
    for (size_t i = 0; i < COLUMNS; i++)
        value_put(&map, titles[i], value_of_text(line->cells[i]));
    value_put(&map, "from_at", value_of_real(span->from_ms));
    value_put(&map, "to_at", value_of_real(span->to_ms));
    show_json(&map);
}

/* A spreadsheet runs a cell that begins like a formula, even in quotes. */
static void print_csv_cell(struct text text)
{
    struct buffer cell = {0};
    size_t blanks = 0;
    while (blanks < text.size && text.data[blanks] == ' ')
        blanks++;
    if (blanks < text.size && strchr("=+-@", text.data[blanks]))
        buffer_append(&cell, "'", 1);
    text_append_printable(&cell, text);
    if (cell.size > 0)
        csv_fwrite(stdout, cell.data, cell.size);
    buffer_free(&cell);
}

static void print_csv(const struct line *line)
{
    for (size_t i = 0; i < COLUMNS; i++) {
        print_csv_cell(line->cells[i]);
        putchar(i + 1 < COLUMNS ? ',' : '\n');
    }
}

static void add_to_grid(struct grid *grid, const struct line *line)
{
    for (size_t i = 0; i < COLUMNS; i++) {
        if (!line->cells[i].data && strcmp(titles[i], "from") == 0)
            grid_add(grid, TEXT("(earlier)"));
        else if (!line->cells[i].data && strcmp(titles[i], "to") == 0)
            grid_add(grid, TEXT("(still)"));
        else
            grid_add(grid, line->cells[i]);
    }
}

static void print_spans(const struct arguments *arguments, const struct chronicle *chronicle)
{
    bool json = argument_flag(arguments, "json");
    bool csv = argument_flag(arguments, "csv");
    struct grid grid = {.columns = COLUMNS};
    struct line line = {0};
    for (size_t i = 0; i < COLUMNS; i++)
        line.cells[i] = text_of(titles[i]);
    if (csv)
        print_csv(&line);
    else if (!json && chronicle->spans.count > 0)
        add_to_grid(&grid, &line);
    for (size_t i = 0; i < chronicle->spans.count; i++) {
        const struct span *span = chronicle->spans.items[i];
        if (span->is_alarm && argument_flag(arguments, "entity"))
            continue;
        fill_line(&line, span, json ? "%FT%T%z" : "%F %T");
        if (json)
            print_json(&line, span);
        else if (csv)
            print_csv(&line);
        else
            add_to_grid(&grid, &line);
    }
    grid_finish(&grid, "");
    buffer_free(&line.from);
    buffer_free(&line.to);
    if (chronicle->spans.count == 0)
        show_line(stderr, "picket: no visit or alarm matches; names must match exactly");
}

/* Warns if the daemon has dropped events from the time asked about. */
static bool check_retention(struct channel *channel, const struct chronicle *chronicle)
{
    struct pack_open request = channel_begin(channel, "events");
    pack_natural(pack_key(&request, "after"), 0);
    pack_natural(pack_key(&request, "limit"), 1);
    const struct value *reply = remote_call(channel, &request);
    const struct value *events = value_find(reply, "events");
    double oldest_ms = value_length(events) ? field_number(events->items, "at") : INFINITY;
    if (value_is_true(value_find(reply, "gap")) && oldest_ms > chronicle->since_ms) {
        struct buffer room = {0};
        struct text oldest = time_cell(&room, oldest_ms, "%F %T");
        show_line(stderr, "picket: warning: events before %.*s are no longer kept",
                  TEXT_ARGS(oldest.data ? oldest : TEXT("now")));
        buffer_free(&room);
    }
    return reply != NULL;
}

/* Reads all that is kept, whatever the time asked about: a visit may begin and end outside it. */
static bool read_events(const struct arguments *arguments, struct channel *channel,
                        struct chronicle *chronicle, double last_seq)
{
    struct bookmark bookmark = {.is_set = true};
    for (bool more = true; more && (double)bookmark.after < last_seq;) {
        struct pack_open request = channel_begin(channel, "events");
        remote_pack_filters(arguments, &request);
        bookmark_pack(&bookmark, &request);
        pack_natural(pack_key(&request, "limit"), PAGE_EVENTS);
        const struct value *reply = remote_call(channel, &request);
        if (!reply)
            return false;
        if (bookmark.after > 0 && value_is_true(value_find(reply, "gap"))) {
            command_fail("the daemon dropped old events while they were being read: ask again");
            return false;
        }
        const struct value *events = value_find(reply, "events");
        for (size_t i = 0; i < value_length(events); i++)
            if (field_number(&events->items[i], "seq") <= last_seq)
                chronicle_add(chronicle, &events->items[i]);
        bookmark_advance(&bookmark, reply);
        more = value_is_true(value_find(reply, "more"));
    }
    return true;
}

static bool tell_history(const struct arguments *arguments, struct channel *channel,
                         void *chronicle)
{
    struct pack_open request = channel_begin(channel, "state");
    remote_pack_filters(arguments, &request);
    const struct value *reply = remote_call(channel, &request);
    if (!reply)
        return false;
    struct arena arena = {0};
    struct value state = value_copy(reply, &arena);
    bool done = check_retention(channel, chronicle) &&
                read_events(arguments, channel, chronicle, field_number(&state, "seq"));
    if (done) {
        chronicle_finish(chronicle, &state);
        print_spans(arguments, chronicle);
    }
    arena_free(&arena);
    return done;
}

static enum exit_status run(const struct arguments *arguments)
{
    double since_ms = -INFINITY;
    double until_ms = INFINITY;
    if (!moment_argument(arguments, "since", false, &since_ms) ||
        !moment_argument(arguments, "until", true, &until_ms))
        return EXIT_USAGE;
    if (since_ms > until_ms)
        return command_usage_error(arguments, "--since is later than --until");
    if (argument_flag(arguments, "json") && argument_flag(arguments, "csv"))
        return command_usage_error(arguments, "give --json or --csv, not both");
    struct chronicle chronicle = chronicle_new(since_ms, until_ms);
    enum exit_status status = remote_run(arguments, tell_history, &chronicle);
    chronicle_free(&chronicle);
    return status;
}

const struct command history_command = {
    .name = "history",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "list who was in a zone and when, and its alarms",
    .details =
        "Lists, whole, each visit and alarm that overlaps the time asked about. A TIME is local:\n"
        "\"2026-12-24 20:00\", with seconds or an offset if you like; a date; 20:00 for today;\n"
        "or an age such as 90s, 30m, 2h or 7d. Each filter may be repeated.",
    .options =
        (const struct command_option[]){
            {"zone", "ID", "only this zone"},
            {"world", "NAME", "only this world"},
            {"owner", "FACTION", "only this owner's zones"},
            {"entity", "ID", "only this entity's visits, and no alarms"},
            {"since", "TIME", "leave out what ended before"},
            {"until", "TIME", "leave out what began after"},
            {"json", NULL, "print one JSON object a line"},
            {"csv", NULL, "print CSV that is safe to open in a spreadsheet"},
            REMOTE_OPTIONS,
            {0},
        },
    .run = run,
};
