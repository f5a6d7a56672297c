#include "lib/engine/state/format1.h"

static struct text take(struct record_reader *reader, size_t size)
{
    reader->failed |= size > reader->rest.size;
    if (reader->failed)
        return (struct text){"", 0};
    struct text taken = {reader->rest.data, size};
    reader->rest = (struct text){taken.data + size, reader->rest.size - size};
    return taken;
}

void record_read(struct record_reader *reader, void *field, size_t size)
{
    struct text bytes = take(reader, size);
    memset(field, 0, size);
    memcpy(field, bytes.data, bytes.size);
}

unsigned record_read_byte(struct record_reader *reader, unsigned max)
{
    uint8_t byte = 0;
    record_read(reader, &byte, 1);
    reader->failed |= byte > max;
    return reader->failed ? 0 : byte;
}

struct text record_read_text(struct record_reader *reader, size_t size_max)
{
    uint32_t size = record_read_byte(reader, UINT8_MAX);
    if (size == UINT8_MAX)
        record_read(reader, &size, 4);
    reader->failed |= size > size_max;
    return take(reader, size);
}

static struct value read_value(struct record_reader *reader, struct arena *arena, unsigned depth)
{
    struct value value = {.type = (uint8_t)record_read_byte(reader, VALUE_MAP)};
    if (value.type == VALUE_TEXT || value.type == VALUE_BYTES) {
        struct text text = record_read_text(reader, UINT32_MAX);
        value.data = text.data;
        value.count = (uint32_t)text.size;
    } else if (value.type == VALUE_LIST || value.type == VALUE_MAP) {
        record_read(reader, &value.count, 4);
        size_t items = (size_t)value.count * (value.type == VALUE_MAP ? 2 : 1);
        reader->failed |= items > reader->rest.size || depth == VALUE_DEPTH_MAX;
        if (reader->failed)
            return (struct value){0};
        value.items = arena_take(arena, items, sizeof value);
        for (size_t i = 0; i < items; i++)
            value.items[i] = read_value(reader, arena, depth + 1);
    } else if (value.type == VALUE_BOOL) {
        value.truth = record_read_byte(reader, 1);
    } else if (value.type != VALUE_NIL) {
        record_read(reader, &value.natural, 8);
    }
    return value;
}

struct value record_read_value(struct record_reader *reader, struct arena *arena)
{
    return read_value(reader, arena, 0);
}
