/* YAML, and so JSON, to a tree in which every value has its place. */
#ifndef LIB_CONFIG_YAML_H
#define LIB_CONFIG_YAML_H

#include "lib/base/problems.h"

/* The most that aliases may add to a document, were they written out. */
#define YAML_ALIASED_BYTES_MAX (16 << 20)

/* Reads one document, nested at most VALUE_DEPTH_MAX deep, into `arena`; `source` may then go.
 * Every scalar is VALUE_TEXT as typed, except that an empty one without quotes is VALUE_NIL with
 * `plain` set. An alias shares its anchor's items, `<<` merges maps, and repeated keys are kept.
 * Returns false, with one error, for bad syntax, an empty document or a limit. The error never
 * quotes the source. */
bool yaml_read(struct text source, struct arena *arena, struct value *root,
               struct problems *problems);

#endif
