/* Writing msgpack, and the frames that carry it over TCP, into a buffer. */
#ifndef LIB_CODEC_PACK_H
#define LIB_CODEC_PACK_H

#include <assert.h>
#include <float.h>
#include <math.h>
#include <msgpack/pack.h>

#include "lib/base/buffer.h"
#include "lib/base/value.h"

static inline int pack_append(void *out, const char *data, size_t size)
{
    buffer_append(out, data, size);
    return 0;
}

/* msgpack-c's packer for a buffer. Its callback is a constant, so compilers inline it. */
#define PACKER(out) (&(msgpack_packer){(out), pack_append})

#define PACK_INLINE __attribute__((always_inline, flatten)) static inline

enum { FRAME_HEADER_BYTES = 4, FRAME_BYTES_MAX = 16 << 20 };

PACK_INLINE void pack_nil(struct buffer *out)
{
    msgpack_pack_nil(PACKER(out));
}

PACK_INLINE void pack_bool(struct buffer *out, bool truth)
{
    (truth ? msgpack_pack_true : msgpack_pack_false)(PACKER(out));
}

PACK_INLINE void pack_natural(struct buffer *out, uint64_t natural)
{
    msgpack_pack_uint64(PACKER(out), natural);
}

static inline bool real_fits_float(double real)
{
    return fabs(real) <= FLT_MAX && (double)(float)real == real;
}

/* In 32 bits where that loses nothing. */
PACK_INLINE void pack_real(struct buffer *out, double real)
{
    if (real_fits_float(real))
        msgpack_pack_float(PACKER(out), (float)real);
    else
        msgpack_pack_double(PACKER(out), real);
}

/* Absent text is nil. */
PACK_INLINE void pack_text(struct buffer *out, struct text text)
{
    if (!text.data) {
        pack_nil(out);
        return;
    }
    msgpack_pack_str(PACKER(out), text.size);
    buffer_append_text(out, text);
}

/* NULL is nil. */
PACK_INLINE void pack_string(struct buffer *out, const char *string)
{
    pack_text(out, text_of(string));
}

PACK_INLINE void pack_list(struct buffer *out, size_t count)
{
    msgpack_pack_array(PACKER(out), count);
}

PACK_INLINE void pack_map(struct buffer *out, size_t pairs)
{
    msgpack_pack_map(PACKER(out), pairs);
}

PACK_INLINE void pack_bytes(struct buffer *out, struct text bytes)
{
    msgpack_pack_bin(PACKER(out), bytes.size);
    buffer_append_text(out, bytes);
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

PACK_INLINE struct buffer *pack_key(struct pack_open *map, const char *key)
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
void frame_set_body_size(char *header, size_t size);

#endif
