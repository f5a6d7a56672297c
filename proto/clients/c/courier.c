#include "proto/clients/c/courier.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/clients/c/bookmark.h"

enum { UNANSWERED_MAX = 32, STEADY_SECONDS = 5, NOTICE_FIELDS_MAX = 6 };

/* A request that awaits its reply: `subscribe` if it has neither. */
struct errand {
    struct muster *muster;
    struct handover *handover;
};

enum feed {
    FEED_WANTED, /* subscribe as soon as the game has room for events */
    FEED_ASKED,
    FEED_FLOWING,
    FEED_NONE,
};

struct courier {
    struct courier_orders *orders;
    struct mailbox *mailbox;
    struct channel channel;
    struct errand errands[UNANSWERED_MAX]; /* oldest first */
    size_t errand_count;
    struct bookmark bookmark;
    enum feed feed;
    char accepted_run[48];
    char accepted_by[TEXT_NAME_MAX + 1]; /* a journal: it tells a fleet where the game was last */
    struct failure *told;     /* for each address, so that a lasting fault is told once */
    struct failure complaint; /* the same, for batches */
};

/* A message of the client's own, as it is put together. */
struct notice {
    struct value items[2 * NOTICE_FIELDS_MAX];
    struct value map;
};

static void notice_put(struct notice *notice, const char *key, struct text text)
{
    value_put(&notice->map, key, value_of_text(text));
}

static void notice_begin(struct notice *notice, const char *type)
{
    notice->map = (struct value){.type = VALUE_MAP, .items = notice->items};
    notice_put(notice, "type", text_of(type));
}

/* A game that never polls must not fill memory with news of the connection. */
static void tell(struct courier *courier, const struct notice *notice)
{
    if (mailbox_message_count(courier->mailbox) < 16 * MAILBOX_MESSAGES_MAX)
        mailbox_put_message(courier->mailbox, &notice->map);
}

static void begin_refusal(struct notice *notice, const char *op, struct text code,
                          struct text message)
{
    notice_begin(notice, "refused");
    notice_put(notice, "op", text_of(op));
    notice_put(notice, "code", code);
    notice_put(notice, "message", message);
}

static void tell_refusal(struct courier *courier, const char *op, const char *zone)
{
    const struct value *reply = &courier->channel.message;
    struct notice notice;
    begin_refusal(&notice, op, reply_error(reply, "code"), reply_error(reply, "message"));
    notice_put(&notice, "zone", text_of(zone));
    tell(courier, &notice);
}

static void tell_standing(const struct value *world, const struct value *zone, void *context)
{
    static const char *const keys[] = {"zone", "owner", "status", "episode"};
    struct courier *courier = context;
    struct notice notice;
    notice_begin(&notice, "standing");
    notice_put(&notice, "world", value_text(value_find(world, "world")));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (value_find(zone, keys[i]))
            value_put(&notice.map, keys[i], *value_find(zone, keys[i]));
    mailbox_put_message(courier->mailbox, &notice.map);
}

/* Notes `news` in `last`. Returns false if it was there already. */
static bool is_news(struct failure *last, const struct failure *news)
{
    bool differs = strcmp(last->text, news->text) != 0;
    *last = *news;
    return differs;
}

static void ask(struct courier *courier, const struct pack_open *request, struct errand errand)
{
    channel_end(&courier->channel, request);
    courier->errands[courier->errand_count++] = errand;
}

static void ask_for_events(struct courier *courier)
{
    struct pack_open request = channel_begin(&courier->channel, "subscribe");
    pack_list(pack_key(&request, "worlds"), 1);
    pack_string(request.out, courier->orders->world);
    if (courier->orders->types.count > 0)
        pack_value(pack_key(&request, "types"), &courier->orders->types);
    bookmark_pack(&courier->bookmark, &request);
    ask(courier, &request, (struct errand){0});
    courier->feed = FEED_ASKED;
}

static void send_muster(struct courier *courier, struct muster *muster)
{
    struct pack_open request = channel_begin(&courier->channel, "positions");
    pack_string(pack_key(&request, "world"), courier->orders->world);
    if (*courier->accepted_by)
        pack_string(pack_key(&request, "journal"), courier->accepted_by);
    muster_pack(muster, &request);
    ask(courier, &request, (struct errand){.muster = muster});
    if (strcmp(muster->run, courier->accepted_run) != 0)
        *courier->accepted_run = '\0';
}

static void send_handover(struct courier *courier, struct handover *handover)
{
    struct pack_open request = channel_begin(&courier->channel, "zone.set");
    pack_string(pack_key(&request, "world"), courier->orders->world);
    pack_bool(pack_key(&request, "transient"), *handover->run != '\0');
    struct pack_open zone = pack_open_map(pack_key(&request, "zone"));
    pack_string(pack_key(&zone, "id"), handover->zone);
    pack_string(pack_key(&zone, "owner"), handover->owner);
    pack_close(&zone);
    ask(courier, &request, (struct errand){.handover = handover});
}

static void send_waiting(struct courier *courier)
{
    struct mailbox *mailbox = courier->mailbox;
    while (courier->errand_count < UNANSWERED_MAX) {
        struct errand next = {0};
        if (courier->feed == FEED_WANTED && mailbox_message_count(mailbox) < MAILBOX_MESSAGES_MAX)
            ask_for_events(courier);
        else if ((next.handover = mailbox_take_handover(mailbox, courier->accepted_run)))
            send_handover(courier, next.handover);
        else if ((next.muster = mailbox_take_muster(mailbox)))
            send_muster(courier, next.muster);
        else
            break;
    }
}

/* The game is told to forget its alarms, so it needs a snapshot rather than what events are left.
 */
static void start_afresh(struct courier *courier)
{
    struct notice notice;
    notice_begin(&notice, "gap");
    mailbox_put_message(courier->mailbox, &notice.map);
    courier->bookmark = (struct bookmark){0};
    courier->feed = FEED_WANTED;
}

static void on_subscribed(struct courier *courier, const struct value *reply)
{
    if (!reply_is_ok(reply)) {
        tell_refusal(courier, "subscribe", NULL);
        courier->feed = FEED_NONE;
        return;
    }
    courier->channel.subscribed = true;
    if (value_is_true(value_find(reply, "gap"))) {
        start_afresh(courier);
        if (!value_find(reply, "worlds"))
            return;
    }
    bookmark_subscribed(&courier->bookmark, reply);
    open_alarms_visit(reply, tell_standing, courier);
    courier->feed = FEED_FLOWING;
}

static void on_push(struct courier *courier, const struct value *push)
{
    if (courier->feed != FEED_FLOWING)
        return;
    /* Events that the game has no room for stay in the daemon's journal, to be asked for again. */
    if (mailbox_message_count(courier->mailbox) >= MAILBOX_MESSAGES_MAX) {
        courier->feed = FEED_WANTED;
        return;
    }
    if (value_is_true(value_find(push, "gap"))) {
        start_afresh(courier);
        return;
    }
    const struct value *events = value_find(push, "events");
    for (size_t i = 0; i < value_length(events); i++)
        mailbox_put_message(courier->mailbox, &events->items[i]);
    bookmark_advance(&courier->bookmark, push);
}

static void on_positions(struct courier *courier, const struct value *reply,
                         const struct muster *muster)
{
    struct text code = reply_error(reply, "code");
    struct text message = reply_error(reply, "message");
    const char *entity = NULL;
    const struct value *rejected = value_find(reply, "rejected");
    uint64_t index = 0;
    if (value_length(rejected) > 0 && value_natural(value_find(rejected->items, "index"), &index) &&
        index < muster->entities.count) {
        code = TEXT("bad_row");
        message = value_text(value_find(rejected->items, "error"));
        entity = muster->entities.items[index].id;
    }
    struct failure complaint;
    failure_set(&complaint, "%.*s %s", TEXT_ARGS(code), entity ? entity : "");
    if (is_news(&courier->complaint, &complaint) && code.data) {
        struct notice notice;
        begin_refusal(&notice, "positions", code, message);
        notice_put(&notice, "entity", text_of(entity));
        tell(courier, &notice);
    }
    if (!reply_is_ok(reply))
        return;
    memcpy(courier->accepted_run, muster->run, sizeof muster->run);
    memcpy(courier->accepted_by, courier->channel.journal, sizeof courier->accepted_by);
}

/* Returns false if the request must be made again, which a new connection sees to. */
static bool on_reply(struct courier *courier, const struct value *reply)
{
    if (reply_says_later(reply))
        return channel_keep_refusal(&courier->channel);
    struct errand errand = courier->errands[0];
    memmove(courier->errands, courier->errands + 1, --courier->errand_count * sizeof errand);
    if (errand.muster)
        on_positions(courier, reply, errand.muster);
    else if (!errand.handover)
        on_subscribed(courier, reply);
    else if (!reply_is_ok(reply))
        tell_refusal(courier, "zone.set", errand.handover->zone);
    muster_free(errand.muster);
    free(errand.handover);
    return true;
}

static void converse(struct courier *courier)
{
    struct courier_orders *orders = courier->orders;
    while (!waker_is_stopped(&orders->waker)) {
        send_waiting(courier);
        if (orders->finishing && courier->errand_count == 0 && !mailbox_has_work(courier->mailbox))
            waker_stop(&orders->waker);
        enum channel_result result = channel_read(&courier->channel, INFINITY);
        if (result == CHANNEL_PUSH)
            on_push(courier, &courier->channel.message);
        else if (result == CHANNEL_LOST ||
                 (result == CHANNEL_REPLY && !on_reply(courier, &courier->channel.message)))
            return;
    }
}

static void take_back_errands(struct courier *courier)
{
    struct muster *newest = NULL;
    for (size_t i = 0; i < courier->errand_count; i++) {
        if (courier->errands[i].muster) {
            muster_absorb(courier->errands[i].muster, newest);
            newest = courier->errands[i].muster;
        }
    }
    for (; courier->errand_count > 0; courier->errand_count--)
        if (courier->errands[courier->errand_count - 1].handover)
            mailbox_return_handover(courier->mailbox,
                                    courier->errands[courier->errand_count - 1].handover);
    mailbox_disconnect(courier->mailbox, newest);
}

/* Serves one address until contact is lost. Returns for how many seconds it was kept. */
static double visit(struct courier *courier, size_t index)
{
    struct channel_options options = courier->orders->channel;
    options.address = courier->orders->addresses.items[index].data;
    struct notice notice;
    double seconds = 0;
    if (channel_open(&courier->channel, &options)) {
        double start = platform_seconds();
        notice_begin(&notice, "connected");
        notice_put(&notice, "address", text_of(options.address));
        mailbox_connect(courier->mailbox);
        tell(courier, &notice);
        *courier->told[index].text = *courier->accepted_run = '\0';
        courier->feed = courier->orders->wants_events ? FEED_WANTED : FEED_NONE;
        converse(courier);
        take_back_errands(courier);
        channel_close(&courier->channel);
        seconds = platform_seconds() - start;
    }
    if (is_news(&courier->told[index], &courier->channel.failure)) {
        notice_begin(&notice, "disconnected");
        notice_put(&notice, "address", text_of(options.address));
        notice_put(&notice, "message", text_of(courier->channel.failure.text));
        tell(courier, &notice);
    }
    return seconds;
}

void *courier_run(void *orders)
{
    struct courier courier = {.orders = orders};
    struct waker *waker = &courier.orders->waker;
    size_t count = courier.orders->addresses.count;
    courier.mailbox = &courier.orders->mailbox;
    courier.told = memory_new(count, sizeof *courier.told);
    for (size_t index = 0, failures = 0; !waker_is_stopped(waker);) {
        /* The address that served is tried again first: only it can resume without a gap. */
        if (visit(&courier, index) >= STEADY_SECONDS) {
            failures = 0;
        } else {
            index = (index + 1) % count;
            if (++failures % count != 0)
                continue;
        }
        double pause = channel_backoff_seconds((unsigned)(failures / count));
        platform_await(PLATFORM_NO_SOCKET, 0, waker, platform_seconds() + pause);
    }
    free(courier.told);
    return NULL;
}
