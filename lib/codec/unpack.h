/* Reading msgpack from bytes that nobody has vouched for. */
#ifndef LIB_CODEC_UNPACK_H
#define LIB_CODEC_UNPACK_H

#include "lib/base/value.h"

/* The most list items, map keys and map values in one request. */
#define UNPACK_ITEMS_MAX 3000000

enum unpack_result { UNPACK_OK, UNPACK_MALFORMED, UNPACK_TOO_DEEP, UNPACK_TOO_MANY };

/* Reads one value from the front of `*bytes` and moves past it. Its text borrows from the bytes.
 * Room is taken only for items that the bytes left could hold, and for `items_max` at most.
 * Extension types are read as VALUE_BYTES. */
enum unpack_result unpack_value(struct text *bytes, size_t items_max, struct arena *arena,
                                struct value *value);

/* The same a piece at a time, with one budget for all the pieces. */
struct unpacker {
    struct text rest;
    struct arena *arena;
    size_t items_left;
    size_t bytes_left; /* every item needs a byte, so more items than this is a lie */
};

static inline struct unpacker unpacker_of(struct text bytes, size_t items_max, struct arena *arena)
{
    return (struct unpacker){bytes, arena, items_max, bytes.size};
}

/* Reads a value that lies inside `depth` lists and maps. */
enum unpack_result unpack_next(struct unpacker *in, unsigned depth, struct value *value);

/* For VALUE_LIST and VALUE_MAP: whether one comes next, and reading only how many items or pairs
 * it has. */
bool unpack_is_next(const struct unpacker *in, enum value_type type);
enum unpack_result unpack_heading(struct unpacker *in, enum value_type type, size_t *count);

#endif
