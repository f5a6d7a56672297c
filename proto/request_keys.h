/* A request's top-level keys. One that is merely unknown is ignored, so that games may send what
 * they like. But a misspelt one would change the meaning in silence, and is refused. */
#ifndef PROTO_REQUEST_KEYS_H
#define PROTO_REQUEST_KEYS_H

#include "lib/base/value.h"
#include "proto/refusal.h"

/* The keys that an op takes, besides `op` and `ref`. */
struct request_keys {
    const char *const *own; /* ends with NULL; may be NULL */
    bool has_world, has_filters;
};

/* Returns the request, or NULL if a key is misspelt. Where it has a filter of one name, such as
 * `owner`, that is a copy in `arena` with the name added to the list, `owners`. */
const struct value *request_keys_read(const struct value *request, struct request_keys keys,
                                      struct arena *arena, struct refusal *refusal);

#endif
