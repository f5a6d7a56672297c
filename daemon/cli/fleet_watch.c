#include "daemon/cli/fleet_watch.h"

#include "daemon/cli/show.h"
#include "daemon/fleet/downlink.h"
#include "daemon/store/filter.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/formats/json.h"
#include "proto/unpack.h"

static const double retry_seconds = 0.25;

/* One journal's events have all been shown from `first` to `last`. One that comes early is shown
 * at once, for its node may be dead, and again if it comes in its turn. */
struct progress {
    uint64_t first, last;
    char journal[];
};

struct watcher {
    const struct follower *follower;
    struct filter *filter;
    struct downlink downlink;
    struct map journals;
    struct arena arena;
    bool is_lost;
};

static struct text progress_key(const void *progress)
{
    return text_of(((const struct progress *)progress)->journal);
}

static bool is_duplicate(struct watcher *watcher, const struct value *event, bool is_gap)
{
    struct text journal = field_text(event, "journal");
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
        .type = field_text(event, "type"),
        .world = field_text(event, "world"),
        .zone = field_text(event, "zone"),
        .owner = field_text(event, "owner"),
        .entity = field_text(event, "entity"),
    };
    return filter_passes_event(watcher->filter, &head);
}

static void show_event(struct watcher *watcher, struct text json)
{
    const struct ticker *ticker = &watcher->follower->ticker;
    struct value event = {0};
    arena_clear(&watcher->arena);
    if (!json_parse(json, &watcher->arena, &event, &(struct json_error){0}) ||
        event.type != VALUE_MAP) {
        show_line(stderr, "picket: message %ju of the stream is no event",
                  (uintmax_t)watcher->downlink.position);
        return;
    }
    bool is_gap = text_is(field_text(&event, "type"), "gap");
    if (is_duplicate(watcher, &event, is_gap) || (!is_gap && !is_wanted(watcher, &event)))
        return;
    struct value placed = value_new_map(&watcher->arena, event.count + 1);
    placed.count = event.count;
    for (size_t i = 0; i < 2 * (size_t)event.count; i++)
        placed.items[i] = event.items[i];
    value_put(&placed, "stream_seq", value_of_natural(watcher->downlink.position));
    ticker_event(ticker, &placed);
}

static void read_once(struct watcher *watcher, double deadline)
{
    const struct follower *follower = watcher->follower;
    struct text json = {0};
    enum downlink_news news = downlink_read(&watcher->downlink, &json);
    if (news == DOWNLINK_EVENT)
        show_event(watcher, json);
    else if (news == DOWNLINK_GAP)
        ticker_gap(&follower->ticker);
    else if (news == DOWNLINK_LOST && !watcher->is_lost)
        ticker_contact_lost(&follower->ticker, "NATS", watcher->downlink.trouble.text);
    else if (news != DOWNLINK_LOST && watcher->is_lost)
        show_line(stderr, "picket: watching the fleet again");
    watcher->is_lost = news == DOWNLINK_LOST;
    if (watcher->is_lost)
        platform_await(PLATFORM_NO_SOCKET, 0, follower->options.waker,
                       fmin(platform_seconds() + retry_seconds, deadline));
}

/* The filter that a daemon would make of the same options. NULL after saying why not. */
static struct filter *read_filter(const struct follower *follower, struct arena *arena)
{
    struct buffer bytes = {0};
    struct pack_open map = pack_open_map(&bytes);
    remote_pack_filters(follower->filters, &map);
    pack_value(pack_key(&map, "types"), &follower->types);
    pack_close(&map);
    struct text rest = buffer_text(&bytes);
    struct value request = {0};
    struct refusal refusal = {0};
    unpack_value(&rest, SIZE_MAX, arena, &request);
    struct filter *filter = filter_read(&request, &refusal);
    if (!filter)
        command_fail("cannot watch: %s", refusal.message);
    buffer_free(&bytes);
    return filter;
}

static bool watch_until(struct watcher *watcher, double deadline)
{
    const struct follower *follower = watcher->follower;
    struct downlink *downlink = &watcher->downlink;
    bool is_open = downlink_open(downlink, argument_text(follower->filters, "nats"),
                                 argument_text(follower->filters, "credentials"));
    if (is_open)
        show_line(stderr,
                  "picket: watching the fleet after message %ju; `picket status` lists alarms that "
                  "are open already",
                  (uintmax_t)downlink->position);
    while (is_open && !waker_is_stopped(follower->options.waker) && platform_seconds() < deadline) {
        read_once(watcher, deadline);
        if (!follow_flush())
            return false;
        if (watcher->is_lost && broker_has_given_up(&downlink->broker)) {
            downlink->trouble = (struct trouble){"it no longer takes the credentials"};
            is_open = false;
        }
    }
    if (!is_open)
        command_fail("cannot watch NATS: %s", downlink->trouble.text);
    return is_open;
}

bool fleet_watch(const struct follower *follower, double deadline)
{
    struct watcher watcher = {
        .follower = follower,
        .downlink = {.has_position = follower->bookmark.is_set,
                     .position = follower->bookmark.after},
        .journals.key_of = progress_key,
    };
    watcher.filter = read_filter(follower, &watcher.arena);
    bool is_done = watcher.filter && watch_until(&watcher, deadline);
    downlink_close(&watcher.downlink);
    size_t cursor = 0;
    for (void *progress = NULL; (progress = map_next(&watcher.journals, &cursor));)
        free(progress);
    map_free(&watcher.journals);
    filter_free(watcher.filter);
    arena_free(&watcher.arena);
    return is_done;
}
