/* One batch on its way to the daemon: everyone alive at one time. */
#ifndef PROTO_CLIENTS_C_PENDING_BATCH_H
#define PROTO_CLIENTS_C_PENDING_BATCH_H

#include <picket/client.h>

#include "lib/base/memory.h"
#include "lib/codec/pack.h"

/* The protocol's limit. */
enum { PENDING_BATCH_ROWS_MAX = 200000 };

struct pending_batch {
    char run[48];
    double time;
    ARRAY(struct picket_client_entity) entities;
    struct arena arena; /* holds their text */
};

/* Returns false if the batch is as long as a batch may be. */
bool pending_batch_add(struct pending_batch *batch, const struct picket_client_entity *entity);

/* Lets `newer` stand for both, and frees `older`, which may be NULL. Whoever respawned or
 * teleported in `older` is marked so in `newer`, and whoever it lacked has respawned. */
void pending_batch_absorb(struct pending_batch *newer, struct pending_batch *older);

/* Adds the fields of a `positions` request, but for `world`. */
void pending_batch_pack(const struct pending_batch *batch, struct pack_open *request);

/* Accepts NULL. */
void pending_batch_free(struct pending_batch *batch);

#endif
