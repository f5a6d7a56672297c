#include "daemon/webhooks/delivery.h"

#include <stdlib.h>

#include "daemon/journal/forget.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"
#include "daemon/webhooks/cursor_match.h"
#include "daemon/webhooks/event_selection.h"
#include "daemon/webhooks/outbox.h"
#include "daemon/webhooks/restore_notices.h"
#include "lib/codec/pack.h"

/* Reading runs this far ahead of the endpoint, so that even in an outage it passes over events that
 * are of no interest before they are pruned and would look like a gap. */
enum { QUEUE_BYTES = 128 << 10, RUN_TIME_QUEUE_BYTES = 32 << 10 };

/* One event may concern thousands of run-time webhooks, and each request takes a socket. */
enum { WORLD_REQUESTS_MAX = 32, RUN_TIME_REQUESTS_MAX = 256 };

static const double reread_seconds = 5;

struct delivery {
    struct delivery_context *context;
    const struct webhook_settings *settings;
    struct delivery_world *world;
    struct selection selection;
    char *cursor_name, *title;

    struct webhook_route route;
    struct feed *feed; /* NULL unless it is behind the router */
    double read_not_before;
    uint64_t
        read_seq;    /* without a feed, it has read up to here or the router, whichever is later */
    uint64_t cursor; /* while the queue is not empty, every event up to here is done with */

    struct outbox outbox;
    bool tells_of_restore;        /* by the gap at the front of its queue */
    struct http_request *request; /* NULL unless a POST is under way */
};

static struct journal *journal_of(const struct delivery *delivery)
{
    return delivery->context->router.journal;
}

static uint64_t read_position(const struct delivery *delivery)
{
    uint64_t routed = delivery->context->router.seq;
    if (delivery->feed)
        return feed_cursor(delivery->feed);
    return delivery->read_seq > routed ? delivery->read_seq : routed;
}

static uint64_t settled_seq(const struct delivery *delivery)
{
    return delivery->outbox.queue.size ? delivery->cursor : read_position(delivery);
}

static bool is_caught_up(const struct delivery *delivery)
{
    return delivery->outbox.queue.size == 0 && !delivery->feed &&
           delivery->read_seq <= delivery->context->router.seq;
}

static void store_cursor(const struct delivery *delivery)
{
    journal_set_cursor(journal_of(delivery), delivery->cursor_name,
                       is_caught_up(delivery) ? CURSOR_CAUGHT_UP : settled_seq(delivery));
}

static bool has_room(const struct delivery *delivery)
{
    return delivery->outbox.queue.size < (delivery->world ? RUN_TIME_QUEUE_BYTES : QUEUE_BYTES);
}

/* Sets the cursor for a queue that has a new front. A gap holds it at `before`, until it is told.
 */
static void settle(struct delivery *delivery, uint64_t before)
{
    const struct buffer *queue = &delivery->outbox.queue;
    uint64_t first = queue->size ? message_first_seq(buffer_text(queue)) : 0;
    delivery->cursor = first ? first - 1 : before;
    store_cursor(delivery);
    router_activate(&delivery->context->router, &delivery->route);
}

static void end_request(struct delivery *delivery)
{
    if (delivery->request && delivery->world) {
        delivery->world->requests--;
        delivery->context->run_time_requests--;
    }
    delivery->request = NULL;
}

static bool on_tick(struct webhook_route *route);

static void on_response(void *context, const struct http_response *response)
{
    struct delivery *delivery = context;
    struct outbox *outbox = &delivery->outbox;
    end_request(delivery);
    size_t done =
        outbox_take_response(outbox, delivery->settings->format, response, clock_seconds());
    if (done == 0)
        return;
    contact_note_delivered(&delivery->context->contact, delivery->settings->url,
                           (struct text){outbox->queue.data, done});
    if (delivery->tells_of_restore)
        restore_notice_set_due(journal_of(delivery), delivery->cursor_name, false);
    delivery->tells_of_restore = false;
    buffer_consume(&outbox->queue, done);
    if (outbox->queue.size == 0)
        buffer_free(&outbox->queue);
    settle(delivery, outbox->extent.last_seq);
    /* A run-time webhook waits for a tick, so that the others of its world get their turn. */
    if (!delivery->world)
        on_tick(&delivery->route);
}

static bool may_post(const struct delivery *delivery)
{
    return !delivery->request && delivery->outbox.queue.size > 0 &&
           (!delivery->world || (delivery->world->requests < WORLD_REQUESTS_MAX &&
                                 delivery->context->run_time_requests < RUN_TIME_REQUESTS_MAX)) &&
           backoff_allows(&delivery->outbox.backoff, clock_seconds());
}

static void post_if_due(struct delivery *delivery)
{
    if (!may_post(delivery))
        return;
    struct delivery_context *context = delivery->context;
    struct message_options options = {
        .format = delivery->settings->format,
        .journal = journal_of(delivery)->journal_name,
        .after = delivery->cursor,
        .now_ms = clock_unix_ms(),
        .gap_is_restore = delivery->tells_of_restore,
        .mention = delivery->settings->mention,
        .online_is_return = delivery->selection.online_is_return,
        .is_for_owners = value_find(&delivery->settings->filters, "owners") != NULL};
    struct buffer body = {0};
    outbox_compose(&delivery->outbox, options, &body);
    if (!context->client)
        context->client = http_client_new(context->loop);
    delivery->request = http_client_send(context->client, delivery->settings, buffer_text(&body),
                                         on_response, delivery);
    buffer_free(&body);
    if (delivery->world) {
        delivery->world->requests++;
        context->run_time_requests++;
    }
    router_activate(&context->router, &delivery->route);
}

static void queue_gap(struct delivery *delivery, uint64_t before)
{
    struct buffer *queue = &delivery->outbox.queue;
    log_warn("%s has a gap: events were dropped before it could send them", delivery->title);
    bool was_empty = queue->size == 0;
    pack_nil(queue);
    if (was_empty)
        settle(delivery, before);
}

static void queue_event(struct delivery *delivery, const struct event_head *event)
{
    struct buffer *queue = &delivery->outbox.queue;
    size_t start = queue->size;
    if (!selection_append(&delivery->selection, &delivery->context->contact,
                          delivery->settings->url, event, queue))
        return;
    journal_forget_in_copy(journal_of(delivery), queue, start);
    if (start == 0)
        settle(delivery, 0);
}

static bool on_page(void *context, const struct event_page *page)
{
    struct delivery *delivery = context;
    if (page->has_gap)
        queue_gap(delivery, page->start);
    struct arena scratch = {0};
    struct event_head event;
    for (struct text rest = buffer_text(&page->events); rest.size;) {
        event_head_read(&rest, &scratch, &event);
        queue_event(delivery, &event);
    }
    arena_free(&scratch);
    if (page->is_broken)
        delivery->read_not_before = clock_seconds() + reread_seconds;
    return has_room(delivery);
}

static void start_feed(struct delivery *delivery, uint64_t after)
{
    const char *world = delivery->world ? delivery->world->name : NULL;
    delivery->feed = feed_new(journal_of(delivery), selection_new_filter(delivery->settings, world),
                              after, on_page, delivery);
}

static void on_event(struct webhook_route *route, const struct event_head *event)
{
    struct delivery *delivery = CONTAINER_OF(route, struct delivery, route);
    if (delivery->feed)
        return;
    uint64_t seq = message_first_seq(event->bytes);
    if (seq <= delivery->read_seq)
        return;
    queue_event(delivery, event);
    if (!has_room(delivery))
        start_feed(delivery, seq);
}

static void on_gap(struct webhook_route *route, uint64_t last_seq)
{
    struct delivery *delivery = CONTAINER_OF(route, struct delivery, route);
    if (!delivery->feed && delivery->read_seq < last_seq)
        queue_gap(delivery, read_position(delivery));
}

static bool on_tick(struct webhook_route *route)
{
    struct delivery *delivery = CONTAINER_OF(route, struct delivery, route);
    if (delivery->feed && has_room(delivery) && clock_seconds() >= delivery->read_not_before)
        feed_resume(delivery->feed);
    if (delivery->feed && has_room(delivery) &&
        feed_cursor(delivery->feed) >= delivery->context->router.seq) {
        delivery->read_seq = feed_cursor(delivery->feed);
        feed_free(delivery->feed);
        delivery->feed = NULL;
    }
    if (delivery->outbox.queue.size == 0) {
        store_cursor(delivery);
        return !is_caught_up(delivery);
    }
    post_if_due(delivery);
    return !delivery->outbox.backoff.is_halted;
}

static void borrow_settings(struct delivery *delivery, const struct webhook_settings *settings)
{
    delivery->settings = settings;
    free(delivery->title);
    delivery->outbox.title = delivery->title =
        delivery->world
            ? memory_format("webhook \"%s\" of world \"%s\"", settings->name, delivery->world->name)
            : memory_format("webhook \"%s\"", settings->name);
}

/* The endpoint may have been sent events that the restored journal never had. */
static void queue_restore_if_due(struct delivery *delivery)
{
    struct journal *journal = journal_of(delivery);
    if (journal_find_cursor(journal, CURSOR_OF_RESTORE, &(uint64_t){0}))
        restore_notice_set_due(journal, delivery->cursor_name, true);
    delivery->tells_of_restore = restore_notice_is_due(journal, delivery->cursor_name);
    if (!delivery->tells_of_restore)
        return;
    pack_nil(&delivery->outbox.queue);
    settle(delivery, delivery->read_seq);
}

struct delivery *delivery_new(struct delivery_context *context,
                              const struct webhook_settings *settings, struct delivery_world *world,
                              const char *cursor_name)
{
    struct router *router = &context->router;
    uint64_t after = journal_cursor(router->journal, cursor_name, CURSOR_CAUGHT_UP);
    struct delivery *delivery = memory_new(1, sizeof *delivery);
    *delivery = (struct delivery){
        .context = context,
        .world = world,
        .selection = selection_new(settings, world ? world->name : NULL),
        .cursor_name = memory_copy_string(cursor_name),
        .route = {.on_event = on_event, .on_gap = on_gap, .on_tick = on_tick},
        .read_seq = after == CURSOR_CAUGHT_UP ? router->seq : after,
    };
    borrow_settings(delivery, settings);
    router_add(router, &delivery->route, delivery->selection.filter);
    queue_restore_if_due(delivery);
    if (delivery->read_seq < router->seq)
        start_feed(delivery, delivery->read_seq);
    return delivery;
}

void delivery_free(struct delivery *delivery)
{
    if (!delivery)
        return;
    http_client_cancel(delivery->request);
    end_request(delivery);
    router_remove(&delivery->context->router, &delivery->route);
    feed_free(delivery->feed);
    selection_free(&delivery->selection);
    buffer_free(&delivery->outbox.queue);
    free(delivery->cursor_name);
    free(delivery->title);
    free(delivery);
}

void delivery_renew(struct delivery *delivery, const struct webhook_settings *settings)
{
    borrow_settings(delivery, settings);
    delivery->outbox.backoff.is_halted = false;
    store_cursor(delivery);
    router_activate(&delivery->context->router, &delivery->route);
}

void delivery_halt(struct delivery *delivery, const char *cause)
{
    http_client_cancel(delivery->request);
    end_request(delivery);
    struct http_response *failure = &delivery->outbox.last_failure;
    if (strcmp(failure->description, cause) != 0)
        log_warn("%s: %s; its events wait", delivery->title, cause);
    snprintf(failure->description, sizeof failure->description, "%s", cause);
    delivery->outbox.backoff.is_halted = true;
}

void deliveries_forget(struct delivery_context *context)
{
    LIST_EACH(link, &context->router.all) {
        struct delivery *delivery = CONTAINER_OF(link, struct delivery, route.in_all);
        if (journal_forget_in_copy(context->router.journal, &delivery->outbox.queue, 0)) {
            http_client_cancel(delivery->request);
            end_request(delivery);
        }
    }
}

const char *delivery_cursor_name(const struct delivery *delivery)
{
    return delivery->cursor_name;
}

struct delivery_status delivery_status(const struct delivery *delivery)
{
    uint64_t stored = journal_of(delivery)->stored_seq, settled = settled_seq(delivery);
    const char *error = delivery->outbox.last_failure.description;
    return (struct delivery_status){.name = delivery->settings->name,
                                    .backlog = stored > settled ? stored - settled : 0,
                                    .failures = delivery->outbox.failures,
                                    .last_error = *error ? error : NULL};
}

size_t delivery_queued(const struct delivery *delivery)
{
    return message_count(buffer_text(&delivery->outbox.queue));
}
