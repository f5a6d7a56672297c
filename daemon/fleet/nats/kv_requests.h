/* Reads and writes worlds' records at the bucket's leader, on a few threads. */
#ifndef DAEMON_FLEET_NATS_KV_REQUESTS_H
#define DAEMON_FLEET_NATS_KV_REQUESTS_H

#include "daemon/fleet/nats/session.h"

/* Release with kv_writer_free() when the loop has ended. */
struct kv_writer *kv_writer_new(struct nats_session *session);
void kv_writer_free(struct kv_writer *writer);

/* As the send_record() of struct fleet_network. */
void kv_writer_send(struct kv_writer *writer, const char *world, uint64_t revision,
                    struct text value);

#endif
