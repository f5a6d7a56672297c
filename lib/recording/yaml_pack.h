/* A tree that was read from YAML, as msgpack with numbers, booleans and nil. */
#ifndef LIB_RECORDING_YAML_PACK_H
#define LIB_RECORDING_YAML_PACK_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

/* Written as JSON and read as YAML again, it means what it did. */
void yaml_pack(struct buffer *out, const struct value *tree);

#endif
