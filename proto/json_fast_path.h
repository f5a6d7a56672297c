/* Turning a batch in JSON into msgpack, so that its rows take msgpack's fast path. That is several
 * times cheaper than a tree. It knows only JSON as games usually write it, and leaves the rest,
 * and every error, to json_parse(). */
#ifndef PROTO_JSON_FAST_PATH_H
#define PROTO_JSON_FAST_PATH_H

#include "lib/base/buffer.h"

/* Replaces `out` by msgpack for the values that json_parse() would give. Returns false if the text
 * is not valid, or has a BOM, an escape or an exponent. */
bool json_fast_path_to_msgpack(struct text json, struct buffer *out);

#endif
