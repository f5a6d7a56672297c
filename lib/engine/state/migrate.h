/* Turning stored state of format 1 into format 2. */
#ifndef LIB_ENGINE_STATE_MIGRATE_H
#define LIB_ENGINE_STATE_MIGRATE_H

#include "lib/base/buffer.h"

/* The first byte tells: format 2 begins with a msgpack map. */
bool migrate_is_format_1(struct text records);

/* Appends the same records in format 2. Returns false if they are damaged. Only their form is
 * checked, so an edit that today's rules would refuse is carried over too. */
bool migrate_format_1(struct text records, struct buffer *out);

#endif
