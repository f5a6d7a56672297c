#include "daemon/cli/follow.h"

#include <errno.h>

#include "daemon/cli/show.h"

static struct pack_open begin_filtered(struct follower *follower, const char *op)
{
    struct pack_open request = channel_begin(&follower->channel, op);
    remote_pack_filters(follower->filters, &request);
    return request;
}

/* A mistyped name would otherwise look like peace. */
static void doubt_filters(const struct follower *follower, const struct value *reply)
{
    const struct value *worlds = value_find(reply, "worlds");
    if (!worlds || value_find(reply, "abridged"))
        return;
    for (size_t i = 0; i < value_length(worlds); i++)
        if (value_length(value_find(&worlds->items[i], "zones")) > 0 ||
            value_find(&worlds->items[i], "idle_zones_omitted"))
            return;
    if (value_length(worlds) > 0)
        show_line(stderr,
                  "picket: no zone passes the filters and the token's bounds (letter case counts)");
    else if (argument_flag(follower->filters, "world"))
        show_line(stderr,
                  "picket: no world of that name has reported yet, or the token may not see it");
}

static bool subscribe(struct follower *follower)
{
    struct channel *channel = &follower->channel;
    struct pack_open request = begin_filtered(follower, "subscribe");
    if (value_length(&follower->types) > 0)
        pack_value(pack_key(&request, "types"), &follower->types);
    bookmark_pack(&follower->bookmark, &request);
    const struct value *reply = channel_call(channel, &request);
    if (!reply)
        return false;
    if (!reply_is_ok(reply)) {
        channel->hopeless = !reply_says_later(reply);
        return channel_keep_refusal(channel);
    }
    channel->subscribed = true;
    bool has_gap = bookmark_subscribed(&follower->bookmark, reply);
    show_line(stderr, "picket: watching %s (%s kernel) after event %llu", follower->options.address,
              channel->kernel, (unsigned long long)follower->bookmark.after);
    doubt_filters(follower, reply);
    if (has_gap)
        ticker_gap(&follower->ticker);
    ticker_open_alarms(&follower->ticker, reply);
    /* An alarm that opened in the gap would otherwise never be shown. */
    if (has_gap && !value_find(reply, "worlds")) {
        request = begin_filtered(follower, "state");
        channel_end(channel, &request);
    }
    return true;
}

bool follow_start(struct follower *follower)
{
    if (!remote_connect(&follower->channel, &follower->options))
        return false;
    if (subscribe(follower))
        return true;
    command_fail("cannot watch: %s", follower->channel.failure.text);
    return false;
}

static void plan_retry(struct follower *follower)
{
    channel_close(&follower->channel);
    follower->retry_at = platform_seconds() + channel_backoff_seconds(follower->failures++);
}

static bool reconnect(struct follower *follower, double deadline)
{
    platform_await(PLATFORM_NO_SOCKET, 0, follower->options.waker,
                   fmin(follower->retry_at, deadline));
    if (platform_seconds() < follower->retry_at ||
        (channel_open(&follower->channel, &follower->options) && subscribe(follower)))
        return true;
    plan_retry(follower);
    if (follower->channel.hopeless)
        command_fail("cannot watch: %s", follower->channel.failure.text);
    return !follower->channel.hopeless;
}

static void print_push(struct follower *follower, const struct value *push)
{
    if (value_is_true(value_find(push, "gap")))
        ticker_gap(&follower->ticker);
    const struct value *events = value_find(push, "events");
    for (size_t i = 0; i < value_length(events); i++)
        ticker_event(&follower->ticker, &events->items[i]);
    bookmark_advance(&follower->bookmark, push);
    follower->failures = 0;
}

static void listen_once(struct follower *follower, double deadline)
{
    struct channel *channel = &follower->channel;
    enum channel_result result = channel_read(channel, deadline);
    if (result == CHANNEL_PUSH) {
        print_push(follower, &channel->message);
    } else if (result == CHANNEL_REPLY) {
        ticker_open_alarms(&follower->ticker, &channel->message);
    } else if (result == CHANNEL_LOST) {
        ticker_contact_lost(&follower->ticker, follower->options.address, channel->failure.text);
        plan_retry(follower);
    }
}

bool follow_flush(void)
{
    if (fflush(stdout) == 0)
        return true;
    if (errno != EPIPE)
        command_fail("cannot write the output: %s", strerror(errno));
    return false;
}

bool follow_past(struct follower *follower, uint64_t seq)
{
    while (follower->bookmark.after < seq && follower->channel.is_open &&
           !waker_is_stopped(follower->options.waker))
        listen_once(follower, INFINITY);
    return follow_flush();
}

bool follow_until(struct follower *follower, double deadline)
{
    for (;;) {
        if (!follow_flush())
            return false;
        if (waker_is_stopped(follower->options.waker) || platform_seconds() >= deadline)
            return true;
        if (follower->channel.is_open)
            listen_once(follower, deadline);
        else if (!reconnect(follower, deadline))
            return false;
    }
}
