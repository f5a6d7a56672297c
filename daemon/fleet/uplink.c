#include "daemon/fleet/uplink.h"

#include "daemon/fleet/claim.h"
#include "daemon/fleet/subject.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "daemon/store/feed.h"
#include "lib/formats/json.h"
#include "proto/unpack.h"

#define CURSOR "fleet relay"

enum { ACK_WAIT_MS = 3000 };

static const double retry_seconds = 0.5;

struct uplink {
    struct fleet *fleet;
    struct worker *worker;
    struct feed *feed;
    uint64_t relayed;
    bool is_busy, is_failing;
    double retry_at;

    /* The worker's, while it is busy. */
    struct job job;
    struct broker broker;
    struct buffer events; /* msgpack, not yet acknowledged */
    uint64_t last_seq;    /* of those */
    struct trouble trouble;
    natsInbox *inbox;
    natsSubscription *acks;
    uint64_t first_number; /* acks are numbered across attempts, so that a late one is ignored */
    ARRAY(struct sent {
        size_t end;
        bool is_stored;
    }) sent;
    struct arena arena;
    struct buffer subject, body;
};

/* In brief, an event goes without its maps and lists, but for its position. */
static void write_body(struct uplink *uplink, const struct value *event, bool is_brief)
{
    struct value copy = value_new_map(&uplink->arena, event->count + 3);
    copy.count = 0;
    value_put(&copy, "node", value_of_text(text_of(uplink->fleet->node)));
    value_put(&copy, "journal", value_of_text(text_of(uplink->fleet->server->store.journal_name)));
    for (const struct value *pair = event->items; pair < event->items + 2 * (size_t)event->count;
         pair += 2)
        if (!is_brief || pair[1].type < VALUE_LIST || text_is(value_text(pair), "pos"))
            memcpy(&copy.items[2 * (size_t)copy.count++], pair, 2 * sizeof *pair);
    if (is_brief)
        value_put(&copy, "truncated", value_of_bool(true));
    uplink->body.size = 0;
    json_append(&uplink->body, &copy);
}

static natsStatus publish(struct uplink *uplink, const struct value *event, size_t bytes_max)
{
    uplink->subject.size = 0;
    buffer_append_text(&uplink->subject, TEXT(FLEET_EVENTS));
    subject_add(&uplink->subject, value_text(value_find(event, "world")));
    subject_add(&uplink->subject, value_text(value_find(event, "zone")));
    subject_add(&uplink->subject, value_text(value_find(event, "type")));
    write_body(uplink, event, false);
    if (uplink->body.size > bytes_max)
        write_body(uplink, event, true);
    char reply_to[96];
    snprintf(reply_to, sizeof reply_to, "%s.%ju", uplink->inbox,
             (uintmax_t)(uplink->first_number + uplink->sent.count));
    return natsConnection_PublishRequest(uplink->broker.connection, buffer_string(&uplink->subject),
                                         reply_to, uplink->body.data, (int)uplink->body.size);
}

static bool publish_all(struct uplink *uplink)
{
    size_t bytes_max = (size_t)natsConnection_GetMaxPayload(uplink->broker.connection);
    for (struct text rest = buffer_text(&uplink->events); rest.size;) {
        struct value event = {0};
        arena_clear(&uplink->arena);
        if (unpack_value(&rest, SIZE_MAX, &uplink->arena, &event) != UNPACK_OK ||
            event.type != VALUE_MAP) {
            snprintf(uplink->trouble.text, sizeof uplink->trouble.text, "the journal is damaged");
            return false;
        }
        if (!broker_check(publish(uplink, &event, bytes_max), &uplink->trouble))
            return false;
        *ARRAY_ADD(&uplink->sent) = (struct sent){.end = uplink->events.size - rest.size};
    }
    return true;
}

static bool read_ack(struct uplink *uplink, const natsMsg *message)
{
    struct value ack = {0};
    arena_clear(&uplink->arena);
    if (!json_parse(broker_body(message), &uplink->arena, &ack, &(struct json_error){0}))
        return broker_check(NATS_NO_RESPONDERS, &uplink->trouble);
    const struct value *error = value_find(&ack, "error");
    if (error)
        snprintf(uplink->trouble.text, sizeof uplink->trouble.text, "%.*s",
                 TEXT_ARGS(value_text(value_find(error, "description"))));
    return !error;
}

static void collect_acks(struct uplink *uplink)
{
    bool is_well = true;
    for (size_t missing = uplink->sent.count; missing > 0 && is_well;) {
        natsMsg *message = NULL;
        if (!broker_check(natsSubscription_NextMsg(&message, uplink->acks, ACK_WAIT_MS),
                          &uplink->trouble))
            return;
        const char *number = strrchr(natsMsg_GetSubject(message), '.') + 1;
        uint64_t index = strtoull(number, NULL, 10) - uplink->first_number;
        if (index < uplink->sent.count && !uplink->sent.items[index].is_stored) {
            is_well = uplink->sent.items[index].is_stored = read_ack(uplink, message);
            missing--;
        }
        natsMsg_Destroy(message);
    }
}

/* A late "no responders" comes without its number, and would fail this attempt too. */
static void drop_old_acks(struct uplink *uplink)
{
    natsStatus status = NATS_OK;
    while (status == NATS_OK || status == NATS_NO_RESPONDERS) {
        natsMsg *message = NULL;
        status = natsSubscription_NextMsg(&message, uplink->acks, 0);
        natsMsg_Destroy(message);
    }
}

static bool expect_acks(struct uplink *uplink)
{
    if (natsSubscription_IsValid(uplink->acks)) {
        drop_old_acks(uplink);
        return true;
    }
    natsSubscription_Destroy(uplink->acks);
    uplink->acks = NULL;
    natsStatus status = uplink->inbox ? NATS_OK : natsInbox_Create(&uplink->inbox);
    if (status == NATS_OK) {
        char *subject = memory_format("%s.*", uplink->inbox);
        status = natsConnection_SubscribeSync(&uplink->acks, uplink->broker.connection, subject);
        free(subject);
    }
    return broker_check(status, &uplink->trouble);
}

static void send_events(struct job *job)
{
    struct uplink *uplink = OWNER_OF(job, struct uplink, job);
    uplink->first_number += uplink->sent.count;
    uplink->sent.count = 0;
    if (broker_is_connected(&uplink->broker, &uplink->trouble) && expect_acks(uplink) &&
        publish_all(uplink))
        collect_acks(uplink);
    size_t stored_bytes = 0;
    for (size_t i = 0; i < uplink->sent.count && uplink->sent.items[i].is_stored; i++)
        stored_bytes = uplink->sent.items[i].end;
    buffer_consume(&uplink->events, stored_bytes);
}

static void on_sent(struct job *job)
{
    struct uplink *uplink = OWNER_OF(job, struct uplink, job);
    struct fleet *fleet = uplink->fleet;
    bool has_failed = uplink->events.size > 0;
    uplink->is_busy = false;
    if (has_failed && !uplink->is_failing && !fleet->is_closed)
        log_warn("events cannot be relayed (%s); the journal keeps them", uplink->trouble.text);
    if (!has_failed && uplink->is_failing)
        log_info("events are relayed again");
    uplink->is_failing = has_failed;
    if (has_failed) {
        uplink->retry_at = clock_seconds() + retry_seconds;
        fleet->is_stream_doubted = true;
        return;
    }
    uplink->relayed = uplink->last_seq;
    if (!fleet->server->is_stopping)
        store_set_cursor(&fleet->server->store, CURSOR, uplink->relayed);
    if (!fleet->is_closed)
        feed_resume(uplink->feed);
}

/* Events that have to wait for a claim are tried again at each tick. */
static void start_sending(struct uplink *uplink)
{
    if (!claim_is_settled_up_to(uplink->fleet, uplink->last_seq))
        return;
    uplink->is_busy = true;
    uplink->broker = uplink->fleet->broker;
    worker_submit(uplink->worker, &uplink->job);
}

static void pack_gap(struct buffer *out, uint64_t after, uint64_t last_seq)
{
    log_warn("events %ju to %ju were pruned before they could be relayed", (uintmax_t)after + 1,
             (uintmax_t)last_seq);
    struct pack_open map = pack_open_map(out);
    pack_natural(pack_key(&map, "seq"), last_seq);
    pack_natural(pack_key(&map, "at"), clock_unix_ms());
    pack_string(pack_key(&map, "type"), "gap");
    pack_natural(pack_key(&map, "after"), after);
    pack_close(&map);
}

static bool take_page(void *context, const struct page *page)
{
    struct uplink *uplink = context;
    if (page->has_gap)
        pack_gap(&uplink->events, uplink->relayed, page->next - page->count);
    buffer_append_text(&uplink->events, buffer_text(&page->events));
    uplink->last_seq = page->next;
    if (uplink->events.size)
        start_sending(uplink);
    else
        uplink->retry_at = clock_seconds() + retry_seconds;
    return false;
}

struct uplink *uplink_new(struct fleet *fleet)
{
    struct store *store = &fleet->server->store;
    struct uplink *uplink = memory_new(1, sizeof *uplink);
    uplink->fleet = fleet;
    uplink->worker = worker_new(&fleet->server->loop);
    uplink->job = (struct job){.run = send_events, .done = on_sent};
    uplink->relayed = store_cursor(store, CURSOR, 0);
    uplink->feed = feed_new(store, filter_new(), uplink->relayed, take_page, uplink);
    return uplink;
}

void uplink_free(struct uplink *uplink)
{
    feed_free(uplink->feed);
    worker_free(uplink->worker);
    natsSubscription_Destroy(uplink->acks);
    natsInbox_Destroy(uplink->inbox);
    buffer_free(&uplink->events);
    buffer_free(&uplink->subject);
    buffer_free(&uplink->body);
    arena_free(&uplink->arena);
    free(uplink->sent.items);
    free(uplink);
}

void uplink_tick(struct uplink *uplink)
{
    const struct fleet *fleet = uplink->fleet;
    if (uplink->is_busy || fleet->closing_at || fleet->reach != REACH_UP ||
        clock_seconds() < uplink->retry_at)
        return;
    if (uplink->events.size)
        start_sending(uplink);
    else
        feed_resume(uplink->feed);
}

bool uplink_is_busy(const struct uplink *uplink)
{
    return uplink->is_busy;
}

uint64_t uplink_relayed(const struct uplink *uplink)
{
    return uplink->relayed;
}
