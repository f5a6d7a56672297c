/* The journal is read from the start of the range up to the present. That shows every span that was
 * going on at the start, for it has either ended since or is in `state`. Only for those is the
 * journal then searched backward, so a long journal costs little more than a short one. */
#include "daemon/cli/history_from_daemon.h"

#include "daemon/cli/print.h"
#include "daemon/journal/event_filter.h"
#include "daemon/util/clock.h"
#include "proto/clients/c/event_cursor.h"

enum { PAGE_EVENTS = 10000, LOOK_BACK_GROWTH = 4 };

/* The search for a span's start goes back in ever longer steps. For a span that may not exist, it
 * gives up after `short_look_ms`. */
static const double first_look_ms = 1e3, short_look_ms = 1800e3;

/* A span that began before the range. Its events are set aside until its start is found. */
struct carried_span {
    struct text key;
    struct span_source source;
    bool has_start, has_end;
    bool is_certain; /* false where a `control` event may be the first of its span */
};

struct daemon_history {
    const struct arguments *arguments;
    struct client_connection *connection;
    struct history *history;
    double last_seq, now;
    bool has_warned;
    struct map carried;
    ARRAY(struct value) set_aside;
    ARRAY(struct span_source) ongoing;
    struct arena arena;
};

struct scan {
    double since, until;
    /* Takes the place of the options' filters, unless it is NULL. */
    void (*pack_filters)(const struct daemon_history *reader, const struct scan *scan,
                         struct pack_open *request);
    bool is_for_visits;
    void (*take)(struct daemon_history *reader, const struct value *event);
};

static struct text carried_key(const void *carried)
{
    return ((const struct carried_span *)carried)->key;
}

static void warn_of_loss(const char *what, double at_ms, const char *why)
{
    struct buffer time = {0};
    print_append_time(&time, at_ms, "%F %T");
    print_line(stderr, "picket: warning: %s before %s %s", what, buffer_string(&time), why);
    buffer_free(&time);
}

/* Learns of the oldest event that is kept, and of when the daemon was down. */
static bool read_start(struct daemon_history *reader)
{
    struct history *history = reader->history;
    struct pack_open request = client_connection_begin(reader->connection, "events");
    pack_natural(pack_key(&request, "after"), 0);
    pack_natural(pack_key(&request, "since"), 1);
    pack_natural(pack_key(&request, "limit"), 1);
    const struct value *reply = remote_call(reader->connection, &request);
    const struct value *events = value_find(reply, "events");
    const struct value *down = value_find(reply, "down");
    history->oldest = value_length(events) ? reply_number(events->items, "at") : reader->now;
    if (value_is_true(value_find(reply, "gap")) && history->oldest > history->since)
        warn_of_loss("events", history->oldest, "are no longer kept");
    for (size_t i = 0; i < value_length(down); i++) {
        double to = INFINITY;
        value_number(value_find(&down->items[i], "to"), &to);
        history_add_downtime(history, reply_number(&down->items[i], "from"), to,
                             reply_text(&down->items[i], "reason"));
    }
    return reply != NULL;
}

static bool scan_events(struct daemon_history *reader, const struct scan *scan)
{
    struct event_cursor cursor = {.is_set = true};
    for (bool more = true; more && (double)cursor.after < reader->last_seq;) {
        struct pack_open request = client_connection_begin(reader->connection, "events");
        if (scan->pack_filters)
            scan->pack_filters(reader, scan, &request);
        else
            remote_pack_filters(reader->arguments, &request);
        event_cursor_pack(&cursor, &request);
        pack_natural(pack_key(&request, "limit"), PAGE_EVENTS);
        if (scan->since > 0)
            pack_natural(pack_key(&request, "since"), (uint64_t)scan->since);
        if (isfinite(scan->until))
            pack_natural(pack_key(&request, "until"), (uint64_t)scan->until);
        const struct value *reply = remote_call(reader->connection, &request);
        if (!reply)
            return false;
        const struct value *events = value_find(reply, "events");
        if (cursor.after > 0 && value_is_true(value_find(reply, "gap")) && !reader->has_warned) {
            reader->has_warned = true;
            warn_of_loss("some events",
                         value_length(events) ? reply_number(events->items, "at") : reader->now,
                         "are damaged or were dropped just now, so some lines may be wrong");
        }
        for (size_t i = 0; i < value_length(events); i++)
            if (reply_number(&events->items[i], "seq") <= reader->last_seq)
                scan->take(reader, &events->items[i]);
        event_cursor_advance(&cursor, reply);
        more = value_is_true(value_find(reply, "more"));
    }
    return true;
}

static struct carried_span *carry(struct daemon_history *reader, struct text key,
                                  struct span_source source)
{
    struct carried_span *carried = arena_take(&reader->arena, 1, sizeof *carried);
    *carried = (struct carried_span){
        .key = arena_copy(&reader->arena, key), .source = source, .is_certain = true};
    map_add(&reader->carried, carried);
    return carried;
}

static void set_aside(struct daemon_history *reader, const struct value *event)
{
    *ARRAY_ADD(&reader->set_aside) = value_copy(event, &reader->arena);
}

static void take_event(struct daemon_history *reader, const struct value *event)
{
    struct history *history = reader->history;
    struct span_source source;
    if (history->since <= history->oldest || !span_source_of_event(event, &source)) {
        history_add_event(history, event);
        return;
    }
    struct text key = history_key(history, &source);
    struct carried_span *carried = map_find(&reader->carried, key);
    if (!carried && !span_begins_with(event) && !history_is_open(history, key)) {
        struct value *kept = arena_take(&reader->arena, 1, sizeof *kept);
        *kept = value_copy(event, &reader->arena);
        carried = carry(reader, key, (struct span_source){source.type, kept, kept, kept});
        carried->is_certain = source.type != SPAN_CONTROL || span_ends_with(event);
    }
    if (carried && !carried->has_end) {
        carried->has_end = span_ends_with(event);
        set_aside(reader, event);
    } else {
        history_add_event(history, event);
    }
}

static void take_ongoing(struct daemon_history *reader, struct span_source source)
{
    struct text key = history_key(reader->history, &source);
    if (history_is_open(reader->history, key)) {
        history_add_ongoing(reader->history, &source);
        return;
    }
    if (!map_find(&reader->carried, key))
        carry(reader, key, source);
    *ARRAY_ADD(&reader->ongoing) = source;
}

static void take_zone(struct daemon_history *reader, const struct value *world,
                      const struct value *zone)
{
    struct text control = reply_text(zone, "control");
    const struct value *present = value_find(zone, "present");
    if (!text_is(reply_text(zone, "status"), "clear"))
        take_ongoing(reader, (struct span_source){SPAN_ALARM, world, zone, NULL});
    if (control.size && !text_is(control, "held"))
        take_ongoing(reader, (struct span_source){SPAN_CONTROL, world, zone, NULL});
    for (size_t i = 0; i < value_length(present); i++)
        take_ongoing(reader, (struct span_source){SPAN_VISIT, world, zone, &present->items[i]});
}

static void take_state(struct daemon_history *reader, const struct value *state)
{
    const struct value *worlds = value_find(state, "worlds");
    for (size_t w = 0; w < value_length(worlds); w++) {
        const struct value *zones = value_find(&worlds->items[w], "zones");
        for (size_t z = 0; z < value_length(zones); z++)
            take_zone(reader, &worlds->items[w], &zones->items[z]);
    }
}

static void take_earlier_event(struct daemon_history *reader, const struct value *event)
{
    struct span_source source;
    if (!span_source_of_event(event, &source))
        return;
    struct carried_span *carried =
        map_find(&reader->carried, history_key(reader->history, &source));
    if (!carried)
        return;
    set_aside(reader, event);
    carried->has_start |= span_begins_with(event) || source.type == SPAN_CONTROL;
}

static bool is_of_kind(const struct carried_span *carried, bool is_for_visits)
{
    return (carried->source.type == SPAN_VISIT) == is_for_visits;
}

/* Adds a filter for the names that the spans still sought have under `key`, unless they are too
 * many for one. */
static void pack_names(const struct daemon_history *reader, const struct scan *scan,
                       struct pack_open *request, const char *filter, const char *key)
{
    struct map names = {.key_of = map_string_key};
    struct arena arena = {0};
    size_t iter = 0;
    for (const struct carried_span *span = NULL; (span = map_next(&reader->carried, &iter));) {
        const struct value *map = strcmp(key, "entity") == 0 ? span->source.entity
                                  : strcmp(key, "zone") == 0 ? span->source.zone
                                                             : span->source.world;
        struct text name = reply_text(map, key);
        if (is_of_kind(span, scan->is_for_visits) && name.size && !map_find(&names, name))
            map_add(&names, arena_copy(&arena, name).data);
    }
    if (names.count <= FILTER_NAMES_MAX) {
        pack_list(pack_key(request, filter), names.count);
        iter = 0;
        for (const char *name = NULL; (name = map_next(&names, &iter));)
            pack_string(request->out, name);
    }
    map_free(&names);
    arena_free(&arena);
}

static void pack_sought(const struct daemon_history *reader, const struct scan *scan,
                        struct pack_open *request)
{
    static const char *const types[] = {"alarm", "breach", "clear", "control"};
    pack_names(reader, scan, request, "worlds", "world");
    pack_names(reader, scan, request, "zones", "zone");
    if (scan->is_for_visits) {
        pack_names(reader, scan, request, "entities", "entity");
        return;
    }
    pack_list(pack_key(request, "types"), COUNT_OF(types));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        pack_string(request->out, types[i]);
}

/* Forgets the spans whose start has been found. Returns whether any other is worth seeking. It is
 * called between scans, since the rest of a span may be on a later page than its start. */
static bool keep_sought(struct daemon_history *reader, bool is_for_visits, bool is_short_look)
{
    struct map kept = {.key_of = carried_key};
    bool is_any_sought = false;
    size_t iter = 0;
    for (const struct carried_span *span = NULL; (span = map_next(&reader->carried, &iter));) {
        if (span->has_start)
            continue;
        map_add(&kept, span);
        is_any_sought |= is_of_kind(span, is_for_visits) && (span->is_certain || is_short_look);
    }
    map_free(&reader->carried);
    reader->carried = kept;
    return is_any_sought;
}

static bool look_back(struct daemon_history *reader, bool is_for_visits)
{
    const struct history *history = reader->history;
    struct scan scan = {.since = floor(fmin(history->since, reader->now + 86400e3)),
                        .pack_filters = pack_sought,
                        .is_for_visits = is_for_visits,
                        .take = take_earlier_event};
    double length = first_look_ms;
    while (scan.since > history->oldest &&
           keep_sought(reader, is_for_visits, length <= short_look_ms)) {
        scan.until = scan.since - 1;
        scan.since -= length;
        length *= LOOK_BACK_GROWTH;
        if (!scan_events(reader, &scan))
            return false;
    }
    return true;
}

static int compare_events(const void *left, const void *right)
{
    double a = reply_number(left, "seq");
    double b = reply_number(right, "seq");
    return (a > b) - (a < b);
}

static double present_time(void *reader, const char *world)
{
    (void)world;
    return ((struct daemon_history *)reader)->now;
}

static bool read_spans(struct daemon_history *reader, const struct value *state)
{
    struct history *history = reader->history;
    struct scan range = {.since = floor(history->since), .until = INFINITY, .take = take_event};
    if (!read_start(reader) || !scan_events(reader, &range))
        return false;
    take_state(reader, state);
    history_file_open(history, present_time, reader);
    if (!look_back(reader, true) || !look_back(reader, false))
        return false;
    if (reader->set_aside.count)
        qsort(reader->set_aside.items, reader->set_aside.count, sizeof *reader->set_aside.items,
              compare_events);
    for (size_t i = 0; i < reader->set_aside.count; i++)
        history_add_event(history, &reader->set_aside.items[i]);
    for (size_t i = 0; i < reader->ongoing.count; i++)
        history_add_ongoing(history, &reader->ongoing.items[i]);
    history_file_open(history, present_time, reader);
    return true;
}

bool history_read_daemon(const struct arguments *arguments, struct client_connection *connection,
                         void *history)
{
    struct pack_open request = client_connection_begin(connection, "state");
    remote_pack_filters(arguments, &request);
    const struct value *reply = remote_call(connection, &request);
    if (!reply)
        return false;
    struct daemon_history reader = {.arguments = arguments,
                                    .connection = connection,
                                    .history = history,
                                    .last_seq = reply_number(reply, "seq"),
                                    .now = (double)clock_unix_ms(),
                                    .carried.key_of = carried_key};
    struct value state = value_copy(reply, &reader.arena);
    bool is_done = read_spans(&reader, &state);
    map_free(&reader.carried);
    free(reader.set_aside.items);
    free(reader.ongoing.items);
    arena_free(&reader.arena);
    return is_done;
}
