/* Lua's statements. Files of zones are often pasted together from pieces, so a bare expression and
 * a stray sign are let pass between them. */
#include "lib/import/lua_eval.h"

#include <math.h>
#include <stdlib.h>

#include "lib/import/lua_parser.h"

/* Tokens that may be read in loops and calls, beside one for each byte of the file. */
#define WORK_MAX 3000000
#define LIST_MAX 16
/* Passes of a `while` or `repeat` in which nothing in its condition changes. */
#define STEADY_PASSES_MAX 1000

enum reach { NEVER_RUNS, MAY_RUN, RUNS };

static void read_statement(struct lua_parser *parser);

static bool ends_block(const struct lua_token *token)
{
    return token->type == TOKEN_END || lua_token_is(token, "end") || lua_token_is(token, "else") ||
           lua_token_is(token, "elseif") || lua_token_is(token, "until");
}

/* After a block that never runs, its changes are undone. After one that may not run, what it has
 * overwritten is unknown. */
static void end_doubt(struct lua_parser *parser, size_t first_change, enum reach reach)
{
    for (size_t i = parser->changes.count; i-- > first_change;) {
        struct lua_change change = parser->changes.items[i];
        if (reach == NEVER_RUNS)
            change.entry->value = change.before;
        else if (change.before.type != LUA_NIL)
            change.entry->value = LUA_UNKNOWN_VALUE;
    }
    if (--parser->doubtful == 0 || reach == NEVER_RUNS)
        parser->changes.count = first_change;
}

/* A branch that is not taken is still walked for its zones, since a flag may change in play. In a
 * loop or a call it is not: there, the condition tells one kind of entry from another. */
static void read_block(struct lua_parser *parser, enum reach reach)
{
    struct lua_variable *scope = parser->scope;
    size_t first_change = parser->changes.count, branch = parser->branch;
    unsigned is_skipped = reach == NEVER_RUNS && parser->repeating;
    bool had_returned = parser->has_returned;
    enum lua_jump jump = parser->jump;
    lua_descend(parser);
    parser->skipping += is_skipped;
    parser->doubtful += reach != RUNS;
    parser->untaken_count += reach == NEVER_RUNS;
    if (reach != RUNS)
        parser->branch = ++parser->branch_count;
    while (!ends_block(&parser->token)) {
        unsigned has_jumped = parser->jump != JUMP_NONE;
        parser->skipping += has_jumped;
        read_statement(parser);
        parser->skipping -= has_jumped;
    }
    if (reach != RUNS) {
        end_doubt(parser, first_change, reach);
        parser->doubtful_jumps += parser->jump != jump && parser->jump != JUMP_GOTO;
        parser->jump = jump;
    }
    if (reach != RUNS && !had_returned && parser->has_returned) {
        parser->has_returned = reach == MAY_RUN;
        parser->returned = LUA_UNKNOWN_VALUE;
    }
    parser->skipping -= is_skipped;
    parser->scanner.depth--;
    parser->branch = branch;
    parser->ended_scope = parser->scope;
    parser->scope = scope;
}

static void declare(struct lua_parser *parser, struct text name, struct lua_value value)
{
    if (parser->skipping)
        return;
    struct lua_variable *variable = arena_take(parser->heap->arena, 1, sizeof *variable);
    *variable = (struct lua_variable){.entry.key = name, .outer = parser->scope};
    lua_store(NULL, &variable->entry, value);
    if (value.type == LUA_FUNCTION && !value.function->name.size)
        value.function->name = name;
    parser->scope = variable;
}

static struct lua_value run_function(struct lua_parser *parser, const struct lua_call *call)
{
    struct place place = parser->token.place;
    bool had_returned = parser->has_returned;
    struct lua_value outer = parser->returned;
    enum lua_jump jump = parser->jump;
    size_t doubtful_jumps = parser->doubtful_jumps;
    lua_expect(parser, "(", place);
    for (size_t i = 0; parser->token.type == TOKEN_NAME; i++) {
        declare(parser, lua_expect_name(parser),
                call && i < LUA_ARGUMENTS_MAX ? call->arguments[i] : LUA_UNKNOWN_VALUE);
        lua_accept(parser, ",");
    }
    lua_accept(parser, "...");
    lua_expect(parser, ")", place);
    parser->has_returned = false;
    read_block(parser, call ? RUNS : MAY_RUN);
    lua_expect(parser, "end", place);
    struct lua_value result = parser->has_returned ? parser->returned : LUA_UNKNOWN_VALUE;
    parser->has_returned = had_returned;
    parser->returned = outer;
    parser->doubtful_jumps = doubtful_jumps;
    parser->jump = jump;
    return result;
}

/* Values past the last are unknown, since a call may give several. */
static void read_values(struct lua_parser *parser, struct lua_value values[LIST_MAX])
{
    size_t count = 0;
    do {
        struct lua_value value = lua_expression(parser).value;
        if (count < LIST_MAX)
            values[count++] = value;
    } while (lua_accept(parser, ",") && lua_begins_expression(&parser->token));
    while (count < LIST_MAX)
        values[count++] = LUA_UNKNOWN_VALUE;
}

static size_t read_names(struct lua_parser *parser, struct text names[LIST_MAX])
{
    size_t count = 0;
    do {
        struct place place = parser->token.place;
        struct text name = lua_expect_name(parser);
        if (count < LIST_MAX)
            names[count++] = name;
        if (lua_accept(parser, "<")) {
            lua_expect_name(parser);
            lua_expect(parser, ">", place);
        }
    } while (lua_accept(parser, ","));
    return count;
}

static void read_local(struct lua_parser *parser)
{
    if (lua_accept(parser, "function")) {
        struct text name = lua_expect_name(parser);
        declare(parser, name, (struct lua_value){0});
        struct lua_operand target = lua_variable_named(parser, name);
        lua_assign(parser, target, lua_function_body(parser));
        return;
    }
    struct text names[LIST_MAX];
    struct lua_value values[LIST_MAX] = {0};
    size_t count = read_names(parser, names);
    bool is_unpacked = lua_accept(parser, "in"); /* FiveM's `local x, y in point` */
    if (is_unpacked || lua_accept(parser, "="))
        read_values(parser, values);
    for (size_t i = 0; i < count; i++)
        declare(parser, names[i],
                is_unpacked ? lua_index(values[0], lua_string(names[i])) : values[i]);
}

static void read_function(struct lua_parser *parser)
{
    struct lua_operand target = {0};
    if (parser->token.type == TOKEN_NAME)
        target = lua_variable_named(parser, lua_expect_name(parser));
    while (lua_accept(parser, ".") || lua_accept(parser, ":"))
        target = lua_operand_member(target.value, lua_string(lua_expect_name(parser)));
    lua_assign(parser, target, lua_function_body(parser));
}

static void read_if(struct lua_parser *parser, struct place place)
{
    enum reach rest = RUNS;
    do {
        struct lua_value condition = lua_expression(parser).value;
        lua_expect(parser, "then", place);
        enum reach holds = condition.type == LUA_UNKNOWN ? MAY_RUN
                           : lua_is_false(condition)     ? NEVER_RUNS
                                                         : RUNS;
        read_block(parser, holds < rest ? holds : rest);
        if (RUNS - holds < rest)
            rest = RUNS - holds;
    } while (lua_accept(parser, "elseif"));
    if (lua_accept(parser, "else"))
        read_block(parser, rest);
    lua_expect(parser, "end", place);
}

struct loop {
    struct text names[LIST_MAX];
    size_t name_count;
    struct lua_position body;
};

static void run_body(struct lua_parser *parser, const struct loop *loop, struct lua_value key,
                     struct lua_value value, enum reach reach)
{
    struct lua_variable *scope = parser->scope;
    lua_seek(parser, loop->body);
    for (size_t i = 0; i < loop->name_count; i++)
        declare(parser, loop->names[i], i == 0 ? key : i == 1 ? value : LUA_UNKNOWN_VALUE);
    parser->repeating++;
    read_block(parser, reach);
    parser->repeating--;
    if (parser->jump == JUMP_GOTO && !parser->skipping)
        parser->jump = JUMP_NONE;
    parser->scope = scope;
}

static bool may_repeat(const struct lua_parser *parser)
{
    return parser->work_left && !parser->skipping && !parser->jump && !parser->scanner.failed;
}

/* These two return whether they ran the whole loop, and at least once. */
static bool run_range(struct lua_parser *parser, struct loop *loop, struct place place)
{
    double at = lua_to_number(lua_expression(parser).value);
    lua_expect(parser, ",", place);
    double last = lua_to_number(lua_expression(parser).value);
    double step = lua_accept(parser, ",") ? lua_to_number(lua_expression(parser).value) : 1;
    lua_expect(parser, "do", place);
    loop->body = lua_tell(parser);
    double count = floor((last - at) / step) + 1;
    if (!(count >= 1 && count <= WORK_MAX))
        return false;
    size_t done = 0;
    for (; done < (size_t)count && may_repeat(parser); done++)
        run_body(parser, loop, lua_number(at + (double)done * step), LUA_UNKNOWN_VALUE, RUNS);
    return done == (size_t)count;
}

static bool run_pairs(struct lua_parser *parser, struct loop *loop, struct place place)
{
    struct text first = parser->token.text;
    bool is_listed = text_is(first, "ipairs"), is_known = is_listed || text_is(first, "pairs");
    struct lua_value values[LIST_MAX];
    if (is_known)
        lua_advance(parser);
    read_values(parser, values);
    lua_expect(parser, "do", place);
    loop->body = lua_tell(parser);
    bool is_next = text_is(first, "next") && values[2].type <= LUA_UNKNOWN;
    struct lua_value table = values[is_next];
    if (!(is_known || is_next) || table.type != LUA_TABLE)
        return false;
    size_t left = table.table->entry_count, done = 0;
    for (struct lua_entry *entry = table.table->first; left; entry = entry->next, left--) {
        if (!may_repeat(parser))
            return false;
        if (entry->value.type == LUA_NIL || (is_listed && !entry->index)) {
            parser->work_left--;
            continue;
        }
        run_body(parser, loop,
                 entry->index ? lua_number((double)entry->index) : lua_string(entry->key),
                 entry->value, RUNS);
        done++;
    }
    return done && !table.table->is_partial;
}

static void read_for(struct lua_parser *parser, struct place place)
{
    struct loop loop;
    loop.name_count = read_names(parser, loop.names);
    bool is_range = lua_accept(parser, "=");
    if (!is_range)
        lua_expect(parser, "in", place);
    bool is_done = (is_range ? run_range : run_pairs)(parser, &loop, place);
    if (parser->skipping || !(is_done || parser->jump))
        run_body(parser, &loop, LUA_UNKNOWN_VALUE, LUA_UNKNOWN_VALUE, MAY_RUN);
    else if (parser->jump == JUMP_BREAK)
        parser->jump = JUMP_NONE;
    lua_expect(parser, "end", place);
}

/* The body of a `while` or `repeat` whose end is not known. A second pass meets what the first has
 * changed as unknown, so zones that would differ from pass to pass are reported. */
static void read_open_loop(struct lua_parser *parser)
{
    struct lua_position body = lua_tell(parser);
    read_block(parser, MAY_RUN);
    if (may_repeat(parser)) {
        lua_seek(parser, body);
        read_block(parser, MAY_RUN);
    }
}

/* Most `while` loops poll the game for ever, and must not use up the work that is left. */
struct loop_progress {
    size_t work_floor, steady_passes;
    size_t untaken_count, doubtful_jumps; /* the parser's, before the last pass */
    uint64_t condition_digest, body_digest;
    bool has_body_changed;
};

static struct loop_progress start_progress(const struct lua_parser *parser)
{
    return (struct loop_progress){.work_floor = parser->work_left - parser->work_left / 4};
}

/* Returns whether the loop goes on, for its body has not left it. */
static bool run_pass(struct lua_parser *parser, const struct loop *loop,
                     struct loop_progress *progress)
{
    progress->untaken_count = parser->untaken_count;
    progress->doubtful_jumps = parser->doubtful_jumps;
    parser->digest = 0;
    run_body(parser, loop, LUA_UNKNOWN_VALUE, LUA_UNKNOWN_VALUE, RUNS);
    progress->has_body_changed = parser->digest != progress->body_digest;
    progress->body_digest = parser->digest;
    bool goes_on = parser->jump == JUMP_NONE;
    if (parser->jump == JUMP_BREAK)
        parser->jump = JUMP_NONE;
    return goes_on;
}

/* Whether the next pass runs, as it does if the condition is `wanted`. It is in doubt too if the
 * loop is not nearing an end: by a change in its condition, or on the way to a branch in its body
 * that could end it. */
static enum reach read_loop_condition(struct lua_parser *parser, bool wanted,
                                      struct loop_progress *progress)
{
    parser->digest = 0;
    bool is_body_flag = !wanted && parser->token.type == TOKEN_NAME; /* as in `until done` */
    struct lua_value condition = lua_expression(parser).value;
    bool is_steady = parser->digest == progress->condition_digest;
    progress->condition_digest = parser->digest;
    if (condition.type == LUA_UNKNOWN || !may_repeat(parser))
        return MAY_RUN;
    if (lua_is_false(condition) == wanted)
        return NEVER_RUNS;
    bool has_exit = is_body_flag || parser->untaken_count != progress->untaken_count;
    bool may_end = !is_steady || (has_exit && progress->has_body_changed &&
                                  parser->doubtful_jumps == progress->doubtful_jumps &&
                                  ++progress->steady_passes < STEADY_PASSES_MAX);
    return may_end && parser->work_left > progress->work_floor ? RUNS : MAY_RUN;
}

static void read_while(struct lua_parser *parser, struct place place)
{
    struct lua_position condition = lua_tell(parser);
    struct loop_progress progress = start_progress(parser);
    struct loop loop = {0};
    for (bool is_first = true;; is_first = false) {
        lua_seek(parser, condition);
        enum reach reach = read_loop_condition(parser, true, &progress);
        lua_expect(parser, "do", place);
        loop.body = lua_tell(parser);
        if (reach == RUNS) {
            if (run_pass(parser, &loop, &progress))
                continue;
        } else if (reach == MAY_RUN || (is_first && !parser->repeating)) {
            /* As with `if`, a flag that is off may change in play. */
            read_open_loop(parser);
        } else {
            run_body(parser, &loop, LUA_UNKNOWN_VALUE, LUA_UNKNOWN_VALUE, NEVER_RUNS);
        }
        break;
    }
    lua_expect(parser, "end", place);
}

static void read_repeat(struct lua_parser *parser, struct place place)
{
    struct loop_progress progress = start_progress(parser);
    struct loop loop = {.body = lua_tell(parser)};
    struct lua_variable *scope = parser->scope;
    for (enum reach reach = may_repeat(parser) ? RUNS : MAY_RUN; reach != NEVER_RUNS;) {
        lua_seek(parser, loop.body);
        unsigned has_left = reach == RUNS && !run_pass(parser, &loop, &progress);
        if (reach == MAY_RUN)
            read_open_loop(parser);
        parser->scope = parser->ended_scope;
        lua_expect(parser, "until", place);
        parser->skipping += has_left;
        enum reach next = read_loop_condition(parser, false, &progress);
        parser->skipping -= has_left;
        parser->scope = scope;
        reach = has_left || reach == MAY_RUN ? NEVER_RUNS : next;
    }
}

static void read_assignment(struct lua_parser *parser)
{
    struct lua_operand targets[LIST_MAX];
    struct lua_value values[LIST_MAX];
    size_t count = 0;
    do
        targets[count++] = lua_expression(parser);
    while (count < LIST_MAX && lua_accept(parser, ",") && parser->token.type == TOKEN_NAME);
    struct text sign = parser->token.text;
    if (parser->token.type != TOKEN_SIGN || sign.data[--sign.size] != '=')
        return;
    lua_advance(parser);
    read_values(parser, values);
    if (sign.size)
        values[0] = lua_binary(sign, targets[0].value, values[0], parser->heap->arena);
    for (size_t i = 0; i < count; i++)
        lua_assign(parser, targets[i], values[i]);
}

static void start_jump(struct lua_parser *parser, enum lua_jump kind)
{
    if (parser->repeating && !parser->skipping)
        parser->jump = kind;
}

static void read_return(struct lua_parser *parser)
{
    struct lua_value values[LIST_MAX] = {0};
    if (lua_begins_expression(&parser->token))
        read_values(parser, values);
    if (!parser->skipping && !parser->has_returned) {
        parser->has_returned = true;
        parser->returned = values[0];
    }
}

static void read_statement(struct lua_parser *parser)
{
    struct place place = parser->token.place;
    if (lua_accept(parser, "local")) {
        read_local(parser);
    } else if (lua_accept(parser, "function")) {
        read_function(parser);
    } else if (lua_accept(parser, "if")) {
        read_if(parser, place);
    } else if (lua_accept(parser, "for")) {
        read_for(parser, place);
    } else if (lua_accept(parser, "while")) {
        read_while(parser, place);
    } else if (lua_accept(parser, "do")) {
        read_block(parser, RUNS);
        lua_expect(parser, "end", place);
    } else if (lua_accept(parser, "repeat")) {
        read_repeat(parser, place);
    } else if (lua_accept(parser, "return")) {
        read_return(parser);
        start_jump(parser, JUMP_RETURN);
    } else if (lua_accept(parser, "break")) {
        start_jump(parser, JUMP_BREAK);
    } else if (lua_accept(parser, "goto")) {
        lua_expect_name(parser);
        start_jump(parser, JUMP_GOTO);
    } else if (lua_begins_expression(&parser->token)) {
        read_assignment(parser);
    } else {
        lua_advance(parser);
    }
}

static void read_script(struct lua_parser *parser, const struct script *script)
{
    parser->scanner.rest = script->source;
    parser->scanner.place = (struct place){script->lines_before + 1, 1};
    parser->work_left += parser->work_left ? script->source.size : 0;
    parser->scope = NULL;
    parser->has_returned = false;
    parser->returned = LUA_UNKNOWN_VALUE;
    for (lua_advance(parser); parser->token.type != TOKEN_END; parser->jump = JUMP_NONE)
        read_statement(parser);
    parser->modules[parser->module_count++] = parser->returned;
}

/* Those that nothing calls by name, such as threads and handlers, go first. They give the others
 * their arguments. */
static void walk_unrun_functions(struct lua_parser *parser)
{
    for (size_t uncalled = 0, any = 0; any < parser->functions.count && !parser->scanner.failed;) {
        bool is_early = uncalled < parser->functions.count;
        struct lua_function *function = parser->functions.items[is_early ? uncalled++ : any++];
        if (!function->has_run && !(is_early && map_find(&parser->called_names, function->name)))
            lua_call_function(parser, function, NULL);
    }
}

static struct text text_key(const void *text)
{
    return *(const struct text *)text;
}

bool lua_evaluate(const struct script *scripts, size_t count, struct lua_heap *heap,
                  lua_call_fn *on_call, void *context, struct lua_value *result,
                  struct problems *problems)
{
    struct lua_parser parser = {
        .scanner = {.arena = heap->arena, .problems = problems},
        .heap = heap,
        .globals = lua_new_table(heap, (struct place){0}),
        .called_names.key_of = text_key,
        .work_left = WORK_MAX,
        .scripts = scripts,
        .modules = arena_take(heap->arena, count, sizeof *parser.modules),
        .on_call = on_call,
        .context = context,
        .run_function = run_function,
    };
    parser.globals.table->is_partial = parser.globals.table->is_used = true;
    for (size_t i = 0; i < count && !parser.scanner.failed; i++)
        read_script(&parser, &scripts[i]);
    *result = parser.returned;
    walk_unrun_functions(&parser);
    if (!parser.work_left)
        problems_warn(
            problems, (struct place){0},
            "the script's loops are too long to follow to their end: zones may be missing");
    map_free(&parser.called_names);
    free(parser.functions.items);
    free(parser.changes.items);
    return !parser.scanner.failed;
}
