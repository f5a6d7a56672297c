/* Questions to a node, and its answers. They go by plain NATS, so the server itself says at once
 * when nobody is there to answer.
 *
 *   picket.nodes.NODE.question.WORLD   how that world's game stands at the node
 *   picket.nodes.NODE.answer.WORLD     the same, from the node that this one has asked
 *   picket.nodes.NODE.state            its reply to `state`, in pieces, and then an empty message
 */
#ifndef DAEMON_FLEET_NATS_PEER_RPC_H
#define DAEMON_FLEET_NATS_PEER_RPC_H

#include "daemon/fleet/nats/session.h"

/* Is given the filters of a `state` request, as msgpack. It answers by peer_rpc_send_state(). */
typedef void state_request_fn(void *context, const char *reply_to, struct text request);

/* Release with peer_rpc_free() when the loop has ended and the connection is interrupted. Its
 * memory goes when the loop runs again, and libnats must have been ended by then. */
struct peer_rpc *peer_rpc_new(struct nats_session *session, state_request_fn *on_state_request,
                              void *context);
void peer_rpc_free(struct peer_rpc *rpc);

/* Begins to listen, unless it does. Requires an open connection. */
void peer_rpc_listen(struct peer_rpc *rpc);

/* The answer, if one comes, goes to fleet_on_answer(). */
void peer_rpc_ask(struct peer_rpc *rpc, struct text node, const char *world);

void peer_rpc_send_state(struct peer_rpc *rpc, const char *reply_to, struct text reply);

#endif
