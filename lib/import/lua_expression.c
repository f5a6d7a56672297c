/* Lua's expressions. */
#include "lib/import/lua_library.h"

#define UNARY_PRECEDENCE 11

struct lua_value lua_function_body(struct lua_parser *parser)
{
    struct lua_value value = LUA_UNKNOWN_VALUE;
    if (!parser->skipping) {
        value.type = LUA_FUNCTION;
        value.function = arena_take(parser->heap->arena, 1, sizeof *value.function);
        *value.function =
            (struct lua_function){.parameters = lua_tell(parser), .scope = parser->scope};
        *ARRAY_ADD(&parser->functions) = value.function;
    }
    parser->skipping++;
    parser->run_function(parser, NULL);
    parser->skipping--;
    return value;
}

struct lua_value lua_call_function(struct lua_parser *parser, struct lua_function *function,
                                   const struct lua_call *call)
{
    struct lua_position position = lua_tell(parser);
    struct lua_variable *scope = parser->scope;
    unsigned has_arguments = call && call->count;
    function->has_run = function->is_running = true;
    parser->scope = function->scope;
    parser->repeating += has_arguments;
    lua_seek(parser, function->parameters);
    struct lua_value result = parser->run_function(parser, call);
    lua_seek(parser, position);
    parser->repeating -= has_arguments;
    parser->scope = scope;
    function->is_running = false;
    return result;
}

/* Moves over `name =`, `[key] =` or FiveM's `.name`, and gives the key; nil if there is none. */
static struct lua_value read_key(struct lua_parser *parser)
{
    struct lua_position start = lua_tell(parser);
    if (lua_accept(parser, "[")) {
        struct lua_value key = lua_expression(parser).value;
        lua_expect(parser, "]", start.token.place);
        lua_expect(parser, "=", start.token.place);
        return key.type == LUA_NIL ? LUA_UNKNOWN_VALUE : key;
    }
    if (lua_accept(parser, ".") || parser->token.type != TOKEN_NAME)
        return (struct lua_value){0};
    lua_advance(parser);
    if (lua_accept(parser, "="))
        return lua_string(start.token.text);
    lua_seek(parser, start);
    return (struct lua_value){0};
}

static struct lua_value read_table(struct lua_parser *parser)
{
    struct place place = parser->token.place;
    struct lua_value table =
        parser->skipping ? LUA_UNKNOWN_VALUE : lua_new_table(parser->heap, place);
    lua_advance(parser);
    for (size_t length = 0;
         parser->token.type != TOKEN_END && !lua_token_is(&parser->token, "}");) {
        struct lua_value key = read_key(parser);
        if (key.type == LUA_NIL)
            key = lua_number((double)++length);
        struct lua_value value = lua_expression(parser).value;
        if (table.type == LUA_TABLE) {
            struct lua_entry *entry = lua_entry(parser->heap, table.table, key);
            table.table->is_partial |= !entry;
            if (entry)
                lua_store(table.table, entry, value);
        }
        if (!lua_accept(parser, ",") && !lua_accept(parser, ";"))
            break;
    }
    lua_expect(parser, "}", place);
    return table;
}

static void read_arguments(struct lua_parser *parser, struct lua_call *call)
{
    struct place place = parser->token.place;
    if (lua_token_is(&parser->token, "{")) {
        call->arguments[call->count++] = read_table(parser);
    } else if (!lua_accept(parser, "(")) {
        call->arguments[call->count++] = lua_string(parser->token.text);
        lua_advance(parser);
    } else {
        while (parser->token.type != TOKEN_END && !lua_token_is(&parser->token, ")")) {
            struct lua_value argument = lua_expression(parser).value;
            if (call->count < LUA_ARGUMENTS_MAX)
                call->arguments[call->count++] = argument;
            if (!lua_accept(parser, ","))
                break;
        }
        lua_expect(parser, ")", place);
    }
}

static bool has_known_argument(const struct lua_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i].type != LUA_UNKNOWN)
            return true;
    return false;
}

/* A function whose arguments are all unknown is run only once: it would find nothing new. */
static bool is_worth_running(const struct lua_parser *parser, const struct lua_function *function,
                             const struct lua_call *call)
{
    bool is_new = !function->has_run_unknown || call->count == 0 || has_known_argument(call);
    return is_new && !function->is_running && parser->work_left &&
           parser->scanner.depth < SCANNER_DEPTH_MAX;
}

static void note_called_name(struct lua_parser *parser, struct text name)
{
    if (!name.size || map_find(&parser->called_names, name))
        return;
    struct text *kept = arena_take(parser->heap->arena, 1, sizeof *kept);
    *kept = name;
    map_add(&parser->called_names, kept);
}

static struct lua_value read_call(struct lua_parser *parser, struct lua_operand operand,
                                  struct lua_name written, struct lua_name origin,
                                  struct place place)
{
    struct lua_value callee = operand.value;
    struct lua_call call = {.place = place,
                            .written = written,
                            .origin = origin,
                            .handle = operand.container.handle,
                            .branch = parser->branch,
                            .is_skipped = parser->skipping};
    note_called_name(parser, written.member);
    read_arguments(parser, &call);
    if (parser->scanner.failed)
        return LUA_UNKNOWN_VALUE;
    if (callee.type != LUA_FUNCTION)
        return lua_library_call(parser, &call);
    call.is_own = true;
    if (parser->on_call)
        parser->on_call(parser->context, &call);
    if (is_worth_running(parser, callee.function, &call)) {
        callee.function->has_run_unknown |= !has_known_argument(&call);
        return lua_call_function(parser, callee.function, &call);
    }
    /* So that it is walked at the end with unknown arguments, and what it makes is not missed. */
    callee.function->has_run &= parser->work_left && parser->scanner.depth < SCANNER_DEPTH_MAX;
    return LUA_UNKNOWN_VALUE;
}

/* `Config.Zones = ...` may add to a table that another file has made. */
static struct lua_value container_of(struct lua_parser *parser, struct lua_operand operand)
{
    if (operand.value.type != LUA_UNKNOWN || operand.value.handle ||
        operand.container.type != LUA_TABLE || operand.key.type != LUA_STRING ||
        !lua_token_is(&parser->token, "="))
        return operand.value;
    struct lua_value table = lua_new_table(parser->heap, parser->token.place);
    table.table->is_partial = true;
    lua_assign(parser, operand, table);
    return table;
}

/* A name or a bracketed expression, with its fields and calls. */
static struct lua_operand read_suffixed(struct lua_parser *parser)
{
    struct place place = parser->token.place;
    struct lua_name written = {0}, origin = {0};
    struct lua_operand operand = {0};
    if (lua_accept(parser, "(")) {
        operand.value = lua_expression(parser).value;
        lua_expect(parser, ")", place);
    } else {
        written.member = origin.member = lua_expect_name(parser);
        operand = lua_variable_named(parser, written.member);
    }
    for (;;) {
        if (operand.value.is_named)
            origin = operand.value.name;
        bool is_optional = lua_accept(parser, "?");
        struct lua_value key;
        if (lua_accept(parser, ".") || lua_accept(parser, ":")) {
            key = lua_string(lua_expect_name(parser));
        } else if (lua_accept(parser, "[")) {
            key = lua_expression(parser).value;
            lua_expect(parser, "]", place);
        } else if (lua_token_is(&parser->token, "(") || lua_token_is(&parser->token, "{") ||
                   parser->token.type == TOKEN_STRING) {
            operand =
                (struct lua_operand){.value = read_call(parser, operand, written, origin, place)};
            written = origin = (struct lua_name){0};
            continue;
        } else {
            if (operand.value.type == LUA_UNKNOWN && !operand.value.handle && origin.member.size)
                operand.value = lua_library_value(origin);
            return operand;
        }
        struct text member = key.type == LUA_STRING ? key.text : (struct text){0};
        written = (struct lua_name){written.member, member};
        origin = (struct lua_name){origin.member, member};
        if (!is_optional || operand.value.type != LUA_NIL)
            operand = lua_operand_member(container_of(parser, operand), key);
    }
}

static struct lua_operand read_simple(struct lua_parser *parser)
{
    struct lua_token token = parser->token;
    struct lua_value value = {0};
    if (token.type == TOKEN_NUMBER || token.type == TOKEN_STRING) {
        value = token.type == TOKEN_NUMBER ? lua_number(token.number) : lua_string(token.text);
        lua_advance(parser);
    } else if (lua_accept(parser, "true") || lua_accept(parser, "false")) {
        value = (struct lua_value){.type = LUA_BOOL, .truth = token.text.data[0] == 't'};
    } else if (lua_accept(parser, "...")) {
        value = LUA_UNKNOWN_VALUE;
    } else if (lua_accept(parser, "function")) {
        value = lua_function_body(parser);
    } else if (lua_token_is(&token, "{")) {
        value = read_table(parser);
    } else if (!lua_accept(parser, "nil")) {
        return read_suffixed(parser);
    }
    return (struct lua_operand){.value = value};
}

static bool is_unary(const struct lua_token *token)
{
    return lua_token_is(token, "not") || lua_token_is(token, "-") || lua_token_is(token, "#") ||
           lua_token_is(token, "~");
}

/* 0 for a token that is no binary operator. */
static int precedence_of(const struct lua_token *token)
{
    static const struct {
        const char *sign;
        int precedence;
    } operators[] = {{"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3},  {">=", 3}, {"~=", 3},
                     {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7},  {">>", 7}, {"..", 8},
                     {"+", 9},  {"-", 9},   {"*", 10}, {"/", 10}, {"//", 10}, {"%", 10}, {"^", 12}};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (lua_token_is(token, operators[i].sign))
            return operators[i].precedence;
    return 0;
}

static struct lua_operand read_above(struct lua_parser *parser, int limit)
{
    lua_descend(parser);
    struct lua_token first = parser->token;
    struct lua_operand left;
    if (is_unary(&first)) {
        lua_advance(parser);
        left = (struct lua_operand){
            .value = lua_unary(first.text, read_above(parser, UNARY_PRECEDENCE).value)};
    } else {
        left = read_simple(parser);
    }
    lua_digest(parser, left.value);
    for (int precedence; (precedence = precedence_of(&parser->token)) > limit;) {
        struct text sign = parser->token.text;
        lua_advance(parser);
        struct lua_value right = read_above(parser, precedence - text_is(sign, "^")).value;
        left =
            (struct lua_operand){.value = lua_binary(sign, left.value, right, parser->heap->arena)};
    }
    if (!left.value.place.line)
        left.value.place = first.place;
    parser->scanner.depth--;
    return left;
}

struct lua_operand lua_expression(struct lua_parser *parser)
{
    return read_above(parser, 0);
}

bool lua_begins_expression(const struct lua_token *token)
{
    static const char *const words[] = {"(", "{", "...", "nil", "true", "false", "function"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (lua_token_is(token, words[i]))
            return true;
    return token->type == TOKEN_NAME || token->type == TOKEN_NUMBER ||
           token->type == TOKEN_STRING || is_unary(token);
}
