/* msgpack-c's own tree takes whatever room a header claims, so its parser template is given
 * callbacks that count first. */
#include "lib/codec/unpack.h"

#include <msgpack/unpack_define.h>

struct unpack_state {
    struct unpacker *in;
    unsigned depth;
    enum unpack_result failure;
};

/* A list or map, and how many of its items have come. */
struct parsed {
    struct value value;
    uint32_t filled;
};

enum { MSGPACK_UNPACK_PARSE_ERROR = -1, MSGPACK_UNPACK_NOMEM_ERROR = -2 };

static inline int give(struct parsed *out, struct value value)
{
    out->value = value;
    return 0;
}

static inline int fail(struct unpack_state *reader, enum unpack_result why)
{
    reader->failure = why;
    return MSGPACK_UNPACK_PARSE_ERROR;
}

static inline enum unpack_result spend(struct unpacker *in, size_t items)
{
    if (items > in->bytes_left)
        return UNPACK_MALFORMED;
    if (items > in->items_left)
        return UNPACK_TOO_MANY;
    in->bytes_left -= items;
    in->items_left -= items;
    return UNPACK_OK;
}

static inline int on_container(struct unpack_state *reader, enum value_type type, uint32_t count,
                               struct parsed *out)
{
    size_t items = (size_t)count * (type == VALUE_MAP ? 2 : 1);
    enum unpack_result result = spend(reader->in, items);
    if (result != UNPACK_OK)
        return fail(reader, result);
    if (reader->depth == VALUE_DEPTH_MAX)
        return fail(reader, UNPACK_TOO_DEEP);
    reader->depth += count > 0;
    out->filled = 0;
    struct value *room = arena_take(reader->in->arena, items, sizeof *room);
    return give(out, (struct value){.type = (uint8_t)type, .count = count, .items = room});
}

static inline int on_item(struct unpack_state *reader, struct parsed *list, struct parsed item)
{
    list->value.items[list->filled++] = item.value;
    reader->depth -= list->filled == list->value.count;
    return 0;
}

static inline int on_pair(struct unpack_state *reader, struct parsed *map, struct parsed key,
                          struct parsed item)
{
    struct value *pair = &map->value.items[2 * (size_t)map->filled++];
    pair[0] = key.value;
    pair[1] = item.value;
    reader->depth -= map->filled == map->value.count;
    return 0;
}

static inline int on_natural(struct unpack_state *reader, uint64_t natural, struct parsed *out)
{
    (void)reader;
    return give(out, (struct value){.type = VALUE_UNSIGNED, .natural = natural});
}

static inline int on_integer(struct unpack_state *reader, int64_t integer, struct parsed *out)
{
    if (integer >= 0)
        return on_natural(reader, (uint64_t)integer, out);
    return give(out, (struct value){.type = VALUE_NEGATIVE, .negative = integer});
}

/* For an empty one the parser's `start` may be NULL, which would make it absent text. */
static inline int on_bytes(enum value_type type, const char *start, uint32_t size,
                           struct parsed *out)
{
    return give(out,
                (struct value){.type = (uint8_t)type, .count = size, .data = size ? start : ""});
}

#define on_root(reader) ((struct parsed){0})
#define on_uint8 on_natural
#define on_uint16 on_natural
#define on_uint32 on_natural
#define on_uint64 on_natural
#define on_int8 on_integer
#define on_int16 on_integer
#define on_int32 on_integer
#define on_int64 on_integer
#define on_float on_double
#define on_double(reader, number, out)                                                             \
    give(out, (struct value){.type = VALUE_REAL, .real = (number)})
#define on_nil(reader, out) give(out, (struct value){.type = VALUE_NIL})
#define on_true(reader, out) give(out, (struct value){.type = VALUE_BOOL, .truth = true})
#define on_false(reader, out) give(out, (struct value){.type = VALUE_BOOL, .truth = false})
#define on_str(reader, base, start, size, out) on_bytes(VALUE_TEXT, start, size, out)
#define on_bin(reader, base, start, size, out) on_bytes(VALUE_BYTES, start, size, out)
/* The size counts a type byte, so it is 0 only where the parser's sum has wrapped. */
#define on_ext(reader, base, start, size, out)                                                     \
    ((size) ? on_bytes(VALUE_BYTES, start, size, out) : fail(reader, UNPACK_MALFORMED))
#define on_array(reader, count, out) on_container(reader, VALUE_LIST, count, out)
#define on_map(reader, count, out) on_container(reader, VALUE_MAP, count, out)
#define on_array_item on_item
#define on_map_item on_pair

#define msgpack_unpack_struct(name) struct parser##name
#define msgpack_unpack_func(type, name) static inline type parser##name
#define msgpack_unpack_callback(name) on##name
#define msgpack_unpack_object struct parsed
#define msgpack_unpack_user struct unpack_state
#include <msgpack/unpack_template.h>

enum unpack_result unpack_next(struct unpacker *in, unsigned depth, struct value *value)
{
    if (in->rest.size == 0)
        return UNPACK_MALFORMED;
    struct parser_context parser;
    parser.user = (struct unpack_state){in, depth, UNPACK_MALFORMED};
    parser_init(&parser);
    size_t used = 0;
    if (parser_execute(&parser, in->rest.data, in->rest.size, &used) != 1)
        return parser.user.failure;
    *value = parser_data(&parser).value;
    in->rest = (struct text){in->rest.data + used, in->rest.size - used};
    return UNPACK_OK;
}

enum unpack_result unpack_value(struct text *bytes, size_t items_max, struct arena *arena,
                                struct value *value)
{
    struct unpacker in = unpacker_of(*bytes, items_max, arena);
    enum unpack_result result = unpack_next(&in, 0, value);
    *bytes = in.rest;
    return result;
}

/* How many bytes of length follow the next marker; -1 if it begins no container of this type. */
static int length_bytes(const struct unpacker *in, enum value_type type)
{
    unsigned marker = in->rest.size ? (unsigned char)in->rest.data[0] : 0;
    unsigned wide = type == VALUE_MAP ? 0xde : 0xdc;
    if (marker == wide || marker == wide + 1)
        return marker == wide ? 2 : 4;
    return (marker & 0xf0) == (type == VALUE_MAP ? 0x80 : 0x90) ? 0 : -1;
}

bool unpack_is_next(const struct unpacker *in, enum value_type type)
{
    return length_bytes(in, type) >= 0;
}

enum unpack_result unpack_heading(struct unpacker *in, enum value_type type, size_t *count)
{
    int width = length_bytes(in, type);
    if (width < 0 || in->rest.size <= (size_t)width)
        return UNPACK_MALFORMED;
    const unsigned char *bytes = (const unsigned char *)in->rest.data;
    *count = width ? 0 : bytes[0] & 0x0f;
    for (int i = 1; i <= width; i++)
        *count = *count << 8 | bytes[i];
    in->rest = (struct text){in->rest.data + 1 + width, in->rest.size - 1 - (size_t)width};
    return spend(in, *count * (type == VALUE_MAP ? 2 : 1));
}
