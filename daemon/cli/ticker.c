#include "daemon/cli/ticker.h"

#include <math.h>
#include <time.h>

#include "daemon/cli/show.h"
#include "lib/base/memory.h"
#include "proto/clients/c/bookmark.h"

#define PLAIN ""
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[32m"
#define YELLOW "\033[1;33m"
#define MAGENTA "\033[1;35m"
#define CYAN "\033[36m"
#define RESET "\033[0m"

/* A line before it is made printable. */
struct entry {
    struct text word;
    const char *colour;
    struct buffer story;
};

struct ticker ticker_new(const struct arguments *arguments)
{
    bool json = argument_flag(arguments, "json");
    return (struct ticker){.json = json, .colour = !json && show_wants_colour(stdout)};
}

/* Adds the field between two phrases, or nothing if it is absent. */
static void add(struct entry *entry, const char *before, const struct value *map, const char *key,
                const char *after)
{
    struct text text = field_text(map, key);
    if (!text.data)
        return;
    buffer_append_text(&entry->story, text_of(before));
    buffer_append_text(&entry->story, text);
    buffer_append_text(&entry->story, text_of(after));
}

static void add_zone(struct entry *entry, const struct value *event)
{
    add(entry, "", event, "zone", "");
    add(entry, " \"", event, "name", "\"");
    add(entry, " [", event, "owner", "]");
    buffer_format(&entry->story, ": ");
}

static void add_entity(struct entry *entry, const struct value *event)
{
    add(entry, "", event, "relation", " ");
    add(entry, "", event, "faction", " ");
    add(entry, "", event, "kind", " ");
    add(entry, "", event, "entity", "");
    add(entry, " \"", event, "label", "\"");
}

static void add_position(struct entry *entry, const struct value *event)
{
    const struct value *pos = value_find(event, "pos");
    for (size_t i = 0; i < value_length(pos); i++) {
        double coordinate = 0;
        value_number(&pos->items[i], &coordinate);
        buffer_format(&entry->story, "%s%.10g", i ? ", " : " at ", round(coordinate * 10) / 10 + 0);
    }
}

static void tell_presence(struct entry *entry, const struct value *event)
{
    add_zone(entry, event);
    add_entity(entry, event);
    if (text_is(field_text(event, "type"), "change")) {
        add(entry, ", still ", event, "to", "");
    } else {
        add(entry, ", ", event, "from", "");
        add(entry, " -> ", event, "to", "");
    }
    add_position(entry, event);
    add(entry, " (", event, "reason", ")");
}

static void tell_intrusion(struct entry *entry, const struct value *event)
{
    add_zone(entry, event);
    add_entity(entry, event);
    double distance = field_number(event, "distance");
    buffer_format(&entry->story, ", %.1f %s the edge", fabs(distance),
                  distance > 0 ? "from" : "inside");
    add_position(entry, event);
    if (field_number(event, "intruders") > 1)
        buffer_format(&entry->story, "; %.0f intruders", field_number(event, "intruders"));
}

static void tell_clear(struct entry *entry, const struct value *event)
{
    struct text reason = field_text(event, "reason");
    add_zone(entry, event);
    if (text_is(reason, "quiet")) {
        buffer_format(&entry->story, "no intruder is left");
    } else if (text_is(reason, "offline")) {
        entry->word = TEXT("LOST");
        entry->colour = MAGENTA;
        buffer_format(&entry->story, "contact lost during the alarm; intruders may remain");
    } else if (text_is(reason, "handover")) {
        entry->word = TEXT("moved");
        entry->colour = CYAN;
        buffer_format(&entry->story, "the alarm of epoch %.0f is void; that of a later one stands",
                      field_number(event, "epoch"));
    } else {
        entry->word = TEXT("ENDED");
        entry->colour = CYAN;
        add(entry, "the alarm was ended by the ", event, "reason", "");
    }
}

static void tell_online(struct entry *entry, const struct value *event)
{
    buffer_format(&entry->story, "the game is reporting");
    add(entry, " to node ", event, "node", "");
    if (field_number(event, "epoch") > 1)
        buffer_format(&entry->story, "; epoch %.0f ends all earlier alarms",
                      field_number(event, "epoch"));
}

static void tell_offline(struct entry *entry, const struct value *event)
{
    if (text_is(field_text(event, "reason"), "handover")) {
        entry->word = TEXT("moved");
        entry->colour = CYAN;
        buffer_format(&entry->story, "epoch %.0f is over", field_number(event, "epoch"));
        add(entry, " at node ", event, "node", "");
        buffer_format(&entry->story, ": the world goes on in a later one");
        return;
    }
    buffer_format(&entry->story, "contact lost: the game is silent, and its zones are unwatched");
}

static void tell_gap(struct entry *entry, const struct value *event)
{
    buffer_format(&entry->story, "%.0f events were pruned before they were relayed",
                  field_number(event, "seq") - field_number(event, "after"));
    add(entry, " by node ", event, "node", "");
}

static void add_names(struct entry *entry, const char *before, const struct value *event,
                      const char *key)
{
    enum { SHOWN_MAX = 5 };
    const struct value *names = value_find(event, key);
    for (size_t i = 0; i < value_length(names) && i < SHOWN_MAX; i++)
        buffer_format(&entry->story, "%s%.*s", i ? ", " : before,
                      TEXT_ARGS(value_text(&names->items[i])));
    if (value_length(names) > SHOWN_MAX)
        buffer_format(&entry->story, " and more");
}

static void tell_config(struct entry *entry, const struct value *event)
{
    add(entry, "", event, "action", "");
    add(entry, " ", event, "owner", "");
    add(entry, " sees ", event, "faction", "");
    add(entry, " as ", event, "relation", "");
    add_names(entry, " ", event, "zones");
    add_names(entry, "; added ", event, "added");
    add_names(entry, "; removed ", event, "removed");
    add_names(entry, "; changed ", event, "changed");
    add_names(entry, "; new ", event, "settings");
    if (value_find(event, "errors")) {
        entry->colour = YELLOW;
        buffer_format(&entry->story, ": the old zones stay in force");
    }
}

static const struct {
    const char *type, *word, *colour;
    void (*tell)(struct entry *entry, const struct value *event);
} styles[] = {
    {"enter", "enter", PLAIN, tell_presence},   {"exit", "exit", FAINT, tell_presence},
    {"change", "change", PLAIN, tell_presence}, {"alarm", "ALARM", YELLOW, tell_intrusion},
    {"breach", "BREACH", RED, tell_intrusion},  {"clear", "CLEAR", GREEN, tell_clear},
    {"online", "online", CYAN, tell_online},    {"offline", "OFFLINE", MAGENTA, tell_offline},
    {"config", "config", CYAN, tell_config},    {"gap", "GAP", MAGENTA, tell_gap},
};

static void append_clock(struct buffer *line, const struct ticker *ticker,
                         const struct value *event)
{
    if (ticker->game_clock) {
        buffer_format(line, "%9.2f", field_number(event, "time"));
        return;
    }
    double now_ms = (double)time(NULL) * 1000;
    double at_ms = value_find(event, "at") ? field_number(event, "at") : now_ms;
    show_append_time(line, at_ms, fabs(now_ms - at_ms) < 12 * 3600e3 ? "%T" : "%F %T");
}

/* `event` gives the time and the world, and may be NULL. Frees the entry. */
static void print_entry(const struct ticker *ticker, const struct value *event, struct entry *entry)
{
    struct buffer raw = {0};
    struct buffer line = {0};
    append_clock(&raw, ticker, event);
    struct text world = field_text(event, "world");
    buffer_format(&raw, "  %.*s%s%-7.*s  ", TEXT_ARGS(world), world.size ? "  " : "",
                  TEXT_ARGS(entry->word));
    buffer_append_text(&raw, buffer_text(&entry->story));
    text_append_printable(&line, buffer_text(&raw));
    bool coloured = ticker->colour && *entry->colour;
    fprintf(ticker->json ? stderr : stdout, "%s%s%s\n", coloured ? entry->colour : "",
            buffer_string(&line), coloured ? RESET : "");
    buffer_free(&raw);
    buffer_free(&line);
    buffer_free(&entry->story);
}

void ticker_event(const struct ticker *ticker, const struct value *event)
{
    if (ticker->json) {
        show_json(event);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(styles); i++) {
        if (text_is(field_text(event, "type"), styles[i].type)) {
            struct entry entry = {.word = text_of(styles[i].word), .colour = styles[i].colour};
            styles[i].tell(&entry, event);
            print_entry(ticker, event, &entry);
            show_lines(stdout, "    ", value_find(event, "errors"));
        }
    }
}

static void print_open_alarm(const struct value *world, const struct value *zone, void *ticker)
{
    bool breached = text_is(field_text(zone, "status"), "breach");
    struct entry entry = {.word = text_of(breached ? "BREACH" : "ALARM"),
                          .colour = breached ? RED : YELLOW};
    add_zone(&entry, zone);
    buffer_format(&entry.story, "already open, since event %.0f", field_number(zone, "episode"));
    print_entry(ticker, world, &entry);
}

void ticker_open_alarms(const struct ticker *ticker, const struct value *reply)
{
    open_alarms_visit(reply, print_open_alarm, (void *)ticker);
}

void ticker_gap(const struct ticker *ticker)
{
    struct entry entry = {.word = TEXT("GAP"), .colour = MAGENTA};
    buffer_format(&entry.story,
                  "some events were missed: they were pruned, or the journal is a new one");
    print_entry(ticker, NULL, &entry);
}

void ticker_contact_lost(const struct ticker *ticker, const char *source, const char *cause)
{
    struct entry entry = {.word = TEXT("LOST"), .colour = MAGENTA};
    buffer_format(&entry.story, "contact lost with %s (%s); trying again", source, cause);
    print_entry(ticker, NULL, &entry);
}
