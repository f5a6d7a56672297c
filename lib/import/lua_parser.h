/* What lua_eval.c (statements) and lua_expression.c share. They evaluate as they parse, and repeat
 * a loop or a function by going back to its place in the source. */
#ifndef LIB_IMPORT_LUA_PARSER_H
#define LIB_IMPORT_LUA_PARSER_H

#include "lib/import/lua_eval.h"
#include "lib/import/lua_lexer.h"

struct lua_variable {
    struct lua_entry entry;
    struct lua_variable *outer;
};

/* A place to go back to. */
struct lua_position {
    struct text rest;
    struct place place;
    struct lua_token token;
};

struct lua_function {
    struct lua_position parameters;
    struct lua_variable *scope;
    struct text name; /* that it was first assigned to, or absent */
    bool has_run, is_running;
    bool has_run_unknown; /* with no argument known */
};

/* An expression's value and, if it can be assigned to, where that is kept. */
struct lua_operand {
    struct lua_value value;
    struct lua_variable *variable;
    struct lua_value container, key;
};

struct lua_change {
    struct lua_entry *entry;
    struct lua_value before;
};

enum lua_jump { JUMP_NONE, JUMP_GOTO, JUMP_BREAK, JUMP_RETURN };

struct lua_parser {
    struct scanner scanner;
    struct lua_token token;
    struct lua_heap *heap;
    struct lua_value globals;
    struct lua_variable *scope;
    struct lua_variable *ended_scope; /* of the block that ended last, which `until` can see */
    struct map called_names;          /* of struct text: those in any call, whether it ran or not */
    ARRAY(struct lua_function *) functions;
    ARRAY(struct lua_change) changes; /* made within blocks that may not run */
    size_t work_left;                 /* at 0, nothing is repeated any more */
    unsigned skipping;                /* above 0, the source is parsed with no effect */
    unsigned repeating;               /* loops, and calls with arguments, under way */
    unsigned doubtful;                /* blocks under way that may not run */
    size_t branch, branch_count;      /* the number of the innermost of those, and the last given */
    size_t untaken_count;             /* blocks that a known condition has ruled out */
    size_t doubtful_jumps;            /* breaks and returns that may have been taken */
    uint64_t digest;                  /* of the values read, to tell if a loop makes progress */
    enum lua_jump jump;               /* what leaves out the rest of a loop or call */
    bool has_returned;
    struct lua_value returned;
    const struct script *scripts;
    struct lua_value *modules; /* what each of those read so far has returned */
    size_t module_count;
    lua_call_fn *on_call;
    void *context;

    /* Expressions hold functions, which hold statements. */
    struct lua_value (*run_function)(struct lua_parser *parser, const struct lua_call *call);
};

void lua_advance(struct lua_parser *parser);
bool lua_accept(struct lua_parser *parser, const char *word);
/* Fails unless `word` comes next. At the end of the file, blames what was opened. */
void lua_expect(struct lua_parser *parser, const char *word, struct place opened);
struct text lua_expect_name(struct lua_parser *parser);

struct lua_position lua_tell(const struct lua_parser *parser);
void lua_seek(struct lua_parser *parser, struct lua_position position);

/* Guards recursion. Each call is paired with `parser->scanner.depth--`. */
void lua_descend(struct lua_parser *parser);

struct lua_operand lua_variable_named(struct lua_parser *parser, struct text name);
struct lua_operand lua_operand_member(struct lua_value container, struct lua_value key);
void lua_assign(struct lua_parser *parser, struct lua_operand target, struct lua_value value);

/* Mixes a value into the parser's digest. */
void lua_digest(struct lua_parser *parser, struct lua_value value);

bool lua_begins_expression(const struct lua_token *token);
struct lua_operand lua_expression(struct lua_parser *parser);

/* From its parameters to its `end`. */
struct lua_value lua_function_body(struct lua_parser *parser);

/* Goes to the function, runs it and comes back. Without `call`, its arguments are unknown. */
struct lua_value lua_call_function(struct lua_parser *parser, struct lua_function *function,
                                   const struct lua_call *call);

#endif
