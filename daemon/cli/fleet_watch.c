#include "daemon/cli/fleet_watch.h"

#include "daemon/cli/print.h"
#include "daemon/fleet/nats/event_consumer.h"
#include "daemon/fleet/nats/node_states.h"
#include "daemon/journal/event_filter.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/codec/json.h"
#include "lib/codec/unpack.h"

static const double retry_seconds = 0.25;

/* All of one journal's events from `first` to `last` have been shown. An event that arrives ahead
 * of its turn is shown at once, since its node may die before sending those in between; it may then
 * be shown twice. */
struct progress {
    uint64_t first, last;
    char journal[];
};

/* The highest epoch seen of a world. */
struct world_epoch {
    uint64_t epoch;
    char world[];
};

struct watcher {
    const struct subscriber *subscriber;
    struct filter *filter;
    struct event_consumer event_consumer;
    struct buffer filter_request; /* the same filter, for `state` */
    struct map journals, epochs;
    struct arena arena;
    bool is_lost;
};

static struct text progress_key(const void *progress)
{
    return text_of(((const struct progress *)progress)->journal);
}

static struct text world_epoch_key(const void *world_epoch)
{
    return text_of(((const struct world_epoch *)world_epoch)->world);
}

/* Whether a later epoch of its world has begun, as when its node was dead or cut off. */
static bool is_void(struct watcher *watcher, const struct value *event)
{
    struct text world = reply_text(event, "world");
    uint64_t epoch = 0;
    if (!text_is_name(world) || !value_natural(value_find(event, "epoch"), &epoch))
        return false;
    struct world_epoch *highest = map_find(&watcher->epochs, world);
    if (!highest) {
        highest = memory_new(1, sizeof *highest + world.size + 1);
        memcpy(highest->world, world.data, world.size);
        map_add(&watcher->epochs, highest);
    }
    if (epoch > highest->epoch)
        highest->epoch = epoch;
    return epoch < highest->epoch;
}

static bool is_duplicate(struct watcher *watcher, const struct value *event, bool is_gap)
{
    struct text journal = reply_text(event, "journal");
    uint64_t seq = 0;
    if (!text_is_name(journal) || !value_natural(value_find(event, "seq"), &seq) || seq == 0)
        return false;
    struct progress *progress = map_find(&watcher->journals, journal);
    if (!progress) {
        progress = memory_new(1, sizeof *progress + journal.size + 1);
        *progress = (struct progress){seq, seq - 1};
        memcpy(progress->journal, journal.data, journal.size);
        map_add(&watcher->journals, progress);
    }
    if (seq >= progress->first && seq <= progress->last)
        return true;
    if (seq < progress->first)
        progress->first = progress->last = seq;
    else if (is_gap || seq == progress->last + 1)
        progress->last = seq;
    return false;
}

static bool is_wanted(const struct watcher *watcher, const struct value *event)
{
    struct event_head head = {
        .type = reply_text(event, "type"),
        .world = reply_text(event, "world"),
        .zone = reply_text(event, "zone"),
        .owner = reply_text(event, "owner"),
        .entity = reply_text(event, "entity"),
        .relation = reply_text(event, "relation"),
    };
    return filter_passes_event(watcher->filter, &head) &&
           subscriber_wants(watcher->subscriber, event);
}

static void show_event(struct watcher *watcher, struct text json)
{
    const struct event_printer *printer = &watcher->subscriber->printer;
    struct value event = {0};
    arena_clear(&watcher->arena);
    if (!json_parse(json, &watcher->arena, &event, &(struct json_error){0}) ||
        event.type != VALUE_MAP) {
        print_line(stderr, "picket: message %ju of the stream is no event",
                   (uintmax_t)watcher->event_consumer.position);
        return;
    }
    bool is_gap = text_is(reply_text(&event, "type"), "gap");
    bool is_late = is_void(watcher, &event) && !text_is(reply_text(&event, "reason"), "handover");
    if (is_duplicate(watcher, &event, is_gap) || (!is_gap && !is_wanted(watcher, &event)))
        return;
    if (is_late && !printer->json && value_find(&event, "episode"))
        print_line(stdout, "The next line is old news from node %.*s: its world has moved since.",
                   TEXT_ARGS(reply_text(&event, "node")));
    struct value placed = value_new_map(&watcher->arena);
    for (size_t i = 0; i < event.count; i++)
        value_put_pair(&placed, event.items[2 * i], event.items[2 * i + 1]);
    value_put(&placed, "stream_seq", value_of_natural(watcher->event_consumer.position));
    event_printer_event(printer, &placed);
}

static void show_node_alarms(void *context, const char *node, struct text reply)
{
    struct watcher *watcher = context;
    struct value state = {0};
    arena_clear(&watcher->arena);
    if (reply.size && unpack_value(&reply, SIZE_MAX, &watcher->arena, &state) == UNPACK_OK &&
        value_is_true(value_find(&state, "ok")))
        event_printer_open_alarms(&watcher->subscriber->printer, &state);
    else
        print_line(stderr, "picket: node %s does not say which alarms are open there", node);
}

static void show_open_alarms(struct watcher *watcher)
{
    struct nats_error error;
    if (!node_states_ask(&watcher->event_consumer.conn, buffer_text(&watcher->filter_request),
                         show_node_alarms, watcher, &error))
        print_line(stderr, "picket: cannot list the alarms that are open: %s", error.text);
}

static void read_once(struct watcher *watcher, double deadline)
{
    const struct subscriber *subscriber = watcher->subscriber;
    struct text json = {0};
    enum event_consumer_news news = event_consumer_read(&watcher->event_consumer, &json);
    if (news == EVENT_CONSUMER_EVENT)
        show_event(watcher, json);
    else if (news == EVENT_CONSUMER_GAP)
        event_printer_gap(&subscriber->printer);
    else if (news == EVENT_CONSUMER_LOST && !watcher->is_lost)
        event_printer_contact_lost(&subscriber->printer, "NATS",
                                   watcher->event_consumer.error.text);
    else if (news != EVENT_CONSUMER_LOST && watcher->is_lost)
        print_line(stderr, "picket: watching the fleet again");
    if (news == EVENT_CONSUMER_GAP)
        show_open_alarms(watcher);
    watcher->is_lost = news == EVENT_CONSUMER_LOST;
    if (watcher->is_lost)
        platform_await(PLATFORM_NO_SOCKET, 0, subscriber->options.waker,
                       fmin(platform_seconds() + retry_seconds, deadline));
}

/* The filter that a daemon would make of the same options. NULL after saying why not. */
static struct filter *read_filter(const struct subscriber *subscriber, struct buffer *bytes,
                                  struct arena *arena)
{
    struct pack_open map = pack_open_map(bytes);
    remote_pack_filters(subscriber->filters, &map);
    pack_value(pack_key(&map, "types"), &subscriber->types);
    pack_bool(pack_key(&map, "alarmed"), true);
    pack_close(&map);
    struct text rest = buffer_text(bytes);
    struct value request = {0};
    struct refusal refusal = {0};
    unpack_value(&rest, SIZE_MAX, arena, &request);
    struct filter *filter = filter_read(&request, &refusal);
    if (!filter)
        command_fail("cannot watch: %s", refusal.message);
    return filter;
}

static bool watch_until(struct watcher *watcher, double deadline)
{
    const struct subscriber *subscriber = watcher->subscriber;
    struct event_consumer *event_consumer = &watcher->event_consumer;
    bool is_open = event_consumer_open(event_consumer, argument_text(subscriber->filters, "nats"),
                                       argument_text(subscriber->filters, "credentials"));
    if (is_open)
        print_line(stderr, "picket: watching the fleet after message %ju",
                   (uintmax_t)event_consumer->position);
    if (is_open && !subscriber->event_cursor.is_set)
        show_open_alarms(watcher);
    while (is_open && !waker_is_stopped(subscriber->options.waker) &&
           platform_seconds() < deadline) {
        read_once(watcher, deadline);
        if (!subscriber_flush())
            return false;
        if (watcher->is_lost && nats_conn_has_given_up(&event_consumer->conn)) {
            event_consumer->error = (struct nats_error){"it no longer takes the credentials"};
            is_open = false;
        }
    }
    if (!is_open)
        command_fail("cannot watch NATS: %s", event_consumer->error.text);
    return is_open;
}

static void free_items(struct map *map)
{
    size_t cursor = 0;
    for (void *item = NULL; (item = map_next(map, &cursor));)
        free(item);
    map_free(map);
}

bool fleet_watch(const struct subscriber *subscriber, double deadline)
{
    struct watcher watcher = {
        .subscriber = subscriber,
        .event_consumer = {.has_position = subscriber->event_cursor.is_set,
                           .position = subscriber->event_cursor.after},
        .journals.key_of = progress_key,
        .epochs.key_of = world_epoch_key,
    };
    watcher.filter = read_filter(subscriber, &watcher.filter_request, &watcher.arena);
    bool is_done = watcher.filter && watch_until(&watcher, deadline);
    event_consumer_close(&watcher.event_consumer);
    free_items(&watcher.journals);
    free_items(&watcher.epochs);
    buffer_free(&watcher.filter_request);
    filter_free(watcher.filter);
    arena_free(&watcher.arena);
    return is_done;
}
