/* Values that a world keeps for others, by kind and name, such as its run-time tokens. They outlast
 * resets, and are stored and exported with its edits. They may be secret, so no event, zone file or
 * recording has them. Kinds and names must pass text_is_name(). */
#ifndef LIB_ENGINE_EDITS_NAMED_VALUES_H
#define LIB_ENGINE_EDITS_NAMED_VALUES_H

#include "lib/engine/edits/edits.h"

/* Borrows from the engine, until that value changes. */
struct named_value {
    const char *world, *kind, *name;
    const struct value *value; /* NULL in telling that it has gone */
};

/* Copies the value, which may be nested 8 deep, or removes it if it is NULL or nil. Only a value
 * that takes more room can be refused for want of it. Reads the options' `now`, `by`, `share_bytes`
 * and `problems`. */
enum engine_status named_value_set(struct engine *engine, const char *world, const char *kind,
                                   const char *name, const struct value *value,
                                   const struct edit_options *options);

/* Returns NULL where there is none. */
const struct value *named_value_find(const struct engine *engine, const char *world,
                                     const char *kind, const char *name);

size_t named_value_count(const struct engine *engine, const char *world, const char *kind);

/* Must not change the engine. */
typedef void named_value_fn(void *context, const struct named_value *named);

/* Visits the values of one kind, oldest first: in one world or, for NULL, in all. */
void named_values_visit(const struct engine *engine, const char *world, const char *kind,
                        named_value_fn *visit, void *context);

/* From now on tells `listener` of each change to a value of this kind, an import's too. Each kind
 * has one listener, which NULL takes away. `kind` must live as long as the engine. */
void named_values_listen(struct engine *engine, const char *kind, named_value_fn *listener,
                         void *context);

#endif
