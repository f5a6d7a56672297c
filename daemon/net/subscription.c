#include "daemon/net/subscription.h"

#include "daemon/util/clock.h"
#include "daemon/util/log.h"

static const double heartbeat_seconds = 10;

static void end_lagging(struct connection *connection)
{
    struct refusal refusal;
    refuse(&refusal, CODE_LAGGING, "the events after %ju can no longer be read; subscribe again",
           (uintmax_t)connection->sent_seq);
    log_warn("disconnecting a subscriber: %s", refusal.message);
    connection->net->lagging_disconnections++;
    connection->type->end(connection, &refusal);
}

static bool deliver(void *context, const struct event_page *page)
{
    struct connection *connection = context;
    if (page->has_gap || page->is_broken) {
        end_lagging(connection);
        return false;
    }
    connection->sent_seq = page->next;
    return connection->type->send_page(connection, page);
}

/* A filter is never given up, so large ones must leave room for batches. */
bool subscription_admit(struct connection *connection, struct call *call)
{
    const struct buffer_budget *buffers = &connection->net->ops->buffers;
    size_t bytes = filter_bytes(call->filter);
    if (bytes <= BUFFER_BUDGET_SMALL_BYTES ||
        buffers->used_bytes - connection->filter_bytes + bytes <= buffer_budget_limit(buffers) / 2)
        return true;
    refuse(&call->refusal, CODE_BUSY, "the daemon has no room for filters this long");
    call_withdraw_reply(call);
    return false;
}

void subscription_start(struct connection *connection, struct call *call)
{
    subscription_stop(connection);
    connection->filter_bytes = filter_bytes(call->filter);
    connection->sent_seq = call->after;
    connection->next_heartbeat = clock_seconds() + heartbeat_seconds;
    connection->feed =
        feed_new(connection->net->ops->journal, call->filter, call->after, deliver, connection);
    call->filter = NULL;
}

void subscription_resume(struct connection *connection)
{
    if (connection->feed)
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
    if (feed_is_overtaken(connection->feed))
        end_lagging(connection);
    else if (now >= connection->next_heartbeat &&
             connection->type->send_heartbeat(connection, feed_cursor(connection->feed)))
        connection->next_heartbeat = now + heartbeat_seconds;
}

/* Not all of the journal's feeds, for webhooks have figures of their own. */
struct subscriber_stats subscription_stats(const struct net *net)
{
    struct subscriber_stats stats = {0};
    uint64_t stored_seq = net->ops->journal->stored_seq;
    LIST_EACH(link, &net->connections) {
        const struct feed *feed = connection_at(link)->feed;
        stats.count += feed != NULL;
        if (feed && feed_cursor(feed) + stats.lag_events < stored_seq)
            stats.lag_events = stored_seq - feed_cursor(feed);
    }
    return stats;
}
