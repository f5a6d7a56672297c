#include "proto/clients/c/io_thread.h"

#include <stdlib.h>

#include "proto/clients/c/notices.h"
#include "proto/clients/c/subscription.h"

enum { IN_FLIGHT_MAX = 32, STEADY_SECONDS = 5 };

static const double edit_retry_seconds = 1;
/* Edits go before later batches, but a long series of them must not hide an intruder. */
static const double batch_hold_seconds = 1;

/* A request that awaits its reply: the subscription's if it has neither. */
struct in_flight {
    struct pending_batch *batch;
    struct picket_request *edit;
};

struct io_thread {
    struct io_config *config;
    struct queues *queues;
    struct client_connection connection;
    struct subscription subscription;
    bool has_sent_batch, is_before_run; /* the second: as the subscription was last requested */
    ARRAY(struct value) inherited;      /* alarms from before the run, which were not told */
    struct arena inherited_arena;
    struct in_flight in_flight[IN_FLIGHT_MAX]; /* oldest first */
    size_t in_flight_count;
    /* Edits go one at a time, so that one which must be made again is not overtaken. */
    bool has_edit_in_flight;
    double edit_retry_at;                /* 0 unless the last edit was put off */
    double hold_batches_until;           /* 0 unless a series of edits is under way */
    char accepted_by[TEXT_NAME_MAX + 1]; /* a journal: it tells a fleet where the game was last */
    struct failure *told;     /* for each address, so that a lasting fault is told once */
    struct failure complaint; /* the same, for batches */
};

/* Notes `news` in `last`. Returns false if it was there already. */
static bool is_news(struct failure *last, const struct failure *news)
{
    bool differs = strcmp(last->text, news->text) != 0;
    *last = *news;
    return differs;
}

static void pack_filters(void *context, struct pack_open *request)
{
    const struct io_config *config = ((struct io_thread *)context)->config;
    pack_list(pack_key(request, "worlds"), 1);
    pack_string(request->out, config->world);
    if (config->types.count > 0)
        pack_value(pack_key(request, "types"), &config->types);
    pack_bool(pack_key(request, "alarmed"), true);
    pack_bool(pack_key(request, "present"), false);
}

/* Takes out the inherited alarm that the event is about. Nil if there is none. */
static struct value take_inherited(struct io_thread *io, const struct value *event)
{
    struct text zone = value_text(value_find(event, "zone"));
    for (size_t i = 0; i < io->inherited.count && value_find(event, "episode"); i++) {
        struct value alarm = io->inherited.items[i];
        if (text_equal(value_text(value_find(&alarm, "zone")), zone)) {
            io->inherited.items[i] = io->inherited.items[--io->inherited.count];
            return alarm;
        }
    }
    return (struct value){0};
}

static void on_event(void *context, const struct value *event)
{
    struct io_thread *io = context;
    struct value alarm = take_inherited(io, event);
    struct text type = value_text(value_find(event, "type"));
    if (value_is_given(&alarm) && text_is(type, "clear"))
        return;
    if (value_is_given(&alarm) && !text_is(type, "alarm"))
        notice_standing(io->queues, io->config->world, &alarm);
    queues_put_message(io->queues, event);
}

static void on_gap(void *io)
{
    notice_gap(((struct io_thread *)io)->queues);
}

static void on_open_alarm(const struct value *world, const struct value *zone, void *context)
{
    (void)world;
    struct io_thread *io = context;
    if (io->config->starts_fresh && io->is_before_run)
        *ARRAY_ADD(&io->inherited) = value_copy(zone, &io->inherited_arena);
    else
        notice_standing(io->queues, io->config->world, zone);
}

static void on_snapshot(void *context, const struct value *reply)
{
    struct io_thread *io = context;
    io->inherited.count = 0;
    arena_clear(&io->inherited_arena);
    open_alarms_visit(reply, on_open_alarm, io);
}

static bool has_room_for_events(struct io_thread *io)
{
    return queues_message_count(io->queues) < QUEUES_MESSAGES_MAX;
}

static bool send_subscription(struct io_thread *io)
{
    if (!io->config->wants_events || !subscription_is_due(&io->subscription) ||
        !has_room_for_events(io))
        return false;
    io->is_before_run = !io->has_sent_batch;
    subscription_request(&io->subscription, &io->connection);
    io->in_flight[io->in_flight_count++] = (struct in_flight){0};
    return true;
}

static bool send_edit(struct io_thread *io, double now)
{
    if (io->has_edit_in_flight || now < io->edit_retry_at)
        return false;
    struct picket_request *edit = queues_take_edit(io->queues);
    if (!edit) {
        io->hold_batches_until = 0;
        return false;
    }
    struct pack_open request = client_connection_begin(&io->connection, edit->op);
    pack_string(pack_key(&request, "world"), io->config->world);
    request_pack(edit, &request);
    client_connection_end(&io->connection, &request);
    io->in_flight[io->in_flight_count++] = (struct in_flight){.edit = edit};
    io->has_edit_in_flight = true;
    if (io->hold_batches_until == 0 && io->edit_retry_at == 0)
        io->hold_batches_until = now + batch_hold_seconds;
    return true;
}

static bool send_batch(struct io_thread *io, double now)
{
    if (now < io->hold_batches_until && queues_has_edit(io->queues))
        return false;
    struct pending_batch *batch = queues_take_batch(io->queues);
    if (!batch)
        return false;
    struct pack_open request = client_connection_begin(&io->connection, "positions");
    pack_string(pack_key(&request, "world"), io->config->world);
    if (*io->accepted_by)
        pack_string(pack_key(&request, "journal"), io->accepted_by);
    pending_batch_pack(batch, &request);
    client_connection_end(&io->connection, &request);
    io->in_flight[io->in_flight_count++] = (struct in_flight){.batch = batch};
    io->has_sent_batch = true;
    io->hold_batches_until = 0;
    return true;
}

/* Returns when more may be sent, even if nothing happens meanwhile. */
static double send_waiting(struct io_thread *io)
{
    double now = platform_seconds();
    while (io->in_flight_count < IN_FLIGHT_MAX &&
           (send_subscription(io) || send_edit(io, now) || send_batch(io, now)))
        continue;
    return fmin(io->edit_retry_at > now ? io->edit_retry_at : INFINITY,
                io->hold_batches_until > now ? io->hold_batches_until : INFINITY);
}

static void take_batch_reply(struct io_thread *io, const struct value *reply,
                             struct pending_batch *batch)
{
    struct text code = reply_error(reply, "code");
    struct text message = reply_error(reply, "message");
    const char *entity = NULL;
    const struct value *rejected = value_find(reply, "rejected");
    uint64_t index = 0;
    if (value_length(rejected) > 0 && value_natural(value_find(rejected->items, "index"), &index) &&
        index < batch->entities.count) {
        code = TEXT("bad_row");
        message = value_text(value_find(rejected->items, "error"));
        entity = batch->entities.items[index].id;
    }
    struct failure complaint;
    failure_set(&complaint, "%.*s %s", TEXT_ARGS(code), entity ? entity : "");
    if (is_news(&io->complaint, &complaint) && code.data)
        notice_refusal(io->queues, "positions", code, message, entity);
    if (reply_is_ok(reply))
        memcpy(io->accepted_by, io->connection.journal, sizeof io->accepted_by);
    pending_batch_free(batch);
}

/* A daemon may put edits off and still take batches, as a fleet's does without NATS. */
static void take_edit_reply(struct io_thread *io, const struct value *reply,
                            struct picket_request *edit)
{
    io->has_edit_in_flight = false;
    if (!reply_says_later(reply)) {
        notice_edit(io->queues, edit, reply);
        request_free(edit);
        io->edit_retry_at = 0;
        return;
    }
    if (io->edit_retry_at == 0)
        notice_edit(io->queues, edit, reply);
    queues_return_edit(io->queues, edit);
    io->edit_retry_at = platform_seconds() + edit_retry_seconds;
    io->hold_batches_until = 0;
}

/* Returns false if the request must be made again, which a new connection sees to. */
static bool take_reply(struct io_thread *io, const struct value *reply)
{
    struct in_flight sent = io->in_flight[0];
    if (reply_says_later(reply) && !sent.edit)
        return client_connection_keep_refusal(&io->connection);
    memmove(io->in_flight, io->in_flight + 1, --io->in_flight_count * sizeof sent);
    if (sent.batch)
        take_batch_reply(io, reply, sent.batch);
    else if (sent.edit)
        take_edit_reply(io, reply, sent.edit);
    else if (!subscription_take_reply(&io->subscription, &io->connection))
        notice_refusal(io->queues, "subscribe", reply_error(reply, "code"),
                       reply_error(reply, "message"), NULL);
    return true;
}

static void take_push(struct io_thread *io, const struct value *push)
{
    if (io->subscription.state == SUBSCRIPTION_ACTIVE && !has_room_for_events(io))
        subscription_restart(&io->subscription);
    subscription_take_push(&io->subscription, push);
}

static void serve_connection(struct io_thread *io)
{
    struct io_config *config = io->config;
    while (!waker_is_stopped(&config->waker)) {
        double deadline = send_waiting(io);
        if (config->finishing && io->in_flight_count == 0 && !queues_has_work(io->queues))
            waker_stop(&config->waker);
        enum client_connection_result result = client_connection_read(&io->connection, deadline);
        if (result == CLIENT_CONNECTION_PUSH)
            take_push(io, &io->connection.message);
        else if (result == CLIENT_CONNECTION_LOST ||
                 (result == CLIENT_CONNECTION_REPLY && !take_reply(io, &io->connection.message)))
            return;
    }
}

static void requeue_in_flight(struct io_thread *io)
{
    struct pending_batch *newest = NULL;
    for (size_t i = 0; i < io->in_flight_count; i++) {
        struct in_flight sent = io->in_flight[i];
        if (sent.batch) {
            pending_batch_absorb(sent.batch, newest);
            newest = sent.batch;
        } else if (sent.edit) {
            queues_return_edit(io->queues, sent.edit);
        }
    }
    io->in_flight_count = 0;
    io->has_edit_in_flight = false;
    io->hold_batches_until = 0;
    queues_disconnect(io->queues, newest);
}

/* Serves one address until contact is lost. Returns for how many seconds it was kept. */
static double serve_address(struct io_thread *io, size_t index)
{
    struct client_connection_options options = io->config->connection;
    options.address = io->config->addresses.items[index].data;
    double seconds = 0;
    if (client_connection_open(&io->connection, &options)) {
        double start = platform_seconds();
        queues_connect(io->queues);
        notice_connection(io->queues, options.address, NULL);
        *io->told[index].text = '\0';
        subscription_restart(&io->subscription);
        serve_connection(io);
        requeue_in_flight(io);
        client_connection_close(&io->connection);
        seconds = platform_seconds() - start;
    }
    if (is_news(&io->told[index], &io->connection.failure))
        notice_connection(io->queues, options.address, io->connection.failure.text);
    return seconds;
}

void *io_thread_run(void *config)
{
    struct io_thread io = {.config = config};
    struct waker *waker = &io.config->waker;
    size_t count = io.config->addresses.count;
    io.queues = &io.config->queues;
    io.told = memory_new(count, sizeof *io.told);
    io.subscription = (struct subscription){.pack_filters = pack_filters,
                                            .on_event = on_event,
                                            .on_gap = on_gap,
                                            .on_snapshot = on_snapshot,
                                            .context = &io};
    for (size_t index = 0, failures = 0; !waker_is_stopped(waker);) {
        /* The address that served is tried again first: only it can resume without a gap. */
        if (serve_address(&io, index) >= STEADY_SECONDS) {
            failures = 0;
        } else {
            index = (index + 1) % count;
            if (++failures % count != 0)
                continue;
        }
        double pause = client_connection_backoff_seconds((unsigned)(failures / count));
        platform_await(PLATFORM_NO_SOCKET, 0, waker, platform_seconds() + pause);
    }
    free(io.told);
    free(io.inherited.items);
    arena_free(&io.inherited_arena);
    return NULL;
}
