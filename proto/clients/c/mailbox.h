/* What the game's thread and the client's own hand to each other. Every function takes the lock,
 * and none holds it across a call to the network or to the game. */
#ifndef PROTO_CLIENTS_C_MAILBOX_H
#define PROTO_CLIENTS_C_MAILBOX_H

#include <pthread.h>

#include "proto/clients/c/muster.h"

enum { MAILBOX_MUSTERS_MAX = 16, MAILBOX_HANDOVERS_MAX = 4096, MAILBOX_MESSAGES_MAX = 4096 };

/* A change of a zone's owner. Its strings follow it in one allocation: release with free(). */
struct handover {
    const char *zone, *owner;
    char run[48]; /* the run that it ends with; empty if it lasts */
};

struct handover *handover_new(const char *zone, const char *owner, const char *run);

struct picket_message {
    struct value fields; /* each text has a zero after it */
};

struct message_pile {
    ARRAY(struct picket_message) messages;
    struct arena arena;
};

void message_pile_free(struct message_pile *pile);

struct mailbox {
    pthread_mutex_t lock;
    bool connected;
    struct muster *musters[MAILBOX_MUSTERS_MAX]; /* oldest first */
    size_t muster_count;
    ARRAY(struct handover *) handovers; /* oldest first */
    struct message_pile pile;
};

void mailbox_init(struct mailbox *mailbox);
void mailbox_free(struct mailbox *mailbox);

/* Both take ownership. A handover replaces a waiting one that it would undo. */
void mailbox_put_muster(struct mailbox *mailbox, struct muster *muster);
bool mailbox_put_handover(struct mailbox *mailbox, struct handover *handover);

/* Drops the waiting handovers that end with a run. */
void mailbox_end_run(struct mailbox *mailbox);

/* The oldest, or NULL. A handover that ends with a run stays until that is the `accepted_run`. */
struct muster *mailbox_take_muster(struct mailbox *mailbox);
struct handover *mailbox_take_handover(struct mailbox *mailbox, const char *accepted_run);

/* Whether any muster or handover waits. */
bool mailbox_has_work(struct mailbox *mailbox);

/* Whether none waits, and there is no connection on which one could be unanswered. */
bool mailbox_is_idle(struct mailbox *mailbox);

void mailbox_connect(struct mailbox *mailbox);

/* From now on only the newest muster is kept. Takes back one that went unanswered, or NULL. */
void mailbox_disconnect(struct mailbox *mailbox, struct muster *unanswered);

/* Takes back a handover that went unanswered, as the oldest. */
void mailbox_return_handover(struct mailbox *mailbox, struct handover *handover);

/* Copies a message for the game. */
void mailbox_put_message(struct mailbox *mailbox, const struct value *fields);
size_t mailbox_message_count(struct mailbox *mailbox);
struct message_pile mailbox_take_messages(struct mailbox *mailbox);

#endif
