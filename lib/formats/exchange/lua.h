/* Finds method calls in Lua source and reads the arguments that are written out. Nothing is run. */
#ifndef LIB_FORMATS_EXCHANGE_LUA_H
#define LIB_FORMATS_EXCHANGE_LUA_H

#include "lib/formats/exchange/scanner.h"

/* Stands for an expression that only running the script would settle. */
#define LUA_COMPUTED VALUE_BYTES

/* Moves past the next `NAME:Create(` or `NAME:new(`. Returns false at the end. */
bool lua_find_constructor(struct scanner *scanner, struct text *name, struct place *place);

/* Reads up to the call's closing bracket into a list; check `failed` afterwards. A vector is a
 * list, as is a table without keys. A table with keys is a map of those alone. */
struct value lua_read_arguments(struct scanner *scanner, struct place opened);

#endif
