/* The rows of `entities`, in their two forms: a tree, or still packed.
 *
 * A tree costs several times more to build than the engine spends on a row, so a `positions`
 * request leaves its rows packed, and the usual encodings are read straight into a struct row. */
#ifndef PROTO_ROWS_DECODE_H
#define PROTO_ROWS_DECODE_H

#include "lib/codec/unpack.h"
#include "lib/engine/position_batch.h"

/* unpack_value() for a request, within UNPACK_ITEMS_MAX. The `entities` of `positions` are read as
 * they are passed, and given as a value that `is_packed`. */
enum unpack_result rows_unpack_request(struct text *bytes, struct arena *arena,
                                       struct value *request);

/* The same for a map that is known to be a `positions` request, with or without its `op`. */
enum unpack_result rows_unpack_positions(struct text bytes, struct arena *arena,
                                         struct value *request);

/* How many rows `entities` has, in either form. Returns false if it is no list. */
bool rows_count(const struct value *entities, size_t *count);

/* That many rows, which must be at most BATCH_ROWS_MAX, with the bad ones marked. They borrow from
 * `entities` and the arena. */
const struct row *rows_read(const struct value *entities, struct arena *arena);

/* Reads a faction or kind, where nil has size 0. Returns false if it is no such name. */
bool rows_read_name(const struct value *value, struct arena *arena, const char **data,
                    uint8_t *size);

#endif
