#include "lib/import/lua_parser.h"

/* Lua itself allows 200 in a function. */
#define VARIABLES_SEARCHED_MAX 1000
#define TABLES_AND_ENTRIES_MAX 3000000

static void fail(struct lua_parser *parser, struct place place, const char *cause)
{
    scanner_fail(&parser->scanner, place, cause);
    parser->token.type = TOKEN_END;
}

void lua_advance(struct lua_parser *parser)
{
    size_t before = parser->scanner.rest.size;
    parser->token = lua_next_token(&parser->scanner);
    size_t work = 1 + (before - parser->scanner.rest.size) / 16;
    parser->work_left -= work < parser->work_left ? work : parser->work_left;
    if (parser->heap->tables.count + parser->heap->entry_count > TABLES_AND_ENTRIES_MAX)
        fail(parser, parser->token.place, "over the limit of 3,000,000 tables and entries");
}

bool lua_accept(struct lua_parser *parser, const char *word)
{
    if (!lua_token_is(&parser->token, word))
        return false;
    lua_advance(parser);
    return true;
}

void lua_expect(struct lua_parser *parser, const char *word, struct place opened)
{
    if (lua_accept(parser, word))
        return;
    char cause[64];
    bool is_cut = parser->token.type == TOKEN_END;
    snprintf(cause, sizeof cause, is_cut ? "this is never closed: expected %s%s" : "expected %s%s",
             !is_cut && strchr("})", *word) ? ", or " : "", word);
    fail(parser, is_cut ? opened : parser->token.place, cause);
}

struct text lua_expect_name(struct lua_parser *parser)
{
    struct text name = parser->token.text;
    if (parser->token.type != TOKEN_NAME)
        fail(parser, parser->token.place, "expected a name");
    lua_advance(parser);
    return name;
}

struct lua_position lua_tell(const struct lua_parser *parser)
{
    return (struct lua_position){parser->scanner.rest, parser->scanner.place, parser->token};
}

void lua_seek(struct lua_parser *parser, struct lua_position position)
{
    if (parser->scanner.failed)
        return;
    parser->scanner.rest = position.rest;
    parser->scanner.place = position.place;
    parser->token = position.token;
}

void lua_descend(struct lua_parser *parser)
{
    if (++parser->scanner.depth > 2 * SCANNER_DEPTH_MAX)
        fail(parser, parser->token.place, "nested more than 200 deep");
}

struct lua_operand lua_operand_member(struct lua_value container, struct lua_value key)
{
    return (struct lua_operand){lua_index(container, key), NULL, container, key};
}

struct lua_operand lua_variable_named(struct lua_parser *parser, struct text name)
{
    struct lua_variable *variable = parser->skipping ? NULL : parser->scope;
    for (size_t i = 0; variable && i < VARIABLES_SEARCHED_MAX; i++, variable = variable->outer)
        if (text_equal(variable->entry.key, name))
            return (struct lua_operand){.value = variable->entry.value, .variable = variable};
    return lua_operand_member(variable || parser->skipping ? LUA_UNKNOWN_VALUE : parser->globals,
                              lua_string(name));
}

void lua_assign(struct lua_parser *parser, struct lua_operand target, struct lua_value value)
{
    struct lua_table *table = target.container.type == LUA_TABLE ? target.container.table : NULL;
    if (parser->skipping)
        return;
    if (target.container.handle && target.key.type == LUA_STRING)
        parser->on_call(parser->context, &(struct lua_call){.place = parser->token.place,
                                                            .written.member = target.key.text,
                                                            .handle = target.container.handle,
                                                            .is_assignment = true});
    if (!table && !target.variable)
        return;
    struct lua_entry *entry =
        table ? lua_entry(parser->heap, table, target.key) : &target.variable->entry;
    if (!entry) {
        table->is_partial = true;
        return;
    }
    if (value.type == LUA_FUNCTION && !value.function->name.size)
        value.function->name = entry->key;
    if (parser->doubtful)
        *ARRAY_ADD(&parser->changes) = (struct lua_change){entry, entry->value};
    lua_store(table, entry, value);
}

void lua_digest(struct lua_parser *parser, struct lua_value value)
{
    uint64_t bits = value.type;
    if (value.type == LUA_NUMBER || value.type == LUA_VECTOR)
        memcpy(&bits, value.axes, sizeof bits);
    else if (value.type == LUA_STRING)
        bits = value.text.size;
    else if (value.type == LUA_BOOL)
        bits = value.truth;
    else if (value.type == LUA_TABLE)
        bits = (uint64_t)value.table->place.line << 32 | value.table->place.column;
    parser->digest = (parser->digest + bits + 1) * 0x9e3779b97f4a7c15;
    parser->digest ^= parser->digest >> 32;
}
