/* Reading a request's plain fields. Each reader refuses a field of the wrong type by name, and
 * takes nil as not given. */
#ifndef PROTO_REQUEST_H
#define PROTO_REQUEST_H

#include "lib/base/value.h"
#include "proto/refusal.h"

/* These two leave the result alone where the field is not given. Games that write booleans as
 * numbers may give a flag as 0 or 1. */
bool request_flag(const struct value *request, const char *key, bool *flag,
                  struct refusal *refusal);
bool request_natural(const struct value *request, const char *key, uint64_t *natural,
                     struct refusal *refusal);

/* A required name (see text_is_name()), as a C string in `arena`; NULL if refused. */
const char *request_name(const struct value *request, const char *key, struct arena *arena,
                         struct refusal *refusal);

#endif
