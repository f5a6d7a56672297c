/* Writing msgpack into room that has been reserved, for what is written millions of times. The
 * bytes are those of pack.h, but nothing is checked, and the position stays in a register. */
#ifndef LIB_CODEC_PACK_CURSOR_H
#define LIB_CODEC_PACK_CURSOR_H

#include "lib/codec/pack.h"

struct pack_cursor {
    char *at;
    uint32_t keys; /* how many cursor_key() has written */
};

/* `bytes` must be at least all that is written before cursor_end(). */
static inline struct pack_cursor cursor_begin(struct buffer *out, size_t bytes)
{
    return (struct pack_cursor){buffer_reserve(out, bytes), 0};
}

static inline void cursor_end(struct buffer *out, const struct pack_cursor *cursor)
{
    out->size = (size_t)(cursor->at - out->data);
    assert(out->size < out->capacity);
}

static inline int cursor_append(void *context, const char *data, size_t size)
{
    struct pack_cursor *cursor = context;
    memcpy(cursor->at, data, size);
    cursor->at += size;
    return 0;
}

#define CURSOR_PACKER(cursor) (&(msgpack_packer){(cursor), cursor_append})

PACK_INLINE void cursor_true(struct pack_cursor *cursor)
{
    msgpack_pack_true(CURSOR_PACKER(cursor));
}

PACK_INLINE void cursor_natural(struct pack_cursor *cursor, uint64_t natural)
{
    msgpack_pack_uint64(CURSOR_PACKER(cursor), natural);
}

PACK_INLINE void cursor_real(struct pack_cursor *cursor, double real)
{
    if (real_fits_float(real))
        msgpack_pack_float(CURSOR_PACKER(cursor), (float)real);
    else
        msgpack_pack_double(CURSOR_PACKER(cursor), real);
}

/* Absent text is nil. */
PACK_INLINE void cursor_text(struct pack_cursor *cursor, struct text text)
{
    if (!text.data) {
        msgpack_pack_nil(CURSOR_PACKER(cursor));
        return;
    }
    msgpack_pack_str(CURSOR_PACKER(cursor), text.size);
    cursor_append(cursor, text.data, text.size);
}

PACK_INLINE void cursor_list(struct pack_cursor *cursor, size_t count)
{
    msgpack_pack_array(CURSOR_PACKER(cursor), count);
}

PACK_INLINE void cursor_reals(struct pack_cursor *cursor, const double *reals, size_t count)
{
    cursor_list(cursor, count);
    for (size_t i = 0; i < count; i++)
        cursor_real(cursor, reals[i]);
}

/* For a literal of under 32 bytes. Returns the cursor, for the value. */
PACK_INLINE struct pack_cursor *cursor_key(struct pack_cursor *cursor, const char *key)
{
    size_t size = strlen(key);
    *cursor->at++ = (char)(0xa0 | size);
    cursor_append(cursor, key, size);
    cursor->keys++;
    return cursor;
}

#endif
