/* Lua's values, as far as they can be known without running the game. */
#ifndef LIB_IMPORT_LUA_VALUE_H
#define LIB_IMPORT_LUA_VALUE_H

#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/base/value.h"

enum lua_type {
    LUA_NIL,
    LUA_UNKNOWN, /* comes from the game or from another file */
    LUA_BOOL,
    LUA_NUMBER,
    LUA_STRING,
    LUA_VECTOR,
    LUA_TABLE,
    LUA_FUNCTION,
};

/* The last two names of a path, as in `object:member` or `a.object.member`. */
struct lua_name {
    struct text object, member;
};

struct lua_value {
    enum lua_type type;
    unsigned axis_count;
    struct place place;
    uint32_t handle; /* of an unknown value: what lua_call_fn returned for it, or 0 */
    bool is_named;   /* whether an unknown value has `name` */
    union {
        struct lua_name name; /* what it was first called, before any variable held it */
        bool truth;
        double number;
        struct text text;
        double axes[4]; /* NaN where unknown */
        struct lua_table *table;
        struct lua_function *function;
    };
};

#define LUA_UNKNOWN_VALUE ((struct lua_value){.type = LUA_UNKNOWN})

struct lua_entry {
    struct text key;
    size_t index; /* where the key is a whole number above 0; `key` then has its bytes */
    struct lua_value value;
    struct lua_entry *next;
};

struct lua_table {
    struct place place;
    struct lua_entry *first, *last; /* in the order written */
    size_t entry_count, length;
    struct map by_key; /* of a large table only */
    bool is_partial;   /* it may have entries that are not known */
    bool is_used;      /* for the caller of lua_evaluate() */
    /* Where it was first stored, which gives it a name. */
    const struct lua_table *parent;
    const struct lua_entry *parent_entry;
};

/* Start one with `arena`, and end it with lua_heap_free(). */
struct lua_heap {
    struct arena *arena;
    ARRAY(struct lua_table *) tables;
    size_t entry_count; /* in all of them */
};

void lua_heap_free(struct lua_heap *heap);

struct lua_value lua_number(double number); /* unknown unless finite */
struct lua_value lua_string(struct text text);
struct lua_value lua_new_table(struct lua_heap *heap, struct place place);

/* The table's entry for a key, added as nil if need be. NULL for a key that is no string or
 * number. */
struct lua_entry *lua_entry(struct lua_heap *heap, struct lua_table *table, struct lua_value key);

/* Sets an entry of `table`, or a variable if that is NULL. */
void lua_store(const struct lua_table *table, struct lua_entry *entry, struct lua_value value);

/* `container[key]`, of a table or a vector. */
struct lua_value lua_index(struct lua_value container, struct lua_value key);
struct lua_value lua_item(struct lua_value container, size_t index);

/* The member of a table with this name in any letter case, or else nil. */
struct lua_value lua_member(struct lua_value table, const char *name);

/* `#value` of a table; 0 for other types. */
size_t lua_length(struct lua_value value);

static inline bool lua_is_false(struct lua_value value)
{
    return value.type == LUA_NIL || (value.type == LUA_BOOL && !value.truth);
}

/* A number, or a string that reads as one; otherwise NaN. */
double lua_to_number(struct lua_value value);

/* A string or a number as text; otherwise absent. */
struct text lua_to_text(struct lua_value value, struct arena *arena);

/* The result of a binary operator, of `not`, - or #, and of vector3() and its kin. */
struct lua_value lua_binary(struct text sign, struct lua_value a, struct lua_value b,
                            struct arena *arena);
struct lua_value lua_unary(struct text sign, struct lua_value a);
struct lua_value lua_vector(const struct lua_value *arguments, size_t count, unsigned axis_count);

#endif
