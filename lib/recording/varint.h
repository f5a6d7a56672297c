/* Integers of variable length (LEB128), and reading them from bytes that may be damaged. */
#ifndef LIB_RECORDING_VARINT_H
#define LIB_RECORDING_VARINT_H

#include <stdint.h>

#include "lib/base/buffer.h"

enum { VARINT_BYTES_MAX = 10 };

/* Returns where it ends. */
static inline char *varint_put(char *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (char)(number | 0x80);
    *at++ = (char)number;
    return at;
}

static inline void varint_append(struct buffer *out, uint64_t number)
{
    char *at = buffer_reserve(out, VARINT_BYTES_MAX);
    out->size += (size_t)(varint_put(at, number) - at);
}

/* Makes a difference small whether it is above or below zero, and the reverse. */
static inline uint64_t zigzag(uint64_t difference)
{
    return (difference << 1) ^ (0 - (difference >> 63));
}

static inline uint64_t unzigzag(uint64_t code)
{
    return (code >> 1) ^ (0 - (code & 1));
}

static inline uint64_t bits_of_double(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double double_of_bits(uint64_t bits)
{
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* Reading past the end gives zeros and sets `is_damaged`, so one check serves many reads. */
struct byte_reader {
    struct text rest;
    bool is_damaged;
};

static inline struct text bytes_take(struct byte_reader *in, uint64_t size)
{
    if (size > in->rest.size) {
        in->is_damaged = true;
        size = 0;
    }
    struct text taken = {in->rest.data, size};
    in->rest = (struct text){in->rest.data + size, in->rest.size - size};
    return taken;
}

static inline uint8_t byte_take(struct byte_reader *in)
{
    struct text byte = bytes_take(in, 1);
    return byte.size ? (uint8_t)*byte.data : 0;
}

static inline uint64_t varint_take(struct byte_reader *in)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = byte_take(in);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    in->is_damaged = true;
    return 0;
}

#endif
