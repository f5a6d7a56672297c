/* The latest worlds whose every batch has been refused. The engine holds nothing of them, yet they
 * are the ones that an operator most needs to hear of. */
#ifndef DAEMON_OPS_REFUSED_WORLDS_H
#define DAEMON_OPS_REFUSED_WORLDS_H

#include "daemon/ops/last_refusal.h"

enum { UNHEARD_WORLDS_MAX = 100 };

/* Empty when zeroed. */
struct refused_worlds {
    struct unheard_world {
        char name[TEXT_NAME_MAX + 1];
        struct last_refusal refusal;
    } items[UNHEARD_WORLDS_MAX];
    size_t count;
};

void refused_worlds_free(struct refused_worlds *worlds);

/* When it is full, the world that was refused longest ago makes way. */
void refused_worlds_note(struct refused_worlds *worlds, const char *name,
                         const struct refusal *refusal, uint64_t at_ms);

/* NULL if the world is not among them. */
const struct last_refusal *refused_worlds_find(const struct refused_worlds *worlds,
                                               const char *name);

#endif
