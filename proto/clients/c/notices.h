/* The client's own messages to the game, as picket/client.h lists them. */
#ifndef PROTO_CLIENTS_C_NOTICES_H
#define PROTO_CLIENTS_C_NOTICES_H

#include "proto/clients/c/queues.h"

/* `cause` is NULL for `connected`. */
void notice_connection(struct queues *queues, const char *address, const char *cause);

void notice_gap(struct queues *queues);

/* Takes a zone as `state` lists it. */
void notice_standing(struct queues *queues, const char *world, const struct value *zone);

/* `entity` may be NULL. */
void notice_refusal(struct queues *queues, const char *op, struct text code, struct text message,
                    const char *entity);

/* `done`, `refused` or `delayed`, as the reply has it. */
void notice_edit(struct queues *queues, const struct picket_request *edit,
                 const struct value *reply);

#endif
