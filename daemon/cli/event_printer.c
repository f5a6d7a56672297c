#include "daemon/cli/event_printer.h"

#include <math.h>
#include <time.h>

#include "daemon/cli/print.h"
#include "lib/base/memory.h"
#include "proto/clients/c/event_cursor.h"

#define PLAIN ""
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[32m"
#define YELLOW "\033[1;33m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[36m"
#define RESET "\033[0m"

/* A line before it is made printable. */
struct line {
    struct text word;
    const char *colour;
    struct buffer details;
};

struct event_printer event_printer_new(const struct arguments *arguments)
{
    bool json = argument_flag(arguments, "json");
    return (struct event_printer){.json = json, .colour = !json && print_wants_colour(stdout)};
}

/* Adds the field between two phrases, or nothing if it is absent. */
static void add(struct line *line, const char *before, const struct value *map, const char *key,
                const char *after)
{
    struct text text = reply_text(map, key);
    if (!text.data)
        return;
    buffer_append_text(&line->details, text_of(before));
    buffer_append_text(&line->details, text);
    buffer_append_text(&line->details, text_of(after));
}

static void add_zone(struct line *line, const struct value *event)
{
    add(line, "", event, "zone", "");
    add(line, " \"", event, "name", "\"");
    add(line, " [", event, "owner", "]");
    buffer_format(&line->details, ": ");
}

static void add_entity(struct line *line, const struct value *event)
{
    add(line, "", event, "relation", " ");
    add(line, "", event, "faction", " ");
    add(line, "", event, "kind", " ");
    add(line, "", event, "entity", "");
    add(line, " \"", event, "label", "\"");
}

static void add_position(struct line *line, const struct value *event)
{
    const struct value *pos = value_find(event, "pos");
    for (size_t i = 0; i < value_length(pos); i++) {
        double coordinate = 0;
        value_number(&pos->items[i], &coordinate);
        buffer_format(&line->details, "%s%.10g", i ? ", " : " at ",
                      round(coordinate * 10) / 10 + 0);
    }
}

static void tell_presence(struct line *line, const struct value *event)
{
    add_zone(line, event);
    add_entity(line, event);
    if (text_is(reply_text(event, "type"), "change")) {
        add(line, ", still ", event, "to", "");
    } else {
        add(line, ", ", event, "from", "");
        add(line, " -> ", event, "to", "");
    }
    add_position(line, event);
    add(line, " (", event, "reason", ")");
}

static void add_bearing(struct line *line, const struct value *event)
{
    static const char *const winds[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    double bearing = round(reply_number(event, "bearing"));
    if (value_find(event, "bearing") && bearing >= 0 && bearing <= 360)
        buffer_format(&line->details, ", bearing %03d (%s)", (int)bearing % 360,
                      winds[(int)(bearing / 45 + 0.5) % 8]);
}

static void tell_intrusion(struct line *line, const struct value *event)
{
    add_zone(line, event);
    if (value_is_true(value_find(event, "already_open"))) {
        buffer_format(&line->details, "already open%s", value_find(event, "entity") ? "; " : "");
        if (!value_find(event, "entity"))
            return;
    }
    add_entity(line, event);
    double distance = reply_number(event, "distance");
    buffer_format(&line->details, ", %.1f %s the edge", fabs(distance),
                  distance > 0 ? "from" : "inside");
    add_position(line, event);
    add_bearing(line, event);
    if (value_find(event, "eta"))
        buffer_format(&line->details, "; arrives in %.0f s", reply_number(event, "eta"));
    if (reply_number(event, "intruders") > 1)
        buffer_format(&line->details, "; %.0f intruders", reply_number(event, "intruders"));
    if (reply_number(event, "intruders") > 1 && reply_number(event, "inside") > 0)
        buffer_format(&line->details, ", %.0f of them inside", reply_number(event, "inside"));
}

static void tell_control(struct line *line, const struct value *event)
{
    struct text status = reply_text(event, "status");
    add_zone(line, event);
    if (text_is(status, "captured")) {
        line->word = TEXT("TAKEN");
        line->colour = RED;
        add(line, "captured by ", event, "faction", "");
    } else if (text_is(status, "capturing")) {
        add(line, "", event, "faction", " is capturing it");
    } else {
        buffer_append_text(&line->details, status);
    }
    print_append_counts(&line->details, "; inside: ", value_find(event, "counts"));
}

static void tell_clear(struct line *line, const struct value *event)
{
    struct text reason = reply_text(event, "reason");
    add_zone(line, event);
    if (value_is_true(value_find(event, "vanished"))) {
        line->word = TEXT("GONE");
        line->colour = MAGENTA;
        buffer_format(&line->details, "an intruder vanished rather than left: it logged out, died "
                                      "or is no longer reported");
    } else if (value_is_true(value_find(event, "stayed"))) {
        line->word = TEXT("STAYED");
        line->colour = MAGENTA;
        buffer_format(&line->details, "an intruder is still there, but no longer counts");
    } else if (text_is(reason, "quiet")) {
        buffer_format(&line->details, "no intruder is left");
    } else if (text_is(reason, "offline")) {
        line->word = TEXT("LOST");
        line->colour = MAGENTA;
        buffer_format(&line->details, "contact lost during the alarm; intruders may remain");
    } else if (text_is(reason, "handover")) {
        line->word = TEXT("moved");
        line->colour = CYAN;
        buffer_format(&line->details, "the alarm of epoch %.0f is void; that of a later one stands",
                      reply_number(event, "epoch"));
    } else {
        line->word = TEXT("ENDED");
        line->colour = CYAN;
        if (text_is(reason, "disarmed"))
            buffer_format(&line->details, "the zone was disarmed; enemies may remain");
        else if (text_is(reason, "anchor"))
            buffer_format(&line->details, "the entity that the zone follows is gone");
        else
            add(line, "the alarm was ended by the ", event, "reason", "");
    }
}

static void tell_online(struct line *line, const struct value *event)
{
    buffer_format(&line->details, "the game is reporting");
    add(line, " to node ", event, "node", "");
    if (reply_number(event, "epoch") > 1)
        buffer_format(&line->details, "; epoch %.0f ends all earlier alarms",
                      reply_number(event, "epoch"));
}

static void tell_offline(struct line *line, const struct value *event)
{
    if (text_is(reply_text(event, "reason"), "handover")) {
        line->word = TEXT("moved");
        line->colour = CYAN;
        buffer_format(&line->details, "epoch %.0f is over", reply_number(event, "epoch"));
        add(line, " at node ", event, "node", "");
        buffer_format(&line->details, ": the world goes on in a later one");
        return;
    }
    buffer_format(&line->details, "contact lost: the game is silent, and its zones are unwatched");
}

static void tell_gap(struct line *line, const struct value *event)
{
    buffer_format(&line->details, "%.0f events were pruned before they were relayed",
                  reply_number(event, "seq") - reply_number(event, "after"));
    add(line, " by node ", event, "node", "");
}

static void add_names(struct line *line, const char *before, const struct value *event,
                      const char *key)
{
    enum { SHOWN_MAX = 5 };
    print_append_names(&line->details, before, value_find(event, key), SHOWN_MAX);
}

static void tell_config(struct line *line, const struct value *event)
{
    add(line, "", event, "action", "");
    add(line, " ", event, "owner", "");
    add(line, " sees ", event, "faction", "");
    add(line, " as ", event, "relation", "");
    add_names(line, " ", event, "zones");
    add_names(line, "; added ", event, "added");
    add_names(line, "; removed ", event, "removed");
    add_names(line, "; changed ", event, "changed");
    add_names(line, "; new ", event, "settings");
    add_names(line, "; fields ", event, "fields");
    add(line, "; by ", event, "by", "");
    if (value_find(event, "errors")) {
        line->colour = YELLOW;
        buffer_format(&line->details, ": the old zones stay in force");
    }
}

static const struct {
    const char *type, *word, *colour;
    void (*tell)(struct line *line, const struct value *event);
} styles[] = {
    {"enter", "enter", PLAIN, tell_presence},      {"exit", "exit", FAINT, tell_presence},
    {"change", "change", PLAIN, tell_presence},    {"alarm", "ALARM", YELLOW, tell_intrusion},
    {"breach", "BREACH", RED, tell_intrusion},     {"clear", "CLEAR", GREEN, tell_clear},
    {"online", "online", CYAN, tell_online},       {"offline", "OFFLINE", MAGENTA, tell_offline},
    {"config", "config", CYAN, tell_config},       {"gap", "GAP", MAGENTA, tell_gap},
    {"escalate", "ESCALATE", RED, tell_intrusion}, {"inbound", "INBOUND", YELLOW, tell_intrusion},
    {"control", "control", YELLOW, tell_control},
};

static void append_clock(struct buffer *out, const struct event_printer *printer,
                         const struct value *event)
{
    if (printer->game_clock) {
        buffer_format(out, "%9.2f", reply_number(event, "time"));
        return;
    }
    double now_ms = (double)time(NULL) * 1000;
    double at_ms = value_find(event, "at") ? reply_number(event, "at") : now_ms;
    print_append_time(out, at_ms, fabs(now_ms - at_ms) < 12 * 3600e3 ? "%T" : "%F %T");
}

/* `event` gives the time and the world, and may be NULL. Frees the line. */
static void print_one(const struct event_printer *printer, const struct value *event,
                      struct line *line)
{
    struct buffer raw = {0};
    struct buffer shown = {0};
    append_clock(&raw, printer, event);
    struct text world = reply_text(event, "world");
    buffer_format(&raw, "  %.*s%s%-8.*s ", TEXT_ARGS(world), world.size ? "  " : "",
                  TEXT_ARGS(line->word));
    buffer_append_text(&raw, buffer_text(&line->details));
    text_append_printable(&shown, buffer_text(&raw));
    bool coloured = printer->colour && *line->colour;
    fprintf(printer->json ? stderr : stdout, "%s%s%s\n", coloured ? line->colour : "",
            buffer_string(&shown), coloured ? RESET : "");
    buffer_free(&raw);
    buffer_free(&shown);
    buffer_free(&line->details);
}

void event_printer_event(const struct event_printer *printer, const struct value *event)
{
    if (printer->json) {
        print_json_line(event);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (text_is(reply_text(event, "type"), styles[i].type)) {
            struct line line = {.word = text_of(styles[i].word), .colour = styles[i].colour};
            styles[i].tell(&line, event);
            print_one(printer, event, &line);
            print_lines(stdout, "    ", value_find(event, "errors"));
        }
    }
}

static void print_open_alarm(const struct value *world, const struct value *zone, void *printer)
{
    bool breached = text_is(reply_text(zone, "status"), "breach");
    struct line line = {.word = text_of(breached ? "BREACH" : "ALARM"),
                        .colour = breached ? RED : YELLOW};
    add_zone(&line, zone);
    buffer_format(&line.details, "already open, since event %.0f", reply_number(zone, "episode"));
    print_one(printer, world, &line);
}

void event_printer_open_alarms(const struct event_printer *printer, const struct value *reply)
{
    open_alarms_visit(reply, print_open_alarm, (void *)printer);
}

void event_printer_gap(const struct event_printer *printer)
{
    struct line line = {.word = TEXT("GAP"), .colour = MAGENTA};
    buffer_format(&line.details,
                  "some events were missed: they were pruned, or the journal is a new one");
    print_one(printer, NULL, &line);
}

void event_printer_contact_lost(const struct event_printer *printer, const char *source,
                                const char *cause)
{
    struct line line = {.word = TEXT("LOST"), .colour = MAGENTA};
    buffer_format(&line.details, "contact lost with %s (%s); trying again", source, cause);
    print_one(printer, NULL, &line);
}
