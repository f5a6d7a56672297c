/* Reading msgpack from bytes that nobody has vouched for. */
#ifndef PROTO_UNPACK_H
#define PROTO_UNPACK_H

#include "lib/base/value.h"

/* The most list items, map keys and map values in one request. */
#define UNPACK_ITEMS_MAX 3000000

enum unpack_result { UNPACK_OK, UNPACK_MALFORMED, UNPACK_TOO_DEEP, UNPACK_TOO_MANY };

/* Reads one value from the front of `*bytes` and moves past it. Its text borrows from the bytes.
 * Room is taken only for items that the bytes left could hold, and for `items_max` at most.
 * Extension types are read as VALUE_BYTES. */
enum unpack_result unpack_value(struct text *bytes, size_t items_max, struct arena *arena,
                                struct value *value);

#endif
