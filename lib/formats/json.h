/* JSON to and from a tree. */
#ifndef LIB_FORMATS_JSON_H
#define LIB_FORMATS_JSON_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

struct json_error {
    struct place place;
    bool too_deep; /* nested past VALUE_DEPTH_MAX, rather than malformed */
    char cause[160];
};

/* Reads one document, after a BOM if there is one. Integers keep all 64 bits; a number too large
 * for a double is infinite; strings are not checked to be UTF-8.
 * Each value's place is where its first token ends. */
bool json_parse(struct text source, struct arena *arena, struct value *value,
                struct json_error *error);

/* Appends one line, with no line break. Bytes, NaN and infinities are null. */
void json_append(struct buffer *out, const struct value *value);

#endif
