#include "lib/codec/json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_parse.h>

#include "lib/base/memory.h"
#include "lib/codec/decimal.h"

struct parser {
    yajl_handle yajl;
    struct arena *arena;
    /* Each open list or map, followed by the items that it has so far. */
    ARRAY(struct value) stack;
    size_t open[VALUE_DEPTH_MAX], depth;
    bool too_deep;
    struct buffer digits;
    /* The piece being read, whose first `counted` bytes have led to `place`. */
    struct text piece;
    size_t counted;
    size_t line_end; /* the next line break from there, or the piece's size */
    struct place place;
    struct json_stream *stream; /* NULL when the whole tree is kept */
};

struct json_stream {
    struct parser parser;
    struct arena arena;
    struct buffer key;
    bool has_key;
    json_member_fn *on_member;
    void *context;
};

static void find_line_end(struct parser *parser)
{
    struct text piece = parser->piece;
    size_t rest = piece.size - parser->counted;
    const char *end = rest ? memchr(piece.data + parser->counted, '\n', rest) : NULL;
    parser->line_end = end ? (size_t)(end - piece.data) : piece.size;
}

static struct place current_place(struct parser *parser)
{
    size_t offset = yajl_get_bytes_consumed(parser->yajl);
    offset = offset < parser->piece.size ? offset : parser->piece.size;
    while (parser->line_end < offset) {
        parser->place = (struct place){parser->place.line + 1, 0};
        parser->counted = parser->line_end + 1;
        find_line_end(parser);
    }
    if (parser->counted < offset) {
        parser->place.column += (uint32_t)(offset - parser->counted);
        parser->counted = offset;
    }
    return (struct place){parser->place.line, parser->place.column ? parser->place.column : 1};
}

/* Takes the value just completed off the stack, if it is one that a stream hands over. */
static bool hand_over(struct json_stream *stream)
{
    struct parser *parser = &stream->parser;
    const struct value *stack = parser->stack.items;
    bool is_member = parser->depth == 1;
    if (stack[0].type != VALUE_MAP ||
        !(is_member || (parser->depth == 2 && stack[1].type == VALUE_LIST)))
        return true;
    const struct value *value = &stack[--parser->stack.count];
    bool go_on = true;
    if (!stream->has_key) {
        stream->key.size = 0;
        buffer_append_text(&stream->key, value_text(value));
    } else if (!is_member || value->type != VALUE_LIST) {
        go_on = stream->on_member(stream->context, buffer_text(&stream->key), value);
    }
    stream->has_key ^= is_member;
    arena_clear(&stream->arena);
    return go_on;
}

static void stack_up(struct parser *parser, struct value value)
{
    value.place = current_place(parser);
    *ARRAY_ADD(&parser->stack) = value;
}

static int push(struct parser *parser, struct value value)
{
    stack_up(parser, value);
    return !parser->stream || hand_over(parser->stream);
}

static int on_null(void *parser)
{
    return push(parser, (struct value){0});
}

static int on_boolean(void *parser, int truth)
{
    return push(parser, value_of_bool(truth));
}

static int on_number(void *context, const char *digits, size_t size)
{
    struct parser *parser = context;
    struct value number;
    if (decimal_read((struct text){digits, size}, &number))
        return push(parser, number);
    parser->digits.size = 0;
    buffer_append(&parser->digits, digits, size);
    const char *string = buffer_string(&parser->digits);
    if (!strpbrk(string, ".eE")) {
        errno = 0;
        struct value integer = {.type = VALUE_UNSIGNED};
        if (*string != '-')
            integer.natural = strtoull(string, NULL, 10);
        else if ((integer.negative = strtoll(string, NULL, 10)) < 0)
            integer.type = VALUE_NEGATIVE;
        if (errno == 0)
            return push(parser, integer);
    }
    return push(parser, value_of_real(strtod(string, NULL)));
}

static int on_string(void *context, const unsigned char *data, size_t size)
{
    struct parser *parser = context;
    struct text text = {(const char *)data, size};
    return push(parser, value_of_text(arena_copy(parser->arena, text)));
}

static int open_container(struct parser *parser, enum value_type type)
{
    parser->too_deep = parser->depth == VALUE_DEPTH_MAX;
    if (parser->too_deep)
        return 0;
    parser->open[parser->depth++] = parser->stack.count;
    stack_up(parser, (struct value){.type = (uint8_t)type});
    return 1;
}

static int on_map(void *parser)
{
    return open_container(parser, VALUE_MAP);
}

static int on_list(void *parser)
{
    return open_container(parser, VALUE_LIST);
}

static int on_end(void *context)
{
    struct parser *parser = context;
    size_t start = parser->open[--parser->depth];
    size_t count = parser->stack.count - start - 1;
    struct value *container = &parser->stack.items[start];
    container->items = arena_take(parser->arena, count, sizeof *container);
    memcpy(container->items, container + 1, count * sizeof *container);
    container->count = (uint32_t)(container->type == VALUE_MAP ? count / 2 : count);
    parser->stack.count = start + 1;
    return !parser->stream || hand_over(parser->stream);
}

static void explain(struct parser *parser, yajl_status status, struct json_error *error)
{
    error->too_deep = parser->too_deep;
    if (parser->too_deep) {
        snprintf(error->cause, sizeof error->cause, "nested more than %d deep", VALUE_DEPTH_MAX);
        return;
    }
    error->cause[0] = '\0';
    if (status == yajl_status_client_canceled)
        return;
    char *message = (char *)yajl_get_error(parser->yajl, 0, NULL, 0);
    snprintf(error->cause, sizeof error->cause, "not valid JSON: %.*s", (int)strcspn(message, "\n"),
             message);
    yajl_free_error(parser->yajl, (unsigned char *)message);
}

static void parser_start(struct parser *parser, struct arena *arena)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_map,
        .yajl_map_key = on_string,
        .yajl_end_map = on_end,
        .yajl_start_array = on_list,
        .yajl_end_array = on_end,
    };
    *parser = (struct parser){.arena = arena, .place.line = 1};
    parser->yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
}

static bool parser_feed(struct parser *parser, struct text piece, struct json_error *error)
{
    parser->piece = piece;
    parser->counted = 0;
    find_line_end(parser);
    yajl_status status =
        piece.size ? yajl_parse(parser->yajl, (const unsigned char *)piece.data, piece.size)
                   : yajl_complete_parse(parser->yajl);
    error->place = current_place(parser);
    if (status != yajl_status_ok)
        explain(parser, status, error);
    return status == yajl_status_ok;
}

static void parser_end(struct parser *parser)
{
    yajl_free(parser->yajl);
    free(parser->stack.items);
    buffer_free(&parser->digits);
}

bool json_parse(struct text source, struct arena *arena, struct value *value,
                struct json_error *error)
{
    if (source.size >= 3 && memcmp(source.data, "\xef\xbb\xbf", 3) == 0)
        source = (struct text){source.data + 3, source.size - 3};
    struct parser parser;
    parser_start(&parser, arena);
    bool parsed =
        parser_feed(&parser, source, error) && parser_feed(&parser, (struct text){0}, error);
    if (parsed)
        *value = parser.stack.items[0];
    parser_end(&parser);
    return parsed;
}

struct json_stream *json_stream_new(json_member_fn *on_member, void *context)
{
    struct json_stream *stream = memory_new(1, sizeof *stream);
    parser_start(&stream->parser, &stream->arena);
    stream->parser.stream = stream;
    stream->on_member = on_member;
    stream->context = context;
    return stream;
}

void json_stream_free(struct json_stream *stream)
{
    parser_end(&stream->parser);
    arena_free(&stream->arena);
    buffer_free(&stream->key);
    free(stream);
}

bool json_stream_feed(struct json_stream *stream, struct text piece, struct json_error *error)
{
    return parser_feed(&stream->parser, piece, error);
}

static void generate_number(yajl_gen generator, struct buffer *digits, const struct value *value)
{
    digits->size = 0;
    if (value->type == VALUE_UNSIGNED)
        decimal_append_natural(digits, value->natural);
    else if (value->type == VALUE_NEGATIVE)
        buffer_format(digits, "%" PRId64, value->negative);
    else if (isfinite(value->real))
        decimal_append_real(digits, value->real);
    else
        buffer_append_text(digits, TEXT("null"));
    yajl_gen_number(generator, digits->data, digits->size);
}

static void generate(yajl_gen generator, struct buffer *digits, const struct value *value)
{
    bool is_map = value->type == VALUE_MAP;
    switch ((enum value_type)value->type) {
    case VALUE_NIL:
    case VALUE_BYTES:
        yajl_gen_null(generator);
        break;
    case VALUE_BOOL:
        yajl_gen_bool(generator, value->truth);
        break;
    case VALUE_UNSIGNED:
    case VALUE_NEGATIVE:
    case VALUE_REAL:
        generate_number(generator, digits, value);
        break;
    case VALUE_TEXT:
        yajl_gen_string(generator, (const unsigned char *)value->data, value->count);
        break;
    case VALUE_LIST:
    case VALUE_MAP:
        (is_map ? yajl_gen_map_open : yajl_gen_array_open)(generator);
        for (size_t i = 0; i < (size_t)value->count * (is_map ? 2 : 1); i++)
            generate(generator, digits, &value->items[i]);
        (is_map ? yajl_gen_map_close : yajl_gen_array_close)(generator);
        break;
    }
}

static void on_output(void *out, const char *data, size_t size)
{
    buffer_append(out, data, size);
}

void json_append(struct buffer *out, const struct value *value)
{
    struct buffer digits = {0};
    yajl_gen generator = yajl_gen_alloc(NULL);
    yajl_gen_config(generator, yajl_gen_print_callback, on_output, out);
    generate(generator, &digits, value);
    yajl_gen_free(generator);
    buffer_free(&digits);
}
