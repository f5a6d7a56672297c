#include "daemon/fleet/nats/event_publisher.h"

#include "daemon/fleet/nats/subject.h"
#include "daemon/journal/feed.h"
#include "daemon/util/log.h"
#include "lib/codec/json.h"
#include "lib/codec/unpack.h"

#define CURSOR "fleet relay"

enum { ACK_WAIT_MS = 3000 };

static const double retry_seconds = 0.5;

struct event_publisher {
    struct nats_session *session;
    struct worker *worker;
    struct feed *feed;
    uint64_t relayed;
    bool is_busy, is_failing;
    double retry_at;

    /* The worker's, while it is busy. */
    struct job job;
    struct nats_conn conn;
    struct buffer events; /* msgpack, not yet acknowledged */
    uint64_t last_seq;    /* of those */
    struct nats_error error;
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
static void write_body(struct event_publisher *publisher, const struct value *event, bool is_brief)
{
    struct value copy = value_new_map(&publisher->arena);
    value_put(&copy, "node", value_of_text(text_of(publisher->session->node)));
    value_put(&copy, "journal", value_of_text(text_of(publisher->session->journal->journal_name)));
    for (const struct value *pair = event->items; pair < event->items + 2 * (size_t)event->count;
         pair += 2)
        if (!is_brief || pair[1].type < VALUE_LIST || text_is(value_text(pair), "pos"))
            value_put_pair(&copy, pair[0], pair[1]);
    if (is_brief)
        value_put(&copy, "truncated", value_of_bool(true));
    publisher->body.size = 0;
    json_append(&publisher->body, &copy);
}

static natsStatus publish(struct event_publisher *publisher, const struct value *event,
                          size_t bytes_max)
{
    publisher->subject.size = 0;
    buffer_append_text(&publisher->subject, TEXT(FLEET_EVENTS));
    subject_add(&publisher->subject, value_text(value_find(event, "world")));
    subject_add(&publisher->subject, value_text(value_find(event, "zone")));
    subject_add(&publisher->subject, value_text(value_find(event, "type")));
    write_body(publisher, event, false);
    if (publisher->body.size > bytes_max)
        write_body(publisher, event, true);
    char reply_to[96];
    snprintf(reply_to, sizeof reply_to, "%s.%ju", publisher->inbox,
             (uintmax_t)(publisher->first_number + publisher->sent.count));
    return natsConnection_PublishRequest(publisher->conn.connection,
                                         buffer_string(&publisher->subject), reply_to,
                                         publisher->body.data, (int)publisher->body.size);
}

static bool publish_all(struct event_publisher *publisher)
{
    size_t bytes_max = (size_t)natsConnection_GetMaxPayload(publisher->conn.connection);
    for (struct text rest = buffer_text(&publisher->events); rest.size;) {
        struct value event = {0};
        arena_clear(&publisher->arena);
        if (unpack_value(&rest, SIZE_MAX, &publisher->arena, &event) != UNPACK_OK ||
            event.type != VALUE_MAP) {
            snprintf(publisher->error.text, sizeof publisher->error.text, "the journal is damaged");
            return false;
        }
        if (!nats_check(publish(publisher, &event, bytes_max), &publisher->error))
            return false;
        *ARRAY_ADD(&publisher->sent) = (struct sent){.end = publisher->events.size - rest.size};
    }
    return true;
}

static bool read_ack(struct event_publisher *publisher, const natsMsg *message)
{
    struct value ack = {0};
    arena_clear(&publisher->arena);
    if (!json_parse(nats_body(message), &publisher->arena, &ack, &(struct json_error){0}))
        return nats_check(NATS_NO_RESPONDERS, &publisher->error);
    const struct value *error = value_find(&ack, "error");
    if (error)
        snprintf(publisher->error.text, sizeof publisher->error.text, "%.*s",
                 TEXT_ARGS(value_text(value_find(error, "description"))));
    return !error;
}

static void collect_acks(struct event_publisher *publisher)
{
    bool is_well = true;
    for (size_t missing = publisher->sent.count; missing > 0 && is_well;) {
        natsMsg *message = NULL;
        if (!nats_check(natsSubscription_NextMsg(&message, publisher->acks, ACK_WAIT_MS),
                        &publisher->error))
            return;
        const char *number = strrchr(natsMsg_GetSubject(message), '.') + 1;
        uint64_t index = strtoull(number, NULL, 10) - publisher->first_number;
        if (index < publisher->sent.count && !publisher->sent.items[index].is_stored) {
            is_well = publisher->sent.items[index].is_stored = read_ack(publisher, message);
            missing--;
        }
        natsMsg_Destroy(message);
    }
}

/* A late "no responders" comes without its number, and would fail this attempt too. */
static void drop_old_acks(struct event_publisher *publisher)
{
    natsStatus status = NATS_OK;
    while (status == NATS_OK || status == NATS_NO_RESPONDERS) {
        natsMsg *message = NULL;
        status = natsSubscription_NextMsg(&message, publisher->acks, 0);
        natsMsg_Destroy(message);
    }
}

static bool expect_acks(struct event_publisher *publisher)
{
    if (natsSubscription_IsValid(publisher->acks)) {
        drop_old_acks(publisher);
        return true;
    }
    natsSubscription_Destroy(publisher->acks);
    publisher->acks = NULL;
    natsStatus status = publisher->inbox ? NATS_OK : natsInbox_Create(&publisher->inbox);
    if (status == NATS_OK) {
        char *subject = memory_format("%s.*", publisher->inbox);
        status =
            natsConnection_SubscribeSync(&publisher->acks, publisher->conn.connection, subject);
        free(subject);
    }
    return nats_check(status, &publisher->error);
}

static void send_events(struct job *job)
{
    struct event_publisher *publisher = CONTAINER_OF(job, struct event_publisher, job);
    publisher->first_number += publisher->sent.count;
    publisher->sent.count = 0;
    if (nats_conn_is_connected(&publisher->conn, &publisher->error) && expect_acks(publisher) &&
        publish_all(publisher))
        collect_acks(publisher);
    size_t stored_bytes = 0;
    for (size_t i = 0; i < publisher->sent.count && publisher->sent.items[i].is_stored; i++)
        stored_bytes = publisher->sent.items[i].end;
    buffer_consume(&publisher->events, stored_bytes);
}

static void on_sent(struct job *job)
{
    struct event_publisher *publisher = CONTAINER_OF(job, struct event_publisher, job);
    struct nats_session *session = publisher->session;
    bool has_failed = publisher->events.size > 0;
    publisher->is_busy = false;
    if (has_failed && !publisher->is_failing && !session->is_closed)
        log_warn("events cannot be relayed (%s); the journal keeps them", publisher->error.text);
    if (!has_failed && publisher->is_failing)
        log_info("events are relayed again");
    publisher->is_failing = has_failed;
    if (has_failed) {
        publisher->retry_at = clock_seconds() + retry_seconds;
        session->is_stream_doubted = true;
        return;
    }
    publisher->relayed = publisher->last_seq;
    fleet_on_relayed(session->fleet, publisher->relayed);
    if (!session->journal->is_stopping)
        journal_set_cursor(session->journal, CURSOR, publisher->relayed);
    if (!session->is_closed)
        feed_resume(publisher->feed);
}

/* Events that have to wait for a claim are tried again at each tick. */
static void start_sending(struct event_publisher *publisher)
{
    if (!fleet_may_relay(publisher->session->fleet, publisher->last_seq))
        return;
    publisher->is_busy = true;
    publisher->conn = publisher->session->conn;
    worker_submit(publisher->worker, &publisher->job);
}

static void pack_gap(struct buffer *out, uint64_t after, uint64_t last_seq)
{
    log_warn("events %ju to %ju were pruned or damaged before they could be relayed",
             (uintmax_t)after + 1, (uintmax_t)last_seq);
    struct pack_open map = pack_open_map(out);
    pack_natural(pack_key(&map, "seq"), last_seq);
    pack_natural(pack_key(&map, "at"), clock_unix_ms());
    pack_string(pack_key(&map, "type"), "gap");
    pack_natural(pack_key(&map, "after"), after);
    pack_close(&map);
}

static bool take_page(void *context, const struct event_page *page)
{
    struct event_publisher *publisher = context;
    if (page->has_gap) {
        pack_gap(&publisher->events, publisher->relayed, page->next - page->count);
        fleet_on_gap(publisher->session->fleet);
    }
    buffer_append_text(&publisher->events, buffer_text(&page->events));
    publisher->last_seq = page->next;
    if (publisher->events.size)
        start_sending(publisher);
    else
        publisher->retry_at = clock_seconds() + retry_seconds;
    return false;
}

struct event_publisher *event_publisher_new(struct nats_session *session)
{
    struct journal *journal = session->journal;
    struct event_publisher *publisher = memory_new(1, sizeof *publisher);
    publisher->session = session;
    publisher->worker = worker_new(session->loop);
    publisher->job = (struct job){.run = send_events, .done = on_sent};
    publisher->relayed = journal_cursor(journal, CURSOR, 0);
    fleet_on_relayed(session->fleet, publisher->relayed);
    publisher->feed = feed_new(journal, filter_new(), publisher->relayed, take_page, publisher);
    return publisher;
}

void event_publisher_free(struct event_publisher *publisher)
{
    feed_free(publisher->feed);
    worker_free(publisher->worker);
    natsSubscription_Destroy(publisher->acks);
    natsInbox_Destroy(publisher->inbox);
    buffer_free(&publisher->events);
    buffer_free(&publisher->subject);
    buffer_free(&publisher->body);
    arena_free(&publisher->arena);
    free(publisher->sent.items);
    free(publisher);
}

void event_publisher_tick(struct event_publisher *publisher)
{
    const struct nats_session *session = publisher->session;
    if (publisher->is_busy || session->is_closing || !fleet_is_link_up(session->fleet) ||
        clock_seconds() < publisher->retry_at)
        return;
    if (publisher->events.size)
        start_sending(publisher);
    else
        feed_resume(publisher->feed);
}

bool event_publisher_is_busy(const struct event_publisher *publisher)
{
    return publisher->is_busy;
}
