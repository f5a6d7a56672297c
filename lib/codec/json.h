/* JSON to and from a tree. */
#ifndef LIB_CODEC_JSON_H
#define LIB_CODEC_JSON_H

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

/* Reads a map that is too large to hold, from pieces of any size. */
struct json_stream;

/* Is given each member of the map, or each item of a member that is a list. Both arguments last
 * for the call only. Returning false stops the stream with an error whose cause is empty. */
typedef bool json_member_fn(void *context, struct text key, const struct value *value);

/* Release with json_stream_free(). */
struct json_stream *json_stream_new(json_member_fn *on_member, void *context);
void json_stream_free(struct json_stream *stream);

/* An empty piece ends the document. `error->place` is set to the place reached, error or not. */
bool json_stream_feed(struct json_stream *stream, struct text piece, struct json_error *error);

/* Appends one line, with no line break. Bytes, NaN and infinities are null. */
void json_append(struct buffer *out, const struct value *value);

#endif
