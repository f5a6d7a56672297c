#include "daemon/fleet/scout.h"

#include "daemon/fleet/parley.h"
#include "daemon/fleet/peers.h"
#include "daemon/fleet/subject.h"
#include "daemon/fleet/tenancy.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

enum { CHANGES_A_ROUND = 64, VALUE_BYTES_MAX = 1 << 20, HEADER_BYTES = 1 << 10 };

static const double poll_seconds = 0.1, retry_seconds = 0.25;

struct scout {
    struct fleet *fleet;
    struct worker *worker;
    char *url, *credentials, *key;
    bool is_busy;
    bool has_proof; /* a report has been stored since the last failure */
    double next_round, next_report;
    ARRAY(struct broker) retired; /* other workers may still refer to them */

    /* The worker's, while it is busy. */
    struct job job;
    struct broker broker;
    struct buffer report; /* empty unless one is due */
    bool must_prepare, may_prepare, has_failed, has_given_up, is_new_bucket;
    struct trouble trouble;
    size_t payload_bytes_max;
    int64_t created;   /* when the bucket was */
    uint64_t revision; /* the last one read */
    natsMsg *changes[CHANGES_A_ROUND];
    size_t change_count;
};

/* A bucket that was made anew, or has lost its end, is read again from its start. */
static bool check_bucket(struct scout *scout, uint64_t revision_written)
{
    jsStreamInfo *info = NULL;
    if (!broker_check(
            js_GetStreamInfo(&info, scout->broker.jetstream, FLEET_BUCKET_STREAM, NULL, NULL),
            &scout->trouble))
        return false;
    scout->is_new_bucket =
        revision_written <= scout->revision || (scout->created && scout->created != info->Created);
    if (scout->is_new_bucket)
        scout->revision = 0;
    scout->created = info->Created;
    jsStreamInfo_Destroy(info);
    return true;
}

static bool send_report(struct scout *scout)
{
    jsPubAck *ack = NULL;
    if (!broker_check(js_Publish(&ack, scout->broker.jetstream, scout->key, scout->report.data,
                                 (int)scout->report.size, NULL, NULL),
                      &scout->trouble))
        return false;
    uint64_t revision = ack->Sequence;
    jsPubAck_Destroy(ack);
    return check_bucket(scout, revision);
}

static bool read_changes(struct scout *scout)
{
    while (scout->change_count < CHANGES_A_ROUND) {
        natsMsg *change = NULL;
        jsDirectGetMsgOptions next = {.Sequence = scout->revision + 1, .NextBySubject = FLEET_KEYS};
        natsStatus status =
            js_DirectGetMsg(&change, scout->broker.jetstream, FLEET_BUCKET_STREAM, NULL, &next);
        if (status != NATS_OK)
            return status == NATS_NOT_FOUND || broker_check(status, &scout->trouble);
        scout->revision = natsMsg_GetSequence(change);
        scout->changes[scout->change_count++] = change;
    }
    return true;
}

static void run_round(struct job *job)
{
    struct scout *scout = OWNER_OF(job, struct scout, job);
    struct broker *broker = &scout->broker;
    struct trouble *trouble = &scout->trouble;
    bool is_open = broker->connection ||
                   broker_open(broker, scout->url, scout->credentials, scout->fleet->node, trouble);
    scout->has_failed = !is_open || !broker_is_connected(broker, trouble) ||
                        (scout->must_prepare && !broker_prepare(broker, trouble)) ||
                        (scout->report.size && !send_report(scout)) || !read_changes(scout);
    scout->has_given_up = broker_has_given_up(broker);
    if (scout->has_failed)
        return;
    scout->payload_bytes_max = (size_t)natsConnection_GetMaxPayload(broker->connection);
    if (scout->may_prepare)
        broker_prepare(broker, trouble);
}

static void start_round(struct scout *scout)
{
    if (scout->has_given_up) {
        *ARRAY_ADD(&scout->retired) = scout->broker;
        scout->broker = (struct broker){0};
    }
    scout->must_prepare = scout->fleet->reach != REACH_UP && !scout->has_proof;
    scout->may_prepare = scout->fleet->is_stream_doubted;
    scout->fleet->is_stream_doubted = false;
    scout->report.size = scout->change_count = 0;
    scout->is_new_bucket = false;
    if (scout->must_prepare || clock_seconds() >= scout->next_report) {
        peers_pack_report(scout->fleet, &scout->report);
        scout->next_report = clock_seconds() + PEERS_REPORT_SECONDS;
    }
    scout->is_busy = true;
    worker_submit(scout->worker, &scout->job);
}

static void take_changes(struct scout *scout)
{
    struct fleet *fleet = scout->fleet;
    if (scout->is_new_bucket) {
        log_warn("the fleet's bucket is a new one; filling it again");
        tenancy_forget_deeds(fleet);
    }
    for (size_t i = 0; i < scout->change_count; i++) {
        natsMsg *change = scout->changes[i];
        char name[TEXT_NAME_MAX + 1];
        if (subject_read(natsMsg_GetSubject(change), FLEET_WORLD_KEYS, name)) {
            struct tenancy *tenancy = tenancy_for(fleet, name);
            tenancy_learn(tenancy, natsMsg_GetSequence(change), broker_body(change));
            tenancy_advance(tenancy);
        } else if (subject_read(natsMsg_GetSubject(change), FLEET_NODE_KEYS, name)) {
            peers_learn(fleet, name, broker_body(change));
        }
        natsMsg_Destroy(change);
    }
}

static void end_round(struct job *job)
{
    struct scout *scout = OWNER_OF(job, struct scout, job);
    struct fleet *fleet = scout->fleet;
    bool has_more = !scout->has_failed && scout->change_count == CHANGES_A_ROUND;
    scout->is_busy = false;
    fleet->broker = scout->broker;
    take_changes(scout);
    if (fleet->is_closed)
        broker_interrupt(&fleet->broker);
    if (fleet->closing_at)
        return;
    if (fleet->broker.connection)
        parley_listen(fleet->parley);
    scout->has_proof = !scout->has_failed && (scout->has_proof || scout->report.size);
    scout->next_round = clock_seconds() + (scout->has_failed ? retry_seconds : poll_seconds);
    if (has_more) {
        start_round(scout);
    } else if (scout->has_failed) {
        fleet_note_down(fleet, &scout->trouble);
    } else if (scout->has_proof) {
        size_t bytes = scout->payload_bytes_max;
        fleet->value_bytes_max = (bytes < VALUE_BYTES_MAX ? bytes : VALUE_BYTES_MAX) - HEADER_BYTES;
        scout->has_proof = false;
        fleet_note_up(fleet);
    }
}

struct scout *scout_new(struct fleet *fleet)
{
    const struct nats_settings *settings = &fleet->server->settings->nats;
    struct scout *scout = memory_new(1, sizeof *scout);
    scout->fleet = fleet;
    scout->worker = worker_new(&fleet->server->loop);
    scout->url = memory_copy_string(settings->url);
    scout->credentials = memory_copy_string(settings->credentials);
    scout->key = memory_format(FLEET_NODE_KEYS ".%s", fleet->node);
    scout->job = (struct job){.run = run_round, .done = end_round};
    start_round(scout);
    return scout;
}

void scout_free(struct scout *scout)
{
    worker_free(scout->worker);
    broker_close(&scout->broker);
    for (size_t i = 0; i < scout->retired.count; i++)
        broker_close(&scout->retired.items[i]);
    free(scout->retired.items);
    buffer_free(&scout->report);
    free(scout->url);
    free(scout->credentials);
    free(scout->key);
    free(scout);
}

void scout_tick(struct scout *scout)
{
    if (!scout->is_busy && !scout->fleet->closing_at && clock_seconds() >= scout->next_round)
        start_round(scout);
}

void scout_report_soon(struct scout *scout)
{
    scout->next_report = 0;
}
