/* Reading one msgpack row that is valid and encoded as libraries usually do it. Anything else is
 * left to msgpack-c's parser, which is several times slower. */
#ifndef PROTO_ROW_FAST_PATH_H
#define PROTO_ROW_FAST_PATH_H

#include <math.h>

#include "lib/engine/position_batch.h"

enum { PLAIN_ROW_ITEMS_MAX = 12, PLAIN_NUMBER_BYTES_MAX = 9 };

#define PLAIN __attribute__((always_inline)) static inline

/* Each reader returns where the next value starts, or NULL if this one is not plain or lies too
 * near the end to be read with one check of the bounds. */

PLAIN uint64_t plain_big_endian(const uint8_t *at, size_t width)
{
    uint64_t bits = 0;
    memcpy(&bits, at, width);
    return __builtin_bswap64(bits) >> (64 - 8 * width);
}

PLAIN const uint8_t *plain_natural(const uint8_t *at, const uint8_t *end, uint64_t *natural)
{
    if (end - at < PLAIN_NUMBER_BYTES_MAX)
        return NULL;
    switch (*at) {
    case 0xcf:
        return *natural = plain_big_endian(at + 1, 8), at + 9;
    case 0xce:
        return *natural = plain_big_endian(at + 1, 4), at + 5;
    case 0xcd:
        return *natural = plain_big_endian(at + 1, 2), at + 3;
    case 0xcc:
        return *natural = at[1], at + 2;
    default:
        return *natural = *at, *at < 0x80 ? at + 1 : NULL;
    }
}

PLAIN double plain_single(const uint8_t *bytes)
{
    uint32_t bits = 0;
    memcpy(&bits, bytes, sizeof bits);
    float single = 0;
    memcpy(&single, &(uint32_t){__builtin_bswap32(bits)}, sizeof single);
    return single;
}

PLAIN const uint8_t *plain_number(const uint8_t *at, const uint8_t *end, double *number)
{
    if (end - at < PLAIN_NUMBER_BYTES_MAX)
        return NULL;
    if (*at == 0xca) {
        *number = plain_single(at + 1);
        return at + 5;
    }
    if (*at == 0xcb) {
        memcpy(number, &(uint64_t){plain_big_endian(at + 1, 8)}, 8);
        return at + 9;
    }
    uint64_t natural = 0;
    at = plain_natural(at, end, &natural);
    *number = (double)natural;
    return at;
}

/* Text or nil. */
PLAIN const uint8_t *plain_name(const uint8_t *at, const uint8_t *end, const char **data,
                                uint8_t *size)
{
    if (end - at < 2)
        return NULL;
    if ((*at & 0xe0) == 0xa0)
        *size = *at & 0x1f;
    else if (*at == 0xd9 && at[1] <= TEXT_NAME_MAX)
        *size = *++at;
    else if (*at == 0xc0)
        *size = 0;
    else
        return NULL;
    *data = (const char *)at + 1;
    return *size < end - at ? at + 1 + *size : NULL;
}

/* Any number of degrees, as one that a float can hold. */
PLAIN float plain_heading(double degrees)
{
    return fabs(degrees) <= 360 ? (float)degrees
           : isfinite(degrees)  ? (float)fmod(degrees, 360)
                                : 0;
}

PLAIN const uint8_t *plain_detail(const uint8_t *at, const uint8_t *end, struct row *row)
{
    if (end - at < 6)
        return NULL;
    if (memcmp(at, "\xa4kind", 5) == 0)
        return plain_name(at + 5, end, &row->kind, &row->kind_size);
    if (memcmp(at, "\xa5label", 6) == 0)
        return plain_name(at + 6, end, &row->label, &row->label_size);
    if (end - at < 8 || memcmp(at, "\xa7heading", 8) != 0)
        return NULL;
    double degrees = 0;
    at = plain_number(at + 8, end, &degrees);
    row->heading = plain_heading(degrees);
    return at;
}

PLAIN const uint8_t *plain_row(const uint8_t *at, const uint8_t *end, struct row *row,
                               size_t *items)
{
    size_t count = *items = at < end ? (size_t)*at++ - 0x90 : 0;
    if (count < 4 || count > 6)
        return NULL;
    *row = (struct row){0};
    const uint8_t *after_id = plain_natural(at, end, &row->number);
    if (!after_id && (!(after_id = plain_name(at, end, &row->id, &row->id_size)) || !row->id_size))
        return NULL;
    if (!(at = plain_name(after_id, end, &row->faction, &row->faction_size)) ||
        !(at = plain_number(at, end, &row->pos[0])) || !(at = plain_number(at, end, &row->pos[1])))
        return NULL;
    row->has_height = count == 6 || (count == 5 && at < end && (*at & 0xf0) != 0x80);
    if (row->has_height && !(at = plain_number(at, end, &row->pos[2])))
        return NULL;
    if (count == 4U + row->has_height)
        return at;
    if (at == end)
        return NULL;
    size_t pairs = (size_t)*at++ - 0x80;
    *items += 2 * pairs;
    for (size_t i = 0; i < pairs && at; i++)
        at = pairs <= 3 ? plain_detail(at, end, row) : NULL;
    return at;
}

/* The commonest row, with one check of the bounds: five values, of which the faction is short text
 * and the coordinates are 32-bit floats, after an id that is short text or a number. */
PLAIN const uint8_t *plain_short_row(const uint8_t *at, const uint8_t *end, struct row *row)
{
    enum { SHORT_TEXT_SIZES = 32, BYTES_MAX = 1 + 2 * SHORT_TEXT_SIZES + 3 * 5 };
    if (end - at < BYTES_MAX || at[0] != 0x95)
        return NULL;
    *row = (struct row){.has_height = true};
    size_t id_size = (size_t)at[1] - 0xa0;
    if (at[1] == 0xcf) {
        row->number = plain_big_endian(at + 2, 8);
        at += 10;
    } else if (id_size > 0 && id_size < SHORT_TEXT_SIZES) {
        row->id = (const char *)at + 2;
        row->id_size = (uint8_t)id_size;
        at += 2 + id_size;
    } else if (!(at = plain_natural(at + 1, end, &row->number))) {
        return NULL;
    }
    size_t faction_size = (size_t)*at++ - 0xa0;
    if (faction_size >= SHORT_TEXT_SIZES)
        return NULL;
    const uint8_t *pos = at + faction_size;
    if (pos[0] != 0xca || pos[5] != 0xca || pos[10] != 0xca)
        return NULL;
    row->faction = (const char *)at;
    row->faction_size = (uint8_t)faction_size;
    row->pos[0] = plain_single(pos + 1);
    row->pos[1] = plain_single(pos + 6);
    row->pos[2] = plain_single(pos + 11);
    return pos + 15;
}

/* Moves past the row at the front of `*bytes`, and returns how many values were in it. Returns 0,
 * and moves nowhere, if it is not plain or is cut short. */
PLAIN size_t plain_row_read(struct text *bytes, struct row *row)
{
    size_t items = 0;
    const uint8_t *start = (const uint8_t *)bytes->data;
    const uint8_t *end = plain_row(start, start + bytes->size, row, &items);
    if (!end)
        return 0;
    *bytes = (struct text){(const char *)end, bytes->size - (size_t)(end - start)};
    return items;
}

#undef PLAIN

#endif
