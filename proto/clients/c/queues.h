/* What the game's thread and the client's own hand to each other. Every function takes the lock,
 * and none holds it across a call to the network or to the game. */
#ifndef PROTO_CLIENTS_C_QUEUES_H
#define PROTO_CLIENTS_C_QUEUES_H

#include <pthread.h>

#include "proto/clients/c/pending_batch.h"
#include "proto/clients/c/request.h"

enum { QUEUES_BATCHES_MAX = 16, QUEUES_EDITS_MAX = 4096, QUEUES_MESSAGES_MAX = 4096 };

struct picket_message {
    struct value fields; /* each text has a zero after it */
};

struct message_list {
    ARRAY(struct picket_message) messages;
    struct arena arena;
};

void message_list_free(struct message_list *list);

struct queues {
    pthread_mutex_t lock;
    bool connected;
    struct pending_batch *batches[QUEUES_BATCHES_MAX]; /* oldest first */
    size_t batch_count;
    ARRAY(struct picket_request *) edits; /* oldest first */
    struct message_list inbox;
};

void queues_init(struct queues *queues);
void queues_free(struct queues *queues);

/* Both take ownership. A change of owner replaces a waiting one that it would undo. */
void queues_put_batch(struct queues *queues, struct pending_batch *batch);
bool queues_put_edit(struct queues *queues, struct picket_request *edit);

/* Drops the waiting edits that end with a run. */
void queues_end_run(struct queues *queues);

/* The oldest, or NULL. A transient edit stays while a batch of an earlier run waits: the daemon
 * would drop the edit if that batch began a run. */
struct pending_batch *queues_take_batch(struct queues *queues);
struct picket_request *queues_take_edit(struct queues *queues);

bool queues_has_edit(struct queues *queues);

/* Whether any batch or edit waits. */
bool queues_has_work(struct queues *queues);

/* Whether none waits, and there is no connection on which one could be unanswered. */
bool queues_is_idle(struct queues *queues);

void queues_connect(struct queues *queues);

/* From now on only the newest batch is kept. Takes back one that went unanswered, or NULL. */
void queues_disconnect(struct queues *queues, struct pending_batch *unanswered);

/* Takes back an edit that must be made again, as the oldest. */
void queues_return_edit(struct queues *queues, struct picket_request *edit);

/* Copies a message for the game. */
void queues_put_message(struct queues *queues, const struct value *fields);
size_t queues_message_count(struct queues *queues);
struct message_list queues_take_messages(struct queues *queues);

#endif
