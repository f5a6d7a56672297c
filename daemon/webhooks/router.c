#include "daemon/webhooks/router.h"

#include "daemon/util/clock.h"

#define CURSOR_PREFIX "router of webhooks "

static const double reread_seconds = 5;

void router_init(struct router *router, struct journal *journal)
{
    *router = (struct router){.journal = journal, .seq = journal->stored_seq};
    list_init(&router->all);
    list_init(&router->active);
    list_init(&router->offered);
    snprintf(router->salt, sizeof router->salt, "%s", journal->journal_name);
    size_t iter = 0;
    for (const struct named_cursor *cursor; (cursor = journal_next_cursor(journal, &iter));)
        if (sscanf(cursor->name, CURSOR_PREFIX "%32s", router->salt) == 1)
            router->seq = cursor->seq;
    snprintf(router->cursor_name, sizeof router->cursor_name, CURSOR_PREFIX "%s", router->salt);
}

void router_close(struct router *router)
{
    feed_free(router->feed);
    router->feed = NULL;
    arena_free(&router->scratch);
}

struct offer {
    struct router *router;
    struct event_head event;
};

static void make_offer(void *context, struct filter_entry *entry)
{
    struct offer *offer = context;
    struct webhook_route *route = CONTAINER_OF(entry, struct webhook_route, entry);
    route->on_event(route, &offer->event);
    list_move(&offer->router->offered, &route->in_offered);
}

static void tick_routes(struct router *router)
{
    struct link due;
    list_init(&due);
    if (!list_is_empty(&router->active))
        list_move_all(&due, router->active.next, router->active.previous);
    while (!list_is_empty(&due)) {
        struct webhook_route *route = CONTAINER_OF(due.next, struct webhook_route, in_active);
        list_move(&router->active, &route->in_active);
        if (!route->on_tick(route))
            list_remove(&route->in_active);
    }
}

/* A route stores its own cursor as it takes an event, so before this one passes that. */
static void advance(struct router *router, uint64_t seq)
{
    router->seq = seq;
    journal_set_cursor(router->journal, router->cursor_name, seq);
}

static bool on_page(void *context, const struct event_page *page)
{
    struct router *router = context;
    if (page->has_gap) {
        LIST_EACH(link, &router->all) {
            struct webhook_route *route = CONTAINER_OF(link, struct webhook_route, in_all);
            route->on_gap(route, page->gap_end);
        }
    }
    struct offer offer = {.router = router};
    for (struct text rest = buffer_text(&page->events); rest.size;) {
        event_head_read(&rest, &router->scratch, &offer.event);
        filter_index_find(&router->index, &offer.event, make_offer, &offer);
    }
    advance(router, page->next);
    LIST_EACH(link, &router->offered) {
        struct webhook_route *route = CONTAINER_OF(link, struct webhook_route, in_offered);
        list_remove(link);
        route->on_tick(route);
    }
    if (page->is_broken)
        router->read_not_before = clock_seconds() + reread_seconds;
    return true;
}

void router_add(struct router *router, struct webhook_route *route, const struct filter *filter)
{
    if (!router->feed)
        router->feed = feed_new(router->journal, filter_new(), router->seq, on_page, router);
    advance(router, router->seq);
    list_init(&route->in_offered);
    list_insert(&router->all, &route->in_all);
    list_insert(&router->active, &route->in_active);
    filter_index_add(&router->index, &route->entry, filter);
}

void router_remove(struct router *router, struct webhook_route *route)
{
    filter_index_remove(&router->index, &route->entry);
    list_remove(&route->in_all);
    list_remove(&route->in_active);
}

void router_activate(struct router *router, struct webhook_route *route)
{
    list_move(&router->active, &route->in_active);
}

void router_tick(struct router *router)
{
    if (list_is_empty(&router->all)) {
        feed_free(router->feed);
        router->feed = NULL;
        router->seq = router->journal->stored_seq;
        journal_remove_cursor(router->journal, router->cursor_name);
        return;
    }
    if (clock_seconds() >= router->read_not_before)
        feed_resume(router->feed);
    advance(router, feed_cursor(router->feed));
    tick_routes(router);
}
