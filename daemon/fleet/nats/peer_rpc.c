#include "daemon/fleet/nats/peer_rpc.h"

#include "daemon/fleet/nats/subject.h"

/* Well below the smallest payload that a server is likely to be set to. */
enum { PIECE_BYTES = 32 << 10 };

struct messages {
    ARRAY(natsMsg *) list;
};

struct peer_rpc {
    struct nats_session *session;
    struct worker *worker;
    char *all, *state, *questions, *answers; /* subjects, the last two without the world */
    state_request_fn *on_state_request;
    void *context;
    bool is_subscribing;

    /* The worker's, while it subscribes. */
    struct job job;
    struct nats_conn conn; /* closed unless the subscription is on it */
    natsSubscription *subscription;

    /* Filled by a thread of libnats's. Reading without one would hide which question had nobody to
     * answer it: natsSubscription_NextMsg() swallows that message. */
    uv_async_t wake;
    uv_mutex_t lock; /* guards the rest */
    struct messages heard;
    bool is_closed;
};

struct rpc_message {
    struct job job;
    struct nats_conn conn;
    struct buffer subject, reply_to, body;
};

static void send_message(struct job *job)
{
    struct rpc_message *message = CONTAINER_OF(job, struct rpc_message, job);
    natsConnection *connection = message->conn.connection;
    const char *subject = buffer_string(&message->subject);
    if (!nats_conn_is_connected(&message->conn, &(struct nats_error){0}))
        return;
    if (message->reply_to.size)
        natsConnection_PublishRequest(connection, subject, buffer_string(&message->reply_to), "",
                                      0);
    else
        natsConnection_Publish(connection, subject, message->body.data, (int)message->body.size);
}

static void free_message(struct job *job)
{
    struct rpc_message *message = CONTAINER_OF(job, struct rpc_message, job);
    buffer_free(&message->subject);
    buffer_free(&message->reply_to);
    buffer_free(&message->body);
    free(message);
}

static struct rpc_message *new_message(const struct peer_rpc *rpc)
{
    struct rpc_message *message = memory_new(1, sizeof *message);
    message->job = (struct job){.run = send_message, .done = free_message};
    message->conn = rpc->session->conn;
    return message;
}

void peer_rpc_ask(struct peer_rpc *rpc, struct text node, const char *world)
{
    struct rpc_message *message = new_message(rpc);
    buffer_format(&message->subject, FLEET_NODES);
    subject_add(&message->subject, node);
    buffer_format(&message->subject, ".question");
    subject_add(&message->subject, text_of(world));
    buffer_format(&message->reply_to, "%s", rpc->answers);
    subject_add(&message->reply_to, text_of(world));
    worker_submit(rpc->worker, &message->job);
}

static struct rpc_message *new_reply(const struct peer_rpc *rpc, const char *reply_to)
{
    struct rpc_message *message = new_message(rpc);
    buffer_format(&message->subject, "%s", reply_to);
    return message;
}

void peer_rpc_send_state(struct peer_rpc *rpc, const char *reply_to, struct text reply)
{
    for (size_t sent = 0, size = 1; size > 0; sent += size) {
        struct rpc_message *piece = new_reply(rpc, reply_to);
        size = reply.size - sent < PIECE_BYTES ? reply.size - sent : PIECE_BYTES;
        buffer_append(&piece->body, reply.data + sent, size);
        worker_submit(rpc->worker, &piece->job);
    }
}

static void take_message(struct peer_rpc *rpc, const natsMsg *message)
{
    struct fleet *fleet = rpc->session->fleet;
    char world[TEXT_NAME_MAX + 1];
    const char *subject = natsMsg_GetSubject(message);
    const char *reply_to = natsMsg_GetReply(message);
    if (subject_read(subject, rpc->answers, world)) {
        fleet_on_answer(fleet, fleet_time_now(), world, nats_body(message));
    } else if (reply_to && subject_read(subject, rpc->questions, world)) {
        struct rpc_message *answer = new_reply(rpc, reply_to);
        fleet_pack_answer(fleet, fleet_time_now(), world, &answer->body);
        worker_submit(rpc->worker, &answer->job);
    } else if (reply_to && strcmp(subject, rpc->state) == 0) {
        rpc->on_state_request(rpc->context, reply_to, nats_body(message));
    }
}

static void on_message(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                       void *context)
{
    (void)connection, (void)subscription;
    struct peer_rpc *rpc = context;
    uv_mutex_lock(&rpc->lock);
    *ARRAY_ADD(&rpc->heard.list) = message;
    if (!rpc->is_closed)
        uv_async_send(&rpc->wake);
    uv_mutex_unlock(&rpc->lock);
}

static void take_messages(uv_async_t *wake)
{
    struct peer_rpc *rpc = CONTAINER_OF(wake, struct peer_rpc, wake);
    uv_mutex_lock(&rpc->lock);
    struct messages heard = rpc->heard;
    rpc->heard = (struct messages){0};
    uv_mutex_unlock(&rpc->lock);
    for (size_t i = 0; i < heard.list.count; i++) {
        if (!rpc->is_closed && !rpc->session->is_closing)
            take_message(rpc, heard.list.items[i]);
        natsMsg_Destroy(heard.list.items[i]);
    }
    free(heard.list.items);
}

static void subscribe(struct job *job)
{
    struct peer_rpc *rpc = CONTAINER_OF(job, struct peer_rpc, job);
    natsSubscription_Destroy(rpc->subscription);
    rpc->subscription = NULL;
    if (natsConnection_Subscribe(&rpc->subscription, rpc->conn.connection, rpc->all, on_message,
                                 rpc) != NATS_OK)
        rpc->conn = (struct nats_conn){0};
}

static void on_subscribed(struct job *job)
{
    CONTAINER_OF(job, struct peer_rpc, job)->is_subscribing = false;
}

void peer_rpc_listen(struct peer_rpc *rpc)
{
    if (rpc->is_subscribing || rpc->conn.connection == rpc->session->conn.connection)
        return;
    rpc->is_subscribing = true;
    rpc->conn = rpc->session->conn;
    worker_submit(rpc->worker, &rpc->job);
}

struct peer_rpc *peer_rpc_new(struct nats_session *session, state_request_fn *on_state_request,
                              void *context)
{
    struct peer_rpc *rpc = memory_new(1, sizeof *rpc);
    rpc->session = session;
    rpc->worker = worker_new(session->loop);
    rpc->all = memory_format(FLEET_NODES ".%s.>", session->node);
    rpc->on_state_request = on_state_request;
    rpc->context = context;
    rpc->state = memory_format(FLEET_NODES ".%s.state", session->node);
    rpc->questions = memory_format(FLEET_NODES ".%s.question", session->node);
    rpc->answers = memory_format(FLEET_NODES ".%s.answer", session->node);
    rpc->job = (struct job){.run = subscribe, .done = on_subscribed};
    if (uv_mutex_init(&rpc->lock) || uv_async_init(session->loop, &rpc->wake, take_messages))
        abort();
    uv_unref((uv_handle_t *)&rpc->wake);
    return rpc;
}

static void on_closed(uv_handle_t *wake)
{
    struct peer_rpc *rpc = CONTAINER_OF(wake, struct peer_rpc, wake);
    take_messages(&rpc->wake);
    uv_mutex_destroy(&rpc->lock);
    free(rpc->all);
    free(rpc->state);
    free(rpc->questions);
    free(rpc->answers);
    free(rpc);
}

void peer_rpc_free(struct peer_rpc *rpc)
{
    worker_free(rpc->worker);
    natsSubscription_Destroy(rpc->subscription);
    uv_mutex_lock(&rpc->lock);
    rpc->is_closed = true;
    uv_mutex_unlock(&rpc->lock);
    uv_close((uv_handle_t *)&rpc->wake, on_closed);
}
