/* The tokens of Lua, with FiveM's additions: C's block comments, `hashes`, ?. and += . */
#ifndef LIB_IMPORT_LUA_LEXER_H
#define LIB_IMPORT_LUA_LEXER_H

#include "lib/import/scanner.h"

enum lua_token_type {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_SIGN
};

struct lua_token {
    enum lua_token_type type;
    struct text text; /* of a string, its contents */
    double number;
    struct place place;
};

/* Gives TOKEN_END at the end, and once the scanner has failed. */
struct lua_token lua_next_token(struct scanner *scanner);

/* Whether it is this keyword or sign. */
static inline bool lua_token_is(const struct lua_token *token, const char *word)
{
    return (token->type == TOKEN_KEYWORD || token->type == TOKEN_SIGN) &&
           token->text.data[0] == word[0] && text_is(token->text, word);
}

#endif
