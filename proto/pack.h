/* Writing msgpack, and the frames that carry it over TCP, into a buffer. */
#ifndef PROTO_PACK_H
#define PROTO_PACK_H

#include <assert.h>
#include <float.h>
#include <math.h>
#include <msgpack/pack_define.h>
#include <msgpack/timestamp.h>

#include "lib/base/buffer.h"
#include "lib/base/value.h"

/* msgpack-c's packer, made to append inline rather than through a callback. */
#define msgpack_pack_inline_func(name) static inline int pack_raw##name
#define msgpack_pack_user struct buffer *
#define msgpack_pack_append_buffer(out, data, size) return (buffer_append(out, data, size), 0)
#include <msgpack/pack_template.h>

enum { FRAME_HEADER_BYTES = 4, FRAME_BYTES_MAX = 16 << 20 };

static inline void pack_nil(struct buffer *out)
{
    pack_raw_nil(out);
}

static inline void pack_bool(struct buffer *out, bool truth)
{
    (truth ? pack_raw_true : pack_raw_false)(out);
}

static inline void pack_natural(struct buffer *out, uint64_t natural)
{
    pack_raw_uint64(out, natural);
}

/* In 32 bits where that loses nothing. */
static inline void pack_real(struct buffer *out, double real)
{
    if (fabs(real) <= FLT_MAX && (double)(float)real == real)
        pack_raw_float(out, (float)real);
    else
        pack_raw_double(out, real);
}

/* Absent text is nil. */
__attribute__((always_inline)) static inline void pack_text(struct buffer *out, struct text text)
{
    if (!text.data) {
        pack_nil(out);
        return;
    }
    pack_raw_str(out, text.size);
    buffer_append_text(out, text);
}

/* NULL is nil. */
__attribute__((always_inline)) static inline void pack_string(struct buffer *out,
                                                              const char *string)
{
    pack_text(out, text_of(string));
}

static inline void pack_list(struct buffer *out, size_t count)
{
    pack_raw_array(out, count);
}

static inline void pack_map(struct buffer *out, size_t pairs)
{
    pack_raw_map(out, pairs);
}

void pack_value(struct buffer *out, const struct value *value);

/* A list or map whose length is known only once it has been written. */
struct pack_open {
    struct buffer *out;
    size_t start;
    uint32_t count;
};

struct pack_open pack_open_list(struct buffer *out);
struct pack_open pack_open_map(struct buffer *out);

/* Each counts one more entry, and returns the buffer to pack its value into. */
static inline struct buffer *pack_item(struct pack_open *list)
{
    list->count++;
    return list->out;
}

__attribute__((always_inline)) static inline struct buffer *pack_key(struct pack_open *map,
                                                                     const char *key)
{
    pack_string(pack_item(map), key);
    return map->out;
}

void pack_close(const struct pack_open *open);

/* Returns where the frame starts, for frame_end(). */
size_t frame_begin(struct buffer *out);
void frame_end(struct buffer *out, size_t start);

/* The length of the body, from a frame's first FRAME_HEADER_BYTES. */
size_t frame_body_size(const char *header);

#endif
