#include "daemon/fleet/nats/kv_poller.h"

#include "daemon/fleet/nats/subject.h"

enum { CHANGES_A_ROUND = 64, VALUE_BYTES_MAX = 1 << 20, HEADER_BYTES = 1 << 10 };

static const double poll_seconds = 0.1, retry_seconds = 0.25;

struct kv_poller {
    struct nats_session *session;
    struct peer_rpc *rpc;
    struct worker *worker;
    char *url, *credentials, *key;
    bool is_busy;
    bool has_reported; /* a report has been stored since the last failure */
    double next_round, next_report;
    ARRAY(struct nats_conn) retired; /* other workers may still refer to them */

    /* The worker's, while it is busy. */
    struct job job;
    struct nats_conn conn;
    struct buffer report; /* empty unless one is due */
    bool has_read_former_report;
    natsMsg *former_report;
    bool must_prepare, may_prepare, has_failed, has_given_up, is_new_bucket;
    struct nats_error error;
    size_t payload_bytes_max;
    int64_t created;   /* when the bucket was */
    uint64_t revision; /* the last one read */
    natsMsg *changes[CHANGES_A_ROUND];
    size_t change_count;
};

/* A bucket that was made anew, or has lost its end, is read again from its start. */
static bool check_bucket(struct kv_poller *poller, uint64_t revision_written)
{
    jsStreamInfo *info = NULL;
    if (!nats_check(
            js_GetStreamInfo(&info, poller->conn.jetstream, FLEET_BUCKET_STREAM, NULL, NULL),
            &poller->error))
        return false;
    poller->is_new_bucket = revision_written <= poller->revision ||
                            (poller->created && poller->created != info->Created);
    if (poller->is_new_bucket)
        poller->revision = 0;
    poller->created = info->Created;
    jsStreamInfo_Destroy(info);
    return true;
}

/* It is about to be replaced. */
static bool read_former_report(struct kv_poller *poller)
{
    if (poller->has_read_former_report)
        return true;
    natsStatus status = js_GetLastMsg(&poller->former_report, poller->conn.jetstream,
                                      FLEET_BUCKET_STREAM, poller->key, NULL, NULL);
    poller->has_read_former_report = status == NATS_NOT_FOUND || nats_check(status, &poller->error);
    return poller->has_read_former_report;
}

static bool send_report(struct kv_poller *poller)
{
    jsPubAck *ack = NULL;
    if (!nats_check(js_Publish(&ack, poller->conn.jetstream, poller->key, poller->report.data,
                               (int)poller->report.size, NULL, NULL),
                    &poller->error))
        return false;
    uint64_t revision = ack->Sequence;
    jsPubAck_Destroy(ack);
    return check_bucket(poller, revision);
}

static bool read_changes(struct kv_poller *poller)
{
    while (poller->change_count < CHANGES_A_ROUND) {
        natsMsg *change = NULL;
        jsDirectGetMsgOptions next = {.Sequence = poller->revision + 1,
                                      .NextBySubject = FLEET_KEYS};
        natsStatus status =
            js_DirectGetMsg(&change, poller->conn.jetstream, FLEET_BUCKET_STREAM, NULL, &next);
        if (status != NATS_OK)
            return status == NATS_NOT_FOUND || nats_check(status, &poller->error);
        poller->revision = natsMsg_GetSequence(change);
        poller->changes[poller->change_count++] = change;
    }
    return true;
}

static void run_round(struct job *job)
{
    struct kv_poller *poller = CONTAINER_OF(job, struct kv_poller, job);
    struct nats_conn *conn = &poller->conn;
    struct nats_error *error = &poller->error;
    bool is_open = conn->connection || nats_conn_open(conn, poller->url, poller->credentials,
                                                      poller->session->node, error);
    poller->has_failed = !is_open || !nats_conn_is_connected(conn, error) ||
                         (poller->must_prepare && !nats_conn_prepare(conn, error)) ||
                         !read_former_report(poller) ||
                         (poller->report.size && !send_report(poller)) || !read_changes(poller);
    poller->has_given_up = nats_conn_has_given_up(conn);
    if (poller->has_failed)
        return;
    poller->payload_bytes_max = (size_t)natsConnection_GetMaxPayload(conn->connection);
    if (poller->may_prepare)
        nats_conn_prepare(conn, error);
}

static void start_round(struct kv_poller *poller)
{
    if (poller->has_given_up) {
        *ARRAY_ADD(&poller->retired) = poller->conn;
        poller->conn = (struct nats_conn){0};
    }
    poller->must_prepare = !fleet_is_link_up(poller->session->fleet) && !poller->has_reported;
    poller->may_prepare = poller->session->is_stream_doubted;
    poller->session->is_stream_doubted = false;
    poller->report.size = poller->change_count = 0;
    poller->is_new_bucket = false;
    if (poller->must_prepare || clock_seconds() >= poller->next_report) {
        fleet_pack_report(poller->session->fleet, fleet_time_now(), &poller->report);
        poller->next_report = clock_seconds() + FLEET_REPORT_SECONDS;
    }
    poller->is_busy = true;
    worker_submit(poller->worker, &poller->job);
}

static void take_changes(struct kv_poller *poller)
{
    struct fleet *fleet = poller->session->fleet;
    if (poller->former_report)
        fleet_on_former_report(fleet, nats_body(poller->former_report));
    natsMsg_Destroy(poller->former_report);
    poller->former_report = NULL;
    if (poller->is_new_bucket)
        fleet_on_new_bucket(fleet);
    for (size_t i = 0; i < poller->change_count; i++) {
        natsMsg *change = poller->changes[i];
        char name[TEXT_NAME_MAX + 1];
        if (subject_read(natsMsg_GetSubject(change), FLEET_WORLD_KEYS, name))
            fleet_on_record(fleet, fleet_time_now(), name, natsMsg_GetSequence(change),
                            nats_body(change));
        else if (subject_read(natsMsg_GetSubject(change), FLEET_NODE_KEYS, name))
            fleet_on_report(fleet, fleet_time_now(), name, nats_body(change));
        natsMsg_Destroy(change);
    }
}

static void end_round(struct job *job)
{
    struct kv_poller *poller = CONTAINER_OF(job, struct kv_poller, job);
    struct nats_session *session = poller->session;
    bool has_more = !poller->has_failed && poller->change_count == CHANGES_A_ROUND;
    poller->is_busy = false;
    session->conn = poller->conn;
    take_changes(poller);
    if (session->is_closed)
        nats_conn_interrupt(&session->conn);
    if (session->is_closing)
        return;
    if (session->conn.connection)
        peer_rpc_listen(poller->rpc);
    poller->has_reported = !poller->has_failed && (poller->has_reported || poller->report.size);
    poller->next_round = clock_seconds() + (poller->has_failed ? retry_seconds : poll_seconds);
    if (has_more) {
        start_round(poller);
    } else if (poller->has_failed) {
        fleet_on_link_down(session->fleet, fleet_time_now(), poller->error.text);
    } else if (poller->has_reported) {
        size_t bytes = poller->payload_bytes_max;
        poller->has_reported = false;
        fleet_on_link_up(session->fleet, fleet_time_now(),
                         (bytes < VALUE_BYTES_MAX ? bytes : VALUE_BYTES_MAX) - HEADER_BYTES);
    }
}

struct kv_poller *kv_poller_new(struct nats_session *session, const struct nats_settings *settings,
                                struct peer_rpc *rpc)
{
    struct kv_poller *poller = memory_new(1, sizeof *poller);
    poller->session = session;
    poller->rpc = rpc;
    poller->worker = worker_new(session->loop);
    poller->url = memory_copy_string(settings->url);
    poller->credentials = memory_copy_string(settings->credentials);
    poller->key = memory_format(FLEET_NODE_KEYS ".%s", session->node);
    poller->job = (struct job){.run = run_round, .done = end_round};
    return poller;
}

void kv_poller_free(struct kv_poller *poller)
{
    worker_free(poller->worker);
    nats_conn_close(&poller->conn);
    for (size_t i = 0; i < poller->retired.count; i++)
        nats_conn_close(&poller->retired.items[i]);
    free(poller->retired.items);
    buffer_free(&poller->report);
    free(poller->url);
    free(poller->credentials);
    free(poller->key);
    free(poller);
}

void kv_poller_tick(struct kv_poller *poller)
{
    if (!poller->is_busy && !poller->session->is_closing && clock_seconds() >= poller->next_round)
        start_round(poller);
}

void kv_poller_report_soon(struct kv_poller *poller)
{
    poller->next_report = 0;
}
