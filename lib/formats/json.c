#include "lib/formats/json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_gen.h>
#include <yajl/yajl_parse.h>

#include "lib/base/memory.h"

struct parser {
    yajl_handle yajl;
    struct text source;
    struct arena *arena;
    /* Each open list or map, followed by the items that it has so far. */
    ARRAY(struct value) stack;
    size_t open[VALUE_DEPTH_MAX], depth;
    bool too_deep;
    /* Lines have been counted up to `counted`. */
    size_t counted, line_start;
    uint32_t line;
};

static struct place current_place(struct parser *parser)
{
    size_t offset = yajl_get_bytes_consumed(parser->yajl);
    for (; parser->counted < offset && parser->counted < parser->source.size; parser->counted++) {
        if (parser->source.data[parser->counted] == '\n') {
            parser->line++;
            parser->line_start = parser->counted + 1;
        }
    }
    size_t column = parser->counted - parser->line_start;
    return (struct place){parser->line, column ? (uint32_t)column : 1};
}

static int push(struct parser *parser, struct value value)
{
    value.place = current_place(parser);
    *ARRAY_ADD(&parser->stack) = value;
    return 1;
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
    const char *string = arena_copy(parser->arena, (struct text){digits, size}).data;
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
    return push(parser, (struct value){.type = (uint8_t)type});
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
    return 1;
}

static void explain(struct parser *parser, struct json_error *error)
{
    error->too_deep = parser->too_deep;
    if (parser->too_deep) {
        snprintf(error->cause, sizeof error->cause, "nested more than %d deep", VALUE_DEPTH_MAX);
        return;
    }
    char *message = (char *)yajl_get_error(parser->yajl, 0, NULL, 0);
    snprintf(error->cause, sizeof error->cause, "not valid JSON: %.*s", (int)strcspn(message, "\n"),
             message);
    yajl_free_error(parser->yajl, (unsigned char *)message);
}

bool json_parse(struct text source, struct arena *arena, struct value *value,
                struct json_error *error)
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
    if (source.size >= 3 && memcmp(source.data, "\xef\xbb\xbf", 3) == 0)
        source = (struct text){source.data + 3, source.size - 3};
    struct parser parser = {.source = source, .arena = arena, .line = 1};
    parser.yajl = yajl_alloc(&callbacks, NULL, &parser);
    yajl_config(parser.yajl, yajl_dont_validate_strings, 1);

    yajl_status status = yajl_parse(parser.yajl, (const unsigned char *)source.data, source.size);
    error->place = current_place(&parser);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(parser.yajl);
    if (status == yajl_status_ok)
        *value = parser.stack.items[0];
    else
        explain(&parser, error);
    yajl_free(parser.yajl);
    free(parser.stack.items);
    return status == yajl_status_ok;
}

static void generate_number(yajl_gen generator, struct buffer *digits, const struct value *value)
{
    digits->size = 0;
    if (value->type == VALUE_UNSIGNED)
        buffer_format(digits, "%" PRIu64, value->natural);
    else if (value->type == VALUE_NEGATIVE)
        buffer_format(digits, "%" PRId64, value->negative);
    else if (isfinite(value->real))
        buffer_append_number(digits, value->real);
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
