#include "lib/codec/pack.h"

enum { LIST_32 = 0xdd, MAP_32 = 0xdf };

static void store_big_endian(char *bytes, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (char)(number >> (24 - 8 * i));
}

void pack_value(struct buffer *out, const struct value *value)
{
    switch ((enum value_type)value->type) {
    case VALUE_NIL:
        pack_nil(out);
        break;
    case VALUE_BOOL:
        pack_bool(out, value->truth);
        break;
    case VALUE_UNSIGNED:
        pack_natural(out, value->natural);
        break;
    case VALUE_NEGATIVE:
        msgpack_pack_int64(PACKER(out), value->negative);
        break;
    case VALUE_REAL:
        pack_real(out, value->real);
        break;
    case VALUE_TEXT:
        pack_text(out, value_text(value));
        break;
    case VALUE_BYTES:
        if (value->is_packed) {
            buffer_append_text(out, *value->packed);
            break;
        }
        pack_bytes(out, (struct text){value->data, value->count});
        break;
    case VALUE_LIST:
        pack_list(out, value->count);
        for (size_t i = 0; i < value->count; i++)
            pack_value(out, &value->items[i]);
        break;
    case VALUE_MAP:
        pack_map(out, value->count);
        for (size_t i = 0; i < 2 * (size_t)value->count; i++)
            pack_value(out, &value->items[i]);
        break;
    }
}

static struct pack_open open_container(struct buffer *out, unsigned char marker)
{
    struct pack_open open = {out, out->size, 0};
    buffer_append(out, (unsigned char[5]){marker}, 5);
    return open;
}

struct pack_open pack_open_list(struct buffer *out)
{
    return open_container(out, LIST_32);
}

struct pack_open pack_open_map(struct buffer *out)
{
    return open_container(out, MAP_32);
}

void pack_close(const struct pack_open *open)
{
    store_big_endian(open->out->data + open->start + 1, open->count);
}

size_t frame_begin(struct buffer *out)
{
    buffer_append(out, (char[FRAME_HEADER_BYTES]){0}, FRAME_HEADER_BYTES);
    return out->size - FRAME_HEADER_BYTES;
}

void frame_end(struct buffer *out, size_t start)
{
    frame_set_body_size(out->data + start, out->size - start - FRAME_HEADER_BYTES);
}

void frame_set_body_size(char *header, size_t size)
{
    store_big_endian(header, (uint32_t)size);
}

size_t frame_body_size(const char *header)
{
    size_t size = 0;
    for (int i = 0; i < FRAME_HEADER_BYTES; i++)
        size = size << 8 | (unsigned char)header[i];
    return size;
}
