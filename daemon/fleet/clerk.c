#include "daemon/fleet/clerk.h"

#include "daemon/fleet/subject.h"
#include "daemon/os/clock.h"

/* A deed without its edits is four names and a few numbers. */
enum { DEED_BYTES_MAX = 1 << 10 };

/* An errand that has waited this long for its turn is dropped, and decided again. */
static const double patience_seconds = BROKER_WAIT_MS / 1e3;

struct errand {
    struct job job;
    struct tenancy *tenancy;
    filing_fn *done;
    struct broker broker;
    struct buffer key, deed; /* no deed for a read */
    uint64_t revision;       /* the one known, then the one written */
    double since;

    enum filing filing;
    bool has_failed, was_read;
    natsMsg *found;
    struct trouble trouble;
};

static natsStatus read_deed(struct errand *errand)
{
    natsStatus status = js_GetLastMsg(&errand->found, errand->broker.jetstream, FLEET_BUCKET_STREAM,
                                      buffer_string(&errand->key), NULL, NULL);
    errand->was_read = status == NATS_OK || status == NATS_NOT_FOUND;
    return errand->was_read ? NATS_OK : status;
}

static natsStatus write_deed(struct errand *errand)
{
    jsPubOptions expected = {.ExpectLastSubjectSeq = errand->revision,
                             .ExpectNoMessage = errand->revision == 0};
    jsPubAck *ack = NULL;
    jsErrCode code = 0;
    natsStatus status = js_Publish(&ack, errand->broker.jetstream, buffer_string(&errand->key),
                                   errand->deed.data, (int)errand->deed.size, &expected, &code);
    if (code == JSStreamWrongLastSequenceErr)
        return read_deed(errand);
    errand->filing = status == NATS_OK ? FILING_STORED : FILING_UNKNOWN;
    if (ack)
        errand->revision = ack->Sequence;
    jsPubAck_Destroy(ack);
    return status;
}

static void run_errand(struct job *job)
{
    struct errand *errand = OWNER_OF(job, struct errand, job);
    if (clock_seconds() - errand->since > patience_seconds)
        return;
    errand->has_failed =
        !broker_is_connected(&errand->broker, &errand->trouble) ||
        !broker_check((errand->deed.size ? write_deed : read_deed)(errand), &errand->trouble);
}

static void learn_outcome(const struct errand *errand)
{
    struct tenancy *tenancy = errand->tenancy;
    if (errand->has_failed)
        fleet_note_down(tenancy->fleet, &errand->trouble);
    /* The leader's word goes before what was known when it was asked, even if that seems later. */
    if (errand->was_read && tenancy->revision == errand->revision)
        tenancy_learn(tenancy, 0, (struct text){0});
    if (errand->filing == FILING_STORED)
        tenancy_learn(tenancy, errand->revision, buffer_text(&errand->deed));
    else if (errand->found)
        tenancy_learn(tenancy, natsMsg_GetSequence(errand->found), broker_body(errand->found));
    if (errand->was_read)
        tenancy->read_at = errand->since;
}

static void end_errand(struct job *job)
{
    struct errand *errand = OWNER_OF(job, struct errand, job);
    struct tenancy *tenancy = errand->tenancy;
    struct deed sent = deed_unpack(buffer_text(&errand->deed));
    learn_outcome(errand);
    if (errand->done)
        errand->done(tenancy, errand->filing, &sent);
    tenancy->is_with_clerk = false;
    tenancy->fleet->errand_count--;
    natsMsg_Destroy(errand->found);
    buffer_free(&errand->key);
    buffer_free(&errand->deed);
    free(errand);
    tenancy_advance(tenancy);
}

void clerk_write(struct tenancy *tenancy, const struct deed *deed, filing_fn *done)
{
    struct errand *errand = memory_new(1, sizeof *errand);
    *errand = (struct errand){
        .job = {.run = run_errand, .done = end_errand},
        .tenancy = tenancy,
        .done = done,
        .broker = tenancy->fleet->broker,
        .revision = tenancy->revision,
        .since = clock_seconds(),
        .filing = FILING_NOT_STORED,
    };
    buffer_format(&errand->key, FLEET_WORLD_KEYS);
    subject_add(&errand->key, text_of(tenancy->name));
    if (deed)
        deed_pack(&errand->deed, deed);
    tenancy->is_with_clerk = true;
    struct fleet *fleet = tenancy->fleet;
    fleet->errand_count++;
    worker_submit(fleet->clerks[fleet->errand_turn++ % COUNT_OF(fleet->clerks)], &errand->job);
}

void clerk_read(struct tenancy *tenancy)
{
    clerk_write(tenancy, NULL, NULL);
}

size_t clerk_edit_bytes_max(const struct fleet *fleet)
{
    return fleet->value_bytes_max - DEED_BYTES_MAX;
}
