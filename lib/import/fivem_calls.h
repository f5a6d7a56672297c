/* Which calls of a FiveM script make a zone or change one, and what their arguments mean. */
#ifndef LIB_IMPORT_FIVEM_CALLS_H
#define LIB_IMPORT_FIVEM_CALLS_H

#include "lib/import/fivem_shapes.h"
#include "lib/import/lua_eval.h"

struct fivem_constructor;

/* NULL for a call that is not known to make a zone. */
const struct fivem_constructor *fivem_constructor_of(const struct lua_call *call);

/* Fills in the zone and its candidate, which may be skipped. */
void fivem_read_call(const struct fivem_constructor *constructor, const struct lua_call *call,
                     struct fivem_zone *zone);

/* Whether another call looks, by its name and arguments, as if it made a zone. */
bool fivem_may_make_zone(const struct lua_call *call);

/* Whether it is a setter such as setCenter, or assigns to a field of a zone's shape. */
bool fivem_changes_shape(const struct lua_call *call);

/* Applies such a change to a zone that `constructor` made. Returns false, and leaves the zone as it
 * was, if the result cannot be worked out. */
bool fivem_apply_change(const struct fivem_constructor *constructor, const struct lua_call *call,
                        struct fivem_zone *zone);

#endif
