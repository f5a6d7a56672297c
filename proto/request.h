/* Reading a request's plain fields. Each reader refuses a field of the wrong type by name, and
 * takes nil as not given. */
#ifndef PROTO_REQUEST_H
#define PROTO_REQUEST_H

#include "lib/base/value.h"
#include "lib/engine/engine.h"
#include "proto/refusal.h"

/* These three leave the result alone where the field is not given. Games that write booleans as
 * numbers may give a flag as 0 or 1. */
bool request_flag(const struct value *request, const char *key, bool *flag,
                  struct refusal *refusal);
bool request_natural(const struct value *request, const char *key, uint64_t *natural,
                     struct refusal *refusal);
bool request_date(const struct value *request, const char *key, double *unix_seconds,
                  struct refusal *refusal);

/* Text of at most TEXT_NAME_MAX bytes, or an integer's digits in `arena`; absent if not given. */
bool request_text(const struct value *request, const char *key, struct arena *arena,
                  struct text *text, struct refusal *refusal);

/* A required name (see text_is_name()), as a C string in `arena`; NULL if refused. */
const char *request_name(const struct value *request, const char *key, struct arena *arena,
                         struct refusal *refusal);

/* Says why the engine refused a request, in the protocol's terms. Returns false. */
bool request_refuse_status(struct refusal *refusal, const char *world, enum engine_status status);

#endif
