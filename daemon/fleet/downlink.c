#include "daemon/fleet/downlink.h"

#include "daemon/fleet/subject.h"
#include "daemon/os/clock.h"
#include "lib/base/memory.h"

enum { WAIT_MS = 100, PULL_MESSAGES = 2000 };

/* The server ends each pull after a second, with a word if it has nothing else. So a longer silence
 * means that the consumer is gone, and another is made at the position reached. */
static const int64_t pull_ns = 1000000000, consumer_idle_ns = 10000000000;
static const double silence_seconds = 2.5;

static void drop_consumer(struct downlink *downlink)
{
    free(downlink->consumer);
    downlink->consumer = NULL;
}

/* Returns whether what came next is gone. A stream that ends before the position is a new one. */
static bool fit_position(struct downlink *downlink, const jsStreamState *state)
{
    uint64_t oldest = state->FirstSeq ? state->FirstSeq - 1 : 0;
    if (!downlink->has_position)
        downlink->position = state->LastSeq;
    downlink->has_position = true;
    if (downlink->position >= oldest && downlink->position <= state->LastSeq)
        return false;
    downlink->position = oldest;
    return true;
}

static natsStatus add_consumer(struct downlink *downlink)
{
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.DeliverPolicy = js_DeliverByStartSequence;
    config.OptStartSeq = downlink->position + 1;
    config.AckPolicy = js_AckNone;
    config.InactiveThreshold = consumer_idle_ns;
    config.Replicas = 1;
    config.MemoryStorage = true;
    jsConsumerInfo *info = NULL;
    natsStatus status =
        js_AddConsumer(&info, downlink->broker.jetstream, FLEET_STREAM, &config, NULL, NULL);
    downlink->consumer = info ? memory_copy_string(info->Name) : NULL;
    downlink->delivered = downlink->awaited = 0;
    jsConsumerInfo_Destroy(info);
    return status;
}

static enum downlink_news attach(struct downlink *downlink)
{
    jsStreamInfo *info = NULL;
    if (!broker_is_connected(&downlink->broker, &downlink->trouble))
        return DOWNLINK_LOST;
    natsStatus status =
        js_GetStreamInfo(&info, downlink->broker.jetstream, FLEET_STREAM, NULL, NULL);
    bool has_gap = status == NATS_OK && fit_position(downlink, &info->State);
    jsStreamInfo_Destroy(info);
    if (has_gap)
        return DOWNLINK_GAP;
    if (status == NATS_OK)
        status = add_consumer(downlink);
    return broker_check(status, &downlink->trouble) ? DOWNLINK_NOTHING : DOWNLINK_LOST;
}

bool downlink_open(struct downlink *downlink, const char *urls, const char *credentials)
{
    if (!broker_open(&downlink->broker, urls, credentials, "picket watch", &downlink->trouble))
        return false;
    jsStreamInfo *info = NULL;
    natsStatus status =
        js_GetStreamInfo(&info, downlink->broker.jetstream, FLEET_STREAM, NULL, NULL);
    if (status == NATS_NOT_FOUND) {
        downlink->trouble =
            (struct trouble){"it has no stream " FLEET_STREAM ", so no node has joined it yet"};
        return false;
    }
    if (status == NATS_OK && !downlink->has_position)
        fit_position(downlink, &info->State);
    jsStreamInfo_Destroy(info);
    if (status == NATS_OK)
        status = natsInbox_Create(&downlink->inbox);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&downlink->subscription, downlink->broker.connection,
                                              downlink->inbox);
    return broker_check(status, &downlink->trouble);
}

void downlink_close(struct downlink *downlink)
{
    broker_interrupt(&downlink->broker);
    natsMsg_Destroy(downlink->message);
    natsSubscription_Destroy(downlink->subscription);
    natsInbox_Destroy(downlink->inbox);
    drop_consumer(downlink);
    broker_close(&downlink->broker);
    broker_end_library();
}

static void pull(struct downlink *downlink)
{
    char *subject =
        memory_format("$JS.API.CONSUMER.MSG.NEXT." FLEET_STREAM ".%s", downlink->consumer);
    char *request =
        memory_format("{\"batch\":%d,\"expires\":%jd}", PULL_MESSAGES, (intmax_t)pull_ns);
    natsConnection_PublishRequestString(downlink->broker.connection, subject, downlink->inbox,
                                        request);
    downlink->awaited = PULL_MESSAGES;
    downlink->heard_at = clock_seconds();
    free(subject);
    free(request);
}

static enum downlink_news take_message(struct downlink *downlink)
{
    const char *status = NULL;
    jsMsgMetaData *place = NULL;
    if (natsMsgHeader_Get(downlink->message, "Status", &status) == NATS_OK &&
        strcmp(status, "408") == 0)
        downlink->awaited = 0;
    if (status || natsMsg_GetMetaData(&place, downlink->message) != NATS_OK)
        return DOWNLINK_NOTHING;
    bool is_current = strcmp(place->Consumer, downlink->consumer) == 0;
    jsSequencePair sequence = place->Sequence;
    jsMsgMetaData_Destroy(place);
    if (!is_current)
        return DOWNLINK_NOTHING;
    if (sequence.Consumer != ++downlink->delivered) {
        drop_consumer(downlink);
        return DOWNLINK_NOTHING;
    }
    if (sequence.Stream > downlink->position + 1) {
        downlink->position = sequence.Stream - 1;
        drop_consumer(downlink);
        return DOWNLINK_GAP;
    }
    downlink->position = sequence.Stream;
    downlink->awaited -= downlink->awaited > 0;
    downlink->heard_at = clock_seconds();
    return DOWNLINK_EVENT;
}

enum downlink_news downlink_read(struct downlink *downlink, struct text *event)
{
    natsMsg_Destroy(downlink->message);
    downlink->message = NULL;
    if (!downlink->consumer)
        return attach(downlink);
    if (!downlink->awaited)
        pull(downlink);
    natsStatus status =
        natsSubscription_NextMsg(&downlink->message, downlink->subscription, WAIT_MS);
    if (status == NATS_OK) {
        *event = broker_body(downlink->message);
        return take_message(downlink);
    }
    if (status != NATS_TIMEOUT || clock_seconds() - downlink->heard_at > silence_seconds)
        drop_consumer(downlink);
    return DOWNLINK_NOTHING;
}
