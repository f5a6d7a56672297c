#include "daemon/net/subscription.h"

#include "daemon/net/budget.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static const double heartbeat_seconds = 10;

/* `events` comes last, so that a page's bytes follow the header as they are. */
static void push(struct connection *connection, const struct page *page)
{
    struct buffer *header = &connection->tcp->push_header;
    header->size = 0;
    frame_begin(header);
    pack_map(header, 2);
    pack_string(header, "next");
    pack_natural(header, page->next);
    pack_string(header, "events");
    pack_list(header, page->count);
    _msgpack_store32(header->data,
                     (uint32_t)(header->size - FRAME_HEADER_BYTES + page->events.size));
    stream_send(&connection->stream, buffer_text(header), buffer_text(&page->events));
    budget_settle(connection);
}

static void dismiss_lagging(struct connection *connection, uint64_t after)
{
    struct refusal refusal;
    refuse(&refusal, CODE_LAGGING, "the events after %ju can no longer be read; subscribe again",
           (uintmax_t)after);
    log_warn("disconnecting a subscriber: %s", refusal.message);
    connection->tcp->server->tally.lagging_disconnections++;
    connection_dismiss(connection, &refusal);
}

static bool deliver(void *context, const struct page *page)
{
    struct connection *connection = context;
    if (page->has_gap || page->is_broken) {
        dismiss_lagging(connection, connection->pushed_seq);
        return false;
    }
    push(connection, page);
    connection->pushed_seq = page->next;
    return !connection->stream.is_closed && stream_unsent_bytes(&connection->stream) == 0;
}

void subscription_start(struct connection *connection, struct filter *filter, uint64_t after)
{
    subscription_stop(connection);
    if (connection->is_leaving) {
        filter_free(filter);
        return;
    }
    connection->filter_bytes = filter_bytes(filter);
    connection->pushed_seq = after;
    connection->next_heartbeat = clock_seconds() + heartbeat_seconds;
    connection->feed =
        feed_new(&connection->tcp->server->store, filter, after, deliver, connection);
    if (stream_unsent_bytes(&connection->stream) == 0)
        feed_resume(connection->feed);
}

void subscription_stop(struct connection *connection)
{
    feed_free(connection->feed);
    connection->feed = NULL;
    connection->filter_bytes = 0;
}

void subscription_sweep(struct connection *connection, double now)
{
    if (!connection->feed)
        return;
    if (feed_is_overtaken(connection->feed)) {
        dismiss_lagging(connection, connection->pushed_seq);
    } else if (now >= connection->next_heartbeat) {
        connection->next_heartbeat = now + heartbeat_seconds;
        if (stream_unsent_bytes(&connection->stream) == 0)
            push(connection, &(struct page){.next = feed_cursor(connection->feed)});
    }
}
