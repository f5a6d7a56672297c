/* Works out the values in a Lua script without the game. The script can reach nothing outside
 * itself: what it would get from there is unknown, as is all that depends on it. Loops over known
 * values and calls of the script's own functions are followed. Functions that it never calls, such
 * as event handlers, are walked once at the end. */
#ifndef LIB_IMPORT_LUA_EVAL_H
#define LIB_IMPORT_LUA_EVAL_H

#include "lib/base/problems.h"
#include "lib/import/lua_value.h"
#include "lib/import/script_set.h"

#define LUA_ARGUMENTS_MAX 12

struct lua_call {
    struct place place;
    struct lua_name written, origin; /* they differ after `local Box = BoxZone` */
    uint32_t handle;                 /* of the object whose member is called, or 0 */
    size_t branch;                   /* two calls with the same one both run, or neither does */
    struct lua_value arguments[LUA_ARGUMENTS_MAX]; /* nil past `count` */
    size_t count;
    bool is_skipped; /* it is only being passed over, this time, and its arguments mean nothing */
    bool is_own;     /* the script defines the function, and the evaluator follows it */
    bool is_assignment; /* no call, but an assignment to that member of an object with a handle */
};

/* Returns a handle, by which later calls on this one's result are known, or 0. */
typedef uint32_t lua_call_fn(void *context, const struct lua_call *call);

/* The scripts share their globals, and may `require` those before them. Gives what the last one
 * returns, and leaves every table that they made in `heap`. `on_call` may be NULL. Returns false,
 * with an error, for bad syntax. */
bool lua_evaluate(const struct script *scripts, size_t count, struct lua_heap *heap,
                  lua_call_fn *on_call, void *context, struct lua_value *result,
                  struct problems *problems);

#endif
