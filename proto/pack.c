#include "proto/pack.h"

enum { LIST_32 = 0xdd, MAP_32 = 0xdf };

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
        pack_raw_int64(out, value->negative);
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
        pack_raw_bin(out, value->count);
        buffer_append(out, value->data, value->count);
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
    _msgpack_store32(open->out->data + open->start + 1, open->count);
}

size_t frame_begin(struct buffer *out)
{
    buffer_append(out, (char[FRAME_HEADER_BYTES]){0}, FRAME_HEADER_BYTES);
    return out->size - FRAME_HEADER_BYTES;
}

void frame_end(struct buffer *out, size_t start)
{
    _msgpack_store32(out->data + start, (uint32_t)(out->size - start - FRAME_HEADER_BYTES));
}

size_t frame_body_size(const char *header)
{
    uint32_t size = 0;
    _msgpack_load32(uint32_t, header, &size);
    return size;
}
