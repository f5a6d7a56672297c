#include "daemon/fleet/nats/event_consumer.h"

#include "daemon/fleet/nats/subject.h"
#include "daemon/util/clock.h"
#include "lib/base/memory.h"

enum { WAIT_MS = 100, PULL_MESSAGES = 2000 };

/* The server ends each pull after a second, with a word if it has nothing else. So a longer silence
 * means that the consumer is gone, and another is made at the position reached. */
static const int64_t pull_ns = 1000000000, consumer_idle_ns = 10000000000;
static const double silence_seconds = 2.5;

static void drop_consumer(struct event_consumer *reader)
{
    free(reader->consumer);
    reader->consumer = NULL;
}

/* Returns whether what came next is gone. A stream that ends before the position is a new one. */
static bool fit_position(struct event_consumer *reader, const jsStreamState *state)
{
    uint64_t oldest = state->FirstSeq ? state->FirstSeq - 1 : 0;
    if (!reader->has_position)
        reader->position = state->LastSeq;
    reader->has_position = true;
    if (reader->position >= oldest && reader->position <= state->LastSeq)
        return false;
    reader->position = oldest;
    return true;
}

static natsStatus add_consumer(struct event_consumer *reader)
{
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.DeliverPolicy = js_DeliverByStartSequence;
    config.OptStartSeq = reader->position + 1;
    config.AckPolicy = js_AckNone;
    config.InactiveThreshold = consumer_idle_ns;
    config.Replicas = 1;
    config.MemoryStorage = true;
    jsConsumerInfo *info = NULL;
    natsStatus status =
        js_AddConsumer(&info, reader->conn.jetstream, FLEET_STREAM, &config, NULL, NULL);
    reader->consumer = info ? memory_copy_string(info->Name) : NULL;
    reader->delivered = reader->awaited = 0;
    jsConsumerInfo_Destroy(info);
    return status;
}

static enum event_consumer_news attach(struct event_consumer *reader)
{
    jsStreamInfo *info = NULL;
    if (!nats_conn_is_connected(&reader->conn, &reader->error))
        return EVENT_CONSUMER_LOST;
    natsStatus status = js_GetStreamInfo(&info, reader->conn.jetstream, FLEET_STREAM, NULL, NULL);
    bool has_gap = status == NATS_OK && fit_position(reader, &info->State);
    jsStreamInfo_Destroy(info);
    if (has_gap)
        return EVENT_CONSUMER_GAP;
    if (status == NATS_OK)
        status = add_consumer(reader);
    return nats_check(status, &reader->error) ? EVENT_CONSUMER_NOTHING : EVENT_CONSUMER_LOST;
}

bool event_consumer_open(struct event_consumer *reader, const char *urls, const char *credentials)
{
    if (!nats_conn_open(&reader->conn, urls, credentials, "picket watch", &reader->error))
        return false;
    jsStreamInfo *info = NULL;
    natsStatus status = js_GetStreamInfo(&info, reader->conn.jetstream, FLEET_STREAM, NULL, NULL);
    if (status == NATS_NOT_FOUND) {
        reader->error =
            (struct nats_error){"it has no stream " FLEET_STREAM ", so no node has joined it yet"};
        return false;
    }
    if (status == NATS_OK && !reader->has_position)
        fit_position(reader, &info->State);
    jsStreamInfo_Destroy(info);
    if (status == NATS_OK)
        status = natsInbox_Create(&reader->inbox);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&reader->subscription, reader->conn.connection,
                                              reader->inbox);
    return nats_check(status, &reader->error);
}

void event_consumer_close(struct event_consumer *reader)
{
    nats_conn_interrupt(&reader->conn);
    natsMsg_Destroy(reader->message);
    natsSubscription_Destroy(reader->subscription);
    natsInbox_Destroy(reader->inbox);
    drop_consumer(reader);
    nats_conn_close(&reader->conn);
    nats_end_library();
}

static void pull(struct event_consumer *reader)
{
    char *subject =
        memory_format("$JS.API.CONSUMER.MSG.NEXT." FLEET_STREAM ".%s", reader->consumer);
    char *request =
        memory_format("{\"batch\":%d,\"expires\":%jd}", PULL_MESSAGES, (intmax_t)pull_ns);
    natsConnection_PublishRequestString(reader->conn.connection, subject, reader->inbox, request);
    reader->awaited = PULL_MESSAGES;
    reader->heard_at = clock_seconds();
    free(subject);
    free(request);
}

static enum event_consumer_news take_message(struct event_consumer *reader)
{
    const char *status = NULL;
    jsMsgMetaData *place = NULL;
    if (natsMsgHeader_Get(reader->message, "Status", &status) == NATS_OK &&
        strcmp(status, "408") == 0)
        reader->awaited = 0;
    if (status || natsMsg_GetMetaData(&place, reader->message) != NATS_OK)
        return EVENT_CONSUMER_NOTHING;
    bool is_current = strcmp(place->Consumer, reader->consumer) == 0;
    jsSequencePair sequence = place->Sequence;
    jsMsgMetaData_Destroy(place);
    if (!is_current)
        return EVENT_CONSUMER_NOTHING;
    if (sequence.Consumer != ++reader->delivered) {
        drop_consumer(reader);
        return EVENT_CONSUMER_NOTHING;
    }
    if (sequence.Stream > reader->position + 1) {
        reader->position = sequence.Stream - 1;
        drop_consumer(reader);
        return EVENT_CONSUMER_GAP;
    }
    reader->position = sequence.Stream;
    reader->awaited -= reader->awaited > 0;
    reader->heard_at = clock_seconds();
    return EVENT_CONSUMER_EVENT;
}

enum event_consumer_news event_consumer_read(struct event_consumer *reader, struct text *event)
{
    natsMsg_Destroy(reader->message);
    reader->message = NULL;
    if (!reader->consumer)
        return attach(reader);
    if (!reader->awaited)
        pull(reader);
    natsStatus status = natsSubscription_NextMsg(&reader->message, reader->subscription, WAIT_MS);
    if (status == NATS_OK) {
        *event = nats_body(reader->message);
        return take_message(reader);
    }
    if (status != NATS_TIMEOUT || clock_seconds() - reader->heard_at > silence_seconds)
        drop_consumer(reader);
    return EVENT_CONSUMER_NOTHING;
}
