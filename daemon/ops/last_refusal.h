/* How often someone has been refused, and why the last time. */
#ifndef DAEMON_OPS_LAST_REFUSAL_H
#define DAEMON_OPS_LAST_REFUSAL_H

#include <stdlib.h>

#include "lib/base/memory.h"
#include "lib/codec/pack.h"
#include "proto/refusal.h"

/* Empty when zeroed. Release with free(message). */
struct last_refusal {
    uint64_t count, at_ms;
    enum code code; /* CODE_OK where it is not known */
    char *message;
};

static inline void last_refusal_set(struct last_refusal *last, const struct refusal *refusal,
                                    uint64_t at_ms)
{
    free(last->message);
    *last = (struct last_refusal){last->count + 1, at_ms, refusal->code,
                                  memory_copy_string(refusal->message)};
}

/* Adds `key: {count, code?, message, at}`, unless there has been none. */
static inline void last_refusal_pack(struct pack_open *parent, const char *key,
                                     const struct last_refusal *last)
{
    if (last->count == 0)
        return;
    struct pack_open map = pack_open_map(pack_key(parent, key));
    pack_natural(pack_key(&map, "count"), last->count);
    if (last->code != CODE_OK)
        pack_string(pack_key(&map, "code"), code_name(last->code));
    pack_string(pack_key(&map, "message"), last->message);
    pack_natural(pack_key(&map, "at"), last->at_ms);
    pack_close(&map);
}

#endif
