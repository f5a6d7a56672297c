/* The functions of Lua and FiveM that zones are built with. */
#ifndef LIB_IMPORT_LUA_LIBRARY_H
#define LIB_IMPORT_LUA_LIBRARY_H

#include "lib/import/lua_parser.h"

/* Calls a function that the script does not define. One that is not in the library goes to the
 * parser's `on_call`. */
struct lua_value lua_library_call(struct lua_parser *parser, const struct lua_call *call);

/* The value of a name from outside the script: unknown, but for a constant such as math.pi. */
struct lua_value lua_library_value(struct lua_name name);

#endif
