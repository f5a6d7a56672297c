/* The clients that send positions or subscribe, for the `clients` op.
 *
 * A game on HTTP may open a connection for each batch. So such a sender is known by its address
 * without the port and by its token, and stays listed for a while after its last connection. */
#ifndef DAEMON_OPS_CLIENT_LIST_H
#define DAEMON_OPS_CLIENT_LIST_H

#include <uv.h>

#include "daemon/ops/access.h"
#include "daemon/ops/last_refusal.h"
#include "lib/base/list.h"
#include "lib/base/map.h"

/* One connection, as the ops see it. The transport zeroes it and fills in the first three. */
struct client {
    struct access access;
    struct sockaddr_storage address;
    bool is_http;
    double batch_at;              /* the engine's `now` at its last batch; 0 before the first */
    struct client_record *record; /* once it has sent or subscribed */
};

struct client_record {
    struct link link, in_idle;
    size_t connections;
    char address[INET6_ADDRSTRLEN + sizeof "[]:65535"];
    char *token; /* its name; NULL for none */
    char *key;   /* NULL unless connections share the record */
    bool is_http, sends, subscribes;
    struct map worlds; /* of C strings */
    uint64_t heard_ms;
    struct last_refusal refusal;
};

struct client_list {
    struct link records; /* oldest first */
    struct link idle;    /* those without a connection, longest idle first */
    struct map shared;
    size_t world_count;
};

void client_list_init(struct client_list *list);
void client_list_free(struct client_list *list);

/* Each gives the client a record, if it has none for its present token. `world` may be NULL, and so
 * may `worlds`, the list in a request. */
void client_list_note_sender(struct client_list *list, struct client *client, const char *world,
                             uint64_t now_ms);
void client_list_note_subscriber(struct client_list *list, struct client *client,
                                 const struct value *worlds, uint64_t now_ms);

/* Call it when a connection closes. */
void client_list_leave(struct client_list *list, struct client *client);

void client_list_expire(struct client_list *list, uint64_t now_ms);

#endif
