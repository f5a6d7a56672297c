#include "daemon/fleet/nats/capture_scan.h"

#include "daemon/journal/feed.h"
#include "lib/codec/unpack.h"

static const char *name_of(const struct value *event, const char *key, struct arena *arena)
{
    return arena_copy(arena, value_text(value_find(event, key))).data;
}

static bool take_page(void *context, const struct event_page *page)
{
    struct capture_scan *scan = context;
    struct arena arena = {0};
    struct value event = {0};
    struct text rest = buffer_text(&page->events);
    while (rest.size && unpack_value(&rest, SIZE_MAX, &arena, &event) == UNPACK_OK) {
        const char *world = name_of(&event, "world", &arena);
        const char *zone = name_of(&event, "zone", &arena);
        uint64_t seq = 0;
        value_natural(value_find(&event, "seq"), &seq);
        if (world && zone && seq <= scan->last_seq &&
            text_is(value_text(value_find(&event, "status")), "captured"))
            fleet_on_capture(scan->fleet, world, zone, value_text(value_find(&event, "owner")),
                             value_text(value_find(&event, "faction")));
        arena_clear(&arena);
    }
    arena_free(&arena);
    if (page->is_broken)
        capture_scan_stop(scan);
    return true;
}

void capture_scan_start(struct capture_scan *scan, const struct nats_session *session,
                        uint64_t relayed_seq)
{
    struct filter *filter = filter_new();
    filter_add(filter, FILTER_TYPES, text_of(event_type_name(EVENT_CONTROL)));
    *scan = (struct capture_scan){
        .fleet = session->fleet,
        .feed = feed_new(session->journal, filter, relayed_seq, take_page, scan),
        .last_seq = session->journal->stored_seq};
    feed_resume(scan->feed);
}

bool capture_scan_is_over(struct capture_scan *scan)
{
    if (scan->feed && feed_cursor(scan->feed) >= scan->last_seq)
        capture_scan_stop(scan);
    return !scan->feed;
}

void capture_scan_stop(struct capture_scan *scan)
{
    feed_free(scan->feed);
    scan->feed = NULL;
}
