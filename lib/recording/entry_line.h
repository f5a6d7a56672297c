/* The entries of a segment as the lines of JSON that `picket recording` writes. */
#ifndef LIB_RECORDING_ENTRY_LINE_H
#define LIB_RECORDING_ENTRY_LINE_H

#include "lib/recording/segment.h"

/* A map of `op`, `world`, `at`, `now` and the entry's own keys, which borrows from the entry. A
 * batch is a `positions` request, in which a rejected row is only its id. */
struct value entry_to_line(const struct entry *entry, struct text world, struct arena *arena);

/* Reads all but a batch, which is the `positions` request in `entry->map`. Any op that names no
 * other type is an edit. Returns false if `at` or `now` is missing. */
bool entry_from_line(const struct value *line, struct entry *entry);

#endif
