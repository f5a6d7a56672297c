#include "daemon/fleet/parley.h"

#include "daemon/fleet/contest.h"
#include "daemon/fleet/subject.h"

struct messages {
    ARRAY(natsMsg *) list;
};

struct parley {
    struct fleet *fleet;
    struct worker *worker;
    char *all, *questions, *answers; /* subjects, the last two without the world */
    bool is_subscribing;

    /* The worker's, while it subscribes. */
    struct job job;
    struct broker broker; /* closed unless the subscription is on it */
    natsSubscription *subscription;

    /* Filled by a thread of libnats's. Reading without one would hide which question had nobody to
     * answer it: natsSubscription_NextMsg() swallows that message. */
    uv_async_t wake;
    uv_mutex_t lock; /* guards the rest */
    struct messages heard;
    bool is_closed;
};

struct remark {
    struct job job;
    struct broker broker;
    struct buffer subject, reply_to, body;
};

static void send_remark(struct job *job)
{
    struct remark *remark = OWNER_OF(job, struct remark, job);
    natsConnection *connection = remark->broker.connection;
    const char *subject = buffer_string(&remark->subject);
    if (!broker_is_connected(&remark->broker, &(struct trouble){0}))
        return;
    if (remark->reply_to.size)
        natsConnection_PublishRequest(connection, subject, buffer_string(&remark->reply_to), "", 0);
    else
        natsConnection_Publish(connection, subject, remark->body.data, (int)remark->body.size);
}

static void free_remark(struct job *job)
{
    struct remark *remark = OWNER_OF(job, struct remark, job);
    buffer_free(&remark->subject);
    buffer_free(&remark->reply_to);
    buffer_free(&remark->body);
    free(remark);
}

static struct remark *new_remark(const struct parley *parley)
{
    struct remark *remark = memory_new(1, sizeof *remark);
    remark->job = (struct job){.run = send_remark, .done = free_remark};
    remark->broker = parley->fleet->broker;
    return remark;
}

void parley_ask(struct parley *parley, struct text node, const char *world)
{
    struct remark *remark = new_remark(parley);
    buffer_format(&remark->subject, FLEET_NODES);
    subject_add(&remark->subject, node);
    buffer_format(&remark->subject, ".question");
    subject_add(&remark->subject, text_of(world));
    buffer_format(&remark->reply_to, "%s", parley->answers);
    subject_add(&remark->reply_to, text_of(world));
    worker_submit(parley->worker, &remark->job);
}

static void take_message(struct parley *parley, const natsMsg *message)
{
    char world[TEXT_NAME_MAX + 1];
    const char *subject = natsMsg_GetSubject(message);
    const char *reply_to = natsMsg_GetReply(message);
    bool is_question = reply_to && subject_read(subject, parley->questions, world);
    if (!is_question && !subject_read(subject, parley->answers, world))
        return;
    struct tenancy *tenancy = map_find(&parley->fleet->tenancies, text_of(world));
    if (is_question) {
        struct remark *remark = new_remark(parley);
        struct pulse pulse = tenancy ? tenancy_pulse(tenancy) : (struct pulse){0};
        buffer_format(&remark->subject, "%s", reply_to);
        pulse_pack(&remark->body, &pulse);
        worker_submit(parley->worker, &remark->job);
    } else if (tenancy) {
        contest_hear(tenancy, broker_body(message));
    }
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context)
{
    (void)connection, (void)subscription;
    struct parley *parley = context;
    uv_mutex_lock(&parley->lock);
    *ARRAY_ADD(&parley->heard.list) = message;
    if (!parley->is_closed)
        uv_async_send(&parley->wake);
    uv_mutex_unlock(&parley->lock);
}

static void take_messages(uv_async_t *wake)
{
    struct parley *parley = OWNER_OF(wake, struct parley, wake);
    uv_mutex_lock(&parley->lock);
    struct messages heard = parley->heard;
    parley->heard = (struct messages){0};
    uv_mutex_unlock(&parley->lock);
    for (size_t i = 0; i < heard.list.count; i++) {
        if (!parley->is_closed && !parley->fleet->closing_at)
            take_message(parley, heard.list.items[i]);
        natsMsg_Destroy(heard.list.items[i]);
    }
    free(heard.list.items);
}

static void subscribe(struct job *job)
{
    struct parley *parley = OWNER_OF(job, struct parley, job);
    natsSubscription_Destroy(parley->subscription);
    parley->subscription = NULL;
    if (natsConnection_Subscribe(&parley->subscription, parley->broker.connection, parley->all,
                                 on_message, parley) != NATS_OK)
        parley->broker = (struct broker){0};
}

static void on_subscribed(struct job *job)
{
    OWNER_OF(job, struct parley, job)->is_subscribing = false;
}

void parley_listen(struct parley *parley)
{
    if (parley->is_subscribing || parley->broker.connection == parley->fleet->broker.connection)
        return;
    parley->is_subscribing = true;
    parley->broker = parley->fleet->broker;
    worker_submit(parley->worker, &parley->job);
}

struct parley *parley_new(struct fleet *fleet)
{
    struct parley *parley = memory_new(1, sizeof *parley);
    parley->fleet = fleet;
    parley->worker = worker_new(&fleet->server->loop);
    parley->all = memory_format(FLEET_NODES ".%s.>", fleet->node);
    parley->questions = memory_format(FLEET_NODES ".%s.question", fleet->node);
    parley->answers = memory_format(FLEET_NODES ".%s.answer", fleet->node);
    parley->job = (struct job){.run = subscribe, .done = on_subscribed};
    if (uv_mutex_init(&parley->lock) ||
        uv_async_init(&fleet->server->loop, &parley->wake, take_messages))
        abort();
    uv_unref((uv_handle_t *)&parley->wake);
    return parley;
}

static void on_closed(uv_handle_t *wake)
{
    struct parley *parley = OWNER_OF(wake, struct parley, wake);
    take_messages(&parley->wake);
    uv_mutex_destroy(&parley->lock);
    free(parley->all);
    free(parley->questions);
    free(parley->answers);
    free(parley);
}

void parley_free(struct parley *parley)
{
    worker_free(parley->worker);
    natsSubscription_Destroy(parley->subscription);
    uv_mutex_lock(&parley->lock);
    parley->is_closed = true;
    uv_mutex_unlock(&parley->lock);
    uv_close((uv_handle_t *)&parley->wake, on_closed);
}
