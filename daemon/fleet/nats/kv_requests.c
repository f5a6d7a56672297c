#include "daemon/fleet/nats/kv_requests.h"

#include "daemon/fleet/nats/subject.h"

/* A job that has waited this long for its turn is dropped, and the fleet decides again. */
static const double queue_seconds_max = NATS_CONN_WAIT_MS / 1e3;

struct kv_writer {
    struct nats_session *session;
    struct worker *workers[4];
    size_t turn;
};

struct kv_job {
    struct job job;
    struct fleet *fleet;
    struct nats_conn conn;
    char *world;
    struct buffer key, value; /* no value for a read */
    uint64_t revision;
    double since;

    struct kv_result result;
    natsMsg *found;
    struct nats_error error;
};

static natsStatus read_record(struct kv_job *job)
{
    natsStatus status = js_GetLastMsg(&job->found, job->conn.jetstream, FLEET_BUCKET_STREAM,
                                      buffer_string(&job->key), NULL, NULL);
    job->result.was_read = status == NATS_OK || status == NATS_NOT_FOUND;
    if (job->found) {
        job->result.revision = natsMsg_GetSequence(job->found);
        job->result.value = nats_body(job->found);
    }
    return job->result.was_read ? NATS_OK : status;
}

static natsStatus write_record(struct kv_job *job)
{
    jsPubOptions expected = {.ExpectLastSubjectSeq = job->revision,
                             .ExpectNoMessage = job->revision == 0};
    jsPubAck *ack = NULL;
    jsErrCode code = 0;
    natsStatus status = js_Publish(&ack, job->conn.jetstream, buffer_string(&job->key),
                                   job->value.data, (int)job->value.size, &expected, &code);
    if (code == JSStreamWrongLastSequenceErr)
        return read_record(job);
    job->result.write = status == NATS_OK ? WRITE_STORED : WRITE_UNKNOWN;
    if (ack)
        job->result.revision = ack->Sequence;
    jsPubAck_Destroy(ack);
    return status;
}

static void run_job(struct job *base)
{
    struct kv_job *job = CONTAINER_OF(base, struct kv_job, job);
    if (clock_seconds() - job->since > queue_seconds_max)
        return;
    if (!nats_conn_is_connected(&job->conn, &job->error) ||
        !nats_check((job->value.size ? write_record : read_record)(job), &job->error))
        job->result.error = job->error.text;
}

static void end_job(struct job *base)
{
    struct kv_job *job = CONTAINER_OF(base, struct kv_job, job);
    fleet_on_kv_result(job->fleet, fleet_time_now(), job->world, &job->result);
    natsMsg_Destroy(job->found);
    buffer_free(&job->key);
    buffer_free(&job->value);
    free(job->world);
    free(job);
}

void kv_writer_send(struct kv_writer *writer, const char *world, uint64_t revision,
                    struct text value)
{
    struct kv_job *job = memory_new(1, sizeof *job);
    *job = (struct kv_job){
        .job = {.run = run_job, .done = end_job},
        .fleet = writer->session->fleet,
        .conn = writer->session->conn,
        .world = memory_copy_string(world),
        .revision = revision,
        .since = clock_seconds(),
    };
    buffer_format(&job->key, FLEET_WORLD_KEYS);
    subject_add(&job->key, text_of(world));
    buffer_append_text(&job->value, value);
    worker_submit(writer->workers[writer->turn++ % COUNT_OF(writer->workers)], &job->job);
}

struct kv_writer *kv_writer_new(struct nats_session *session)
{
    struct kv_writer *writer = memory_new(1, sizeof *writer);
    writer->session = session;
    for (size_t i = 0; i < COUNT_OF(writer->workers); i++)
        writer->workers[i] = worker_new(session->loop);
    return writer;
}

void kv_writer_free(struct kv_writer *writer)
{
    for (size_t i = 0; i < COUNT_OF(writer->workers); i++)
        worker_free(writer->workers[i]);
    free(writer);
}
