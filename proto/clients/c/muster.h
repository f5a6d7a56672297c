/* One batch on its way to the daemon: everyone alive at one time. */
#ifndef PROTO_CLIENTS_C_MUSTER_H
#define PROTO_CLIENTS_C_MUSTER_H

#include <picket/client.h>

#include "lib/base/memory.h"
#include "proto/pack.h"

struct muster {
    char run[48];
    double time;
    ARRAY(struct picket_client_entity) entities;
    struct arena arena; /* holds their text */
};

/* Returns false if the muster is as long as a batch may be. */
bool muster_add(struct muster *muster, const struct picket_client_entity *entity);

/* Lets `newer` stand for both, and frees `older`, which may be NULL. Whoever respawned or
 * teleported in `older` is marked so in `newer`, and whoever it lacked has respawned. */
void muster_absorb(struct muster *newer, struct muster *older);

/* Adds the fields of a `positions` request, but for `world`. */
void muster_pack(const struct muster *muster, struct pack_open *request);

/* Accepts NULL. */
void muster_free(struct muster *muster);

#endif
