#include "lib/formats/exchange/lua.h"

#include <ctype.h>
#include <stdlib.h>

#include "lib/base/buffer.h"

/* Moves over [[...]] or [==[...]==] if one comes next, and gives what it holds. */
static bool read_long_bracket(struct scanner *scanner, struct text *text)
{
    size_t level = 0;
    if (scanner_peek(scanner, 0) != '[')
        return false;
    while (scanner_peek(scanner, 1 + level) == '=')
        level++;
    if (scanner_peek(scanner, 1 + level) != '[')
        return false;
    struct place place = scanner->place;
    char *ending = memory_copy(scanner_take(scanner, level + 2).data, level + 2);
    ending[0] = ending[level + 1] = ']';
    *text = (struct text){scanner->rest.data, 0};
    if (scanner_past(scanner, text_of(ending), place, "the [["))
        text->size = (size_t)(scanner->rest.data - text->data) - level - 2;
    free(ending);
    return true;
}

/* FiveM's Lua also has C's block comments. */
static unsigned char skip_space(struct scanner *scanner)
{
    for (struct text comment;;) {
        struct place place = scanner->place;
        if (isspace(scanner_peek(scanner, 0)))
            scanner_take(scanner, 1);
        else if (scanner_accept(scanner, "/*"))
            scanner_past(scanner, TEXT("*/"), place, "the comment");
        else if (!scanner_accept(scanner, "--"))
            return scanner_peek(scanner, 0);
        else if (!read_long_bracket(scanner, &comment))
            scanner_until(scanner, "\r\n");
    }
}

static bool accept(struct scanner *scanner, const char *string)
{
    skip_space(scanner);
    return scanner_accept(scanner, string);
}

/* Only escaped quotes and backslashes are undone: names have no use for the others. */
static bool read_string(struct scanner *scanner, struct text *text)
{
    unsigned char quote = scanner_peek(scanner, 0);
    if (quote != '"' && quote != '\'')
        return read_long_bracket(scanner, text);
    struct place place = scanner->place;
    struct buffer bytes = {0};
    scanner_take(scanner, 1);
    for (unsigned char next; (next = scanner_peek(scanner, 0)) != quote;) {
        if (next == 0 || next == '\n' || next == '\r') {
            scanner_fail(scanner, place, "the string is never closed");
            break;
        }
        if (next == '\\' && strchr("\\\"'\r\n", scanner_peek(scanner, 1)))
            scanner_take(scanner, scanner_peek(scanner, 1) == '\r' ? 2 : 1);
        buffer_append_text(&bytes, scanner_take(scanner, 1));
    }
    scanner_take(scanner, 1);
    *text = arena_copy(scanner->arena, text_of(buffer_string(&bytes)));
    buffer_free(&bytes);
    return true;
}

/* Moves over one token, and gives it if it is a word. */
static struct text skip_token(struct scanner *scanner)
{
    struct text word = scanner_word(scanner), string;
    if (word.size == 0 && !read_string(scanner, &string))
        scanner_take(scanner, 1);
    return word;
}

bool lua_find_constructor(struct scanner *scanner, struct text *name, struct place *place)
{
    while (skip_space(scanner)) {
        *place = scanner->place;
        *name = skip_token(scanner);
        if (name->size && accept(scanner, ":") &&
            (accept(scanner, "Create") || accept(scanner, "new")) && accept(scanner, "("))
            return true;
    }
    return false;
}

/* Moves to the comma or bracket that ends the expression, which may hold whole functions. */
static void skip_expression(struct scanner *scanner)
{
    size_t depth = 0;
    for (unsigned char next; (next = skip_space(scanner));) {
        if (depth == 0 && strchr(",;)}]", next))
            return;
        const char *start = scanner->rest.data;
        struct text word = skip_token(scanner);
        bool is_sign = scanner->rest.data == start + 1;
        if ((is_sign && strchr("({[", next)) || text_is(word, "function") || text_is(word, "if") ||
            text_is(word, "do"))
            depth++;
        else if (depth && (strchr(")}]", next) || text_is(word, "end")))
            depth--;
    }
}

static struct value read_expression(struct scanner *scanner);

/* Moves over `name =` or `["name"] =` if one comes next. */
static struct text read_key(struct scanner *scanner)
{
    struct text rest = scanner->rest;
    struct place place = scanner->place;
    if (scanner_peek(scanner, 0) == '[' && !strchr("[=", scanner_peek(scanner, 1))) {
        scanner_take(scanner, 1);
        struct value index = read_expression(scanner);
        if (!accept(scanner, "]") || !accept(scanner, "="))
            scanner_fail(scanner, scanner->place, "expected ] = after the key");
        return value_text(&index);
    }
    struct text key = scanner_word(scanner);
    if (key.size && accept(scanner, "=") && scanner_peek(scanner, 0) != '=')
        return key;
    if (!scanner->failed) {
        scanner->rest = rest;
        scanner->place = place;
    }
    return (struct text){0};
}

/* After the opening bracket. */
static struct value read_items(struct scanner *scanner, struct place opened, const char *closing)
{
    size_t start = scanner_open(scanner);
    bool has_keys = false;
    while (!scanner->failed && !accept(scanner, closing)) {
        struct text key = *closing == '}' ? read_key(scanner) : (struct text){0};
        struct value item = read_expression(scanner);
        if (key.data && !has_keys)
            scanner->stack.count = start;
        has_keys = has_keys || key.data;
        if (key.data)
            *ARRAY_ADD(&scanner->stack) = value_of_text(key);
        if (key.data || !has_keys)
            *ARRAY_ADD(&scanner->stack) = item;
        if (skip_space(scanner) == 0)
            scanner_fail(scanner, opened, "the bracket is never closed");
        else if (!accept(scanner, ",") && !accept(scanner, ";") &&
                 scanner_peek(scanner, 0) != (unsigned char)*closing)
            scanner_fail(scanner, scanner->place,
                         *closing == '}' ? "expected , or }" : "expected , or )");
    }
    return scanner_close(scanner, start, has_keys ? VALUE_MAP : VALUE_LIST, opened);
}

struct value lua_read_arguments(struct scanner *scanner, struct place opened)
{
    return read_items(scanner, opened, ")");
}

static bool read_number(struct scanner *scanner, double *number)
{
    double sign = accept(scanner, "-") ? -1 : 1;
    unsigned char first = skip_space(scanner);
    if (!isdigit(first) && !(first == '.' && isdigit(scanner_peek(scanner, 1))))
        return false;
    char digits[64] = "", *end = NULL;
    memcpy(digits, scanner->rest.data, scanner->rest.size < 63 ? scanner->rest.size : 63);
    *number = sign * strtod(digits, &end);
    scanner_take(scanner, (size_t)(end - digits));
    return true;
}

/* Scripts often adjust a copied number, as in `29.5 - 1.0`. */
static struct value read_sum(struct scanner *scanner)
{
    double sum = 0;
    for (double term; read_number(scanner, &term);) {
        sum += term;
        if (skip_space(scanner) != '-' && !accept(scanner, "+"))
            return value_of_real(sum);
    }
    return (struct value){.type = LUA_COMPUTED};
}

static struct value read_named(struct scanner *scanner, struct place place)
{
    struct text rest = scanner->rest;
    struct text word = scanner_word(scanner);
    if (text_is(word, "true") || text_is(word, "false"))
        return value_of_bool(text_is(word, "true"));
    if (text_is(word, "nil"))
        return (struct value){0};
    size_t axes = (size_t)(word.data[word.size - 1] - '0');
    bool has_size = axes >= 2 && axes <= 4;
    word.size -= has_size;
    if ((text_is(word, "vector") || text_is(word, "vec")) && accept(scanner, "(")) {
        struct value vector = read_items(scanner, place, ")");
        if (has_size && vector.count > axes)
            scanner_fail(scanner, place, "the vector has too many numbers; is a comma a point?");
        return vector;
    }
    if (!scanner->failed) {
        scanner->rest = rest;
        scanner->place = place;
    }
    return (struct value){.type = LUA_COMPUTED};
}

static bool operator_follows(struct scanner *scanner)
{
    unsigned char next = skip_space(scanner);
    return next && (strchr("+-*/%^.<>=~&|:[", next) || scanner_accept(scanner, "and ") ||
                    scanner_accept(scanner, "or "));
}

static struct value read_expression(struct scanner *scanner)
{
    unsigned char first = skip_space(scanner);
    struct place place = scanner->place;
    struct value value = {0};
    struct text string;
    if (first && strchr(",;)}]", first))
        scanner_fail(scanner, place, "expected a value");
    else if (scanner_accept(scanner, "{"))
        value = read_items(scanner, place, "}");
    else if (read_string(scanner, &string))
        value = value_of_text(string);
    else if (isalpha(first))
        value = read_named(scanner, place);
    else
        value = read_sum(scanner);
    if (value.type == LUA_COMPUTED || operator_follows(scanner)) {
        skip_expression(scanner);
        value = (struct value){.type = LUA_COMPUTED};
    }
    value.place = place;
    return value;
}
