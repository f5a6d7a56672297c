#include "proto/json_fast_path.h"

#include "lib/codec/decimal.h"
#include "lib/codec/pack.h"

enum { SHORT_CONTAINER_MAX = 15, EXACT_DIGITS_MAX = 15 };

/* Each reader packs one value and returns where it ends, or NULL if it is not plain. */

static inline const char *read_value(const char *at, const char *end, struct buffer *out,
                                     int depth);

static inline const char *skip_space(const char *at, const char *end)
{
    while (at < end && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

static inline const char *read_string(const char *at, const char *end, struct buffer *out)
{
    const char *start = ++at;
    while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    if (at == end || *at != '"')
        return NULL;
    pack_text(out, (struct text){start, (size_t)(at - start)});
    return at + 1;
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits)
{
    for (; at < end && *at >= '0' && *at <= '9'; at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

/* An exponent is left unread, and so fails as whatever follows the number. */
static inline const char *read_number(const char *start, const char *end, struct buffer *out)
{
    static const double powers[EXACT_DIGITS_MAX] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    uint64_t digits = 0;
    const char *first = start + (*start == '-');
    const char *point = take_digits(first, end, &digits);
    const char *at = point < end && *point == '.' ? take_digits(point + 1, end, &digits) : point;
    if (point == first || (*first == '0' && point - first > 1) || at == point + 1)
        return NULL;
    struct value number;
    if (at > point && at - first <= EXACT_DIGITS_MAX + 1 && digits) {
        /* Both numbers are exact in a double, so their quotient is rounded correctly. */
        double real = (double)digits / powers[at - point - 1];
        msgpack_pack_double(PACKER(out), first > start ? -real : real);
    } else if (decimal_read((struct text){start, (size_t)(at - start)}, &number)) {
        pack_value(out, &number);
    } else {
        return NULL;
    }
    return at;
}

static const char *read_word(const char *at, const char *end, struct buffer *out)
{
    static const struct {
        struct text word;
        char packed;
    } words[] = {{{"null", 4}, '\xc0'}, {{"false", 5}, '\xc2'}, {{"true", 4}, '\xc3'}};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        struct text word = words[i].word;
        if ((size_t)(end - at) >= word.size && memcmp(at, word.data, word.size) == 0) {
            buffer_append(out, &words[i].packed, 1);
            return at + word.size;
        }
    }
    return NULL;
}

/* One byte has been kept for it at `start`, which is all that a row needs. */
static void write_heading(struct buffer *out, size_t start, bool is_map, size_t count)
{
    if (count <= SHORT_CONTAINER_MAX) {
        out->data[start] = (char)((is_map ? 0x80 : 0x90) | count);
        return;
    }
    buffer_reserve(out, 4);
    memmove(out->data + start + 5, out->data + start + 1, out->size - start - 1);
    out->size += 4;
    out->data[start] = is_map ? '\xdf' : '\xdd';
    for (size_t i = 0; i < 4; i++)
        out->data[start + 1 + i] = (char)(count >> (24 - 8 * i));
}

static inline const char *read_key(const char *at, const char *end, struct buffer *out)
{
    if (at == end || *at != '"' || !(at = read_string(at, end, out)))
        return NULL;
    at = skip_space(at, end);
    return at < end && *at == ':' ? skip_space(at + 1, end) : NULL;
}

static const char *read_container(const char *at, const char *end, struct buffer *out, int depth)
{
    bool is_map = *at == '{';
    char closer = is_map ? '}' : ']';
    size_t start = out->size, count = 0;
    buffer_append(out, "", 1);
    for (at = skip_space(at + 1, end); at < end && *at != closer; at = skip_space(at, end)) {
        if (count++ > 0 && *at++ != ',')
            return NULL;
        at = skip_space(at, end);
        if ((is_map && !(at = read_key(at, end, out))) || !(at = read_value(at, end, out, depth)))
            return NULL;
    }
    write_heading(out, start, is_map, count);
    return at < end ? at + 1 : NULL;
}

__attribute__((always_inline)) static inline const char *read_value(const char *at, const char *end,
                                                                    struct buffer *out, int depth)
{
    if (at == end)
        return NULL;
    if (*at == '"')
        return read_string(at, end, out);
    if (*at == '-' || (*at >= '0' && *at <= '9'))
        return read_number(at, end, out);
    if (*at == '[' || *at == '{')
        return depth < VALUE_DEPTH_MAX ? read_container(at, end, out, depth + 1) : NULL;
    return read_word(at, end, out);
}

bool json_fast_path_to_msgpack(struct text json, struct buffer *out)
{
    out->size = 0;
    if (json.size == 0)
        return false;
    const char *end = json.data + json.size;
    const char *at = read_value(skip_space(json.data, end), end, out, 0);
    return at && skip_space(at, end) == end;
}
