#include "daemon/fleet/nats/node_states.h"

#include "daemon/fleet/nats/subject.h"

/* Appends the pieces of the node's reply. Returns whether they all came. */
static bool ask_node(natsConnection *connection, const char *node, struct text request,
                     struct buffer *reply)
{
    natsInbox *inbox = NULL;
    natsSubscription *pieces = NULL;
    struct buffer subject = {0};
    buffer_format(&subject, FLEET_NODES ".%s.state", node);
    natsStatus status = natsInbox_Create(&inbox);
    if (status == NATS_OK)
        status = natsConnection_SubscribeSync(&pieces, connection, inbox);
    if (status == NATS_OK)
        status = natsConnection_PublishRequest(connection, buffer_string(&subject), inbox,
                                               request.data, (int)request.size);
    for (bool has_more = true; status == NATS_OK && has_more;) {
        natsMsg *piece = NULL;
        status = natsSubscription_NextMsg(&piece, pieces, NATS_CONN_WAIT_MS);
        has_more = piece && nats_body(piece).size > 0;
        if (has_more)
            buffer_append_text(reply, nats_body(piece));
        natsMsg_Destroy(piece);
    }
    natsSubscription_Destroy(pieces);
    natsInbox_Destroy(inbox);
    buffer_free(&subject);
    return status == NATS_OK;
}

/* The bucket is not walked for the nodes, since their reports keep moving to its end. */
bool node_states_ask(const struct nats_conn *conn, struct text request, node_state_fn *visit,
                     void *context, struct nats_error *error)
{
    jsStreamInfo *info = NULL;
    jsOptions options = {.Stream.Info.SubjectsFilter = FLEET_NODE_KEYS ".*"};
    if (!nats_check(js_GetStreamInfo(&info, conn->jetstream, FLEET_BUCKET_STREAM, &options, NULL),
                    error))
        return false;
    const jsStreamStateSubjects *keys = info->State.Subjects;
    for (int i = 0; keys && i < keys->Count; i++) {
        char node[TEXT_NAME_MAX + 1];
        struct buffer reply = {0};
        if (!subject_read(keys->List[i].Subject, FLEET_NODE_KEYS, node))
            continue;
        bool is_whole = ask_node(conn->connection, node, request, &reply);
        visit(context, node, is_whole ? buffer_text(&reply) : (struct text){0});
        buffer_free(&reply);
    }
    jsStreamInfo_Destroy(info);
    return true;
}
