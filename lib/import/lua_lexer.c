#include "lib/import/lua_lexer.h"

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

static unsigned char skip_space(struct scanner *scanner)
{
    for (struct text comment;;) {
        struct place place = scanner->place;
        if (isspace(scanner_peek(scanner, 0)))
            scanner_take(scanner, 1);
        else if (scanner_accept(scanner, "\u00a0")) /* as pasted from a forum */
            continue;
        else if (scanner_accept(scanner, "/*"))
            scanner_past(scanner, TEXT("*/"), place, "the comment");
        else if (!scanner_accept(scanner, "--"))
            return scanner_peek(scanner, 0);
        else if (!read_long_bracket(scanner, &comment))
            scanner_until(scanner, "\r\n");
    }
}
/* Only escaped quotes and backslashes are undone: names have no use for the others. */
static bool read_string(struct scanner *scanner, struct text *text)
{
    unsigned char quote = scanner_peek(scanner, 0);
    if (quote != '"' && quote != '\'' && quote != '`')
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

static double read_number(struct scanner *scanner)
{
    char digits[64] = {0}, *end;
    memcpy(digits, scanner->rest.data,
           scanner->rest.size < sizeof digits ? scanner->rest.size : sizeof digits - 1);
    double number = strtod(digits, &end);
    struct place place = scanner->place;
    scanner_take(scanner, (size_t)(end - digits));
    if (isalnum(scanner_peek(scanner, 0)))
        scanner_fail(scanner, place, "the number is malformed");
    return number;
}

static bool is_keyword(struct text word)
{
    static const char *const keywords[] = {"and",   "break", "do",       "else", "elseif", "end",
                                           "false", "for",   "function", "goto", "if",     "in",
                                           "local", "nil",   "not",      "or",   "repeat", "return",
                                           "then",  "true",  "until",    "while"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (word.data[0] == keywords[i][0] && text_is(word, keywords[i]))
            return true;
    return false;
}

static struct text read_sign(struct scanner *scanner)
{
    static const char *const signs[] = {
        "...", "..=", "<<=", ">>=", "..", "==", "~=", "<=", ">=", "<<",
        ">>",  "//",  "::",  "+=",  "-=", "*=", "/=", "|=", "&=", "^="};
    const char *start = scanner->rest.data;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (*start == signs[i][0] && scanner_accept(scanner, signs[i]))
            return (struct text){start, strlen(signs[i])};
    return scanner_take(scanner, 1);
}

struct lua_token lua_next_token(struct scanner *scanner)
{
    unsigned char next = skip_space(scanner);
    struct lua_token token = {.place = scanner->place};
    if (!next)
        return token;
    if (isdigit(next) || (next == '.' && isdigit(scanner_peek(scanner, 1)))) {
        token.type = TOKEN_NUMBER;
        token.number = read_number(scanner);
    } else if (isalpha(next) || next == '_') {
        token.text = scanner_word(scanner);
        token.type = is_keyword(token.text) ? TOKEN_KEYWORD : TOKEN_NAME;
    } else if (read_string(scanner, &token.text)) {
        token.type = TOKEN_STRING;
    } else {
        token.type = TOKEN_SIGN;
        token.text = read_sign(scanner);
    }
    return scanner->failed ? (struct lua_token){.place = token.place} : token;
}
