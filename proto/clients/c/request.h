/* An edit, from its first field until it is answered. */
#ifndef PROTO_CLIENTS_C_REQUEST_H
#define PROTO_CLIENTS_C_REQUEST_H

#include <picket/client.h>

#include "lib/codec/pack.h"

struct picket_request {
    char *op;
    struct buffer fields;                   /* keys and values, with no header before them */
    struct pack_open open[VALUE_DEPTH_MAX]; /* the request, then each map or list begun in it */
    bool is_list[VALUE_DEPTH_MAX];
    size_t depth;
    bool is_broken;

    unsigned number;  /* what picket_client_edit() returned; 0 for a change of owner */
    char *owned_zone; /* the zone of a change of owner */
    char run[48];     /* the run that it ends with; empty if it lasts */
};

/* Whether all that was begun has ended, every key was in its place, and it fits in a frame. */
bool request_is_whole(const struct picket_request *request);

/* Adds its fields, but for `op` and `world`. */
void request_pack(const struct picket_request *request, struct pack_open *out);

/* Accepts NULL. */
void request_free(struct picket_request *request);

#endif
