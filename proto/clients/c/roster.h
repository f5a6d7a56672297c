/* One batch on its way to the daemon: everyone alive at one time. */
#ifndef PROTO_CLIENTS_C_ROSTER_H
#define PROTO_CLIENTS_C_ROSTER_H

#include <picket/client.h>

#include "lib/base/memory.h"
#include "proto/pack.h"

struct roster {
    char run[48];
    double time;
    ARRAY(struct picket_client_entity) entities;
    struct arena arena; /* holds their text */
};

/* Returns false if the roster is as long as a batch may be. */
bool roster_add(struct roster *roster, const struct picket_client_entity *entity);

/* Lets `newer` stand for both, and frees `older`, which may be NULL. Whoever respawned or
 * teleported in `older` is marked so in `newer`, and whoever it lacked has respawned. */
void roster_absorb(struct roster *newer, struct roster *older);

/* Adds the fields of a `positions` request, but for `world`. */
void roster_pack(const struct roster *roster, struct pack_open *request);

/* Accepts NULL. */
void roster_free(struct roster *roster);

#endif
