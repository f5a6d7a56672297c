/* Zones as tidy YAML that reads back the same. Text is quoted wherever it needs to be, and nothing
 * that would drive a terminal is written as it is. */
#ifndef LIB_CONFIG_ZONE_WRITE_H
#define LIB_CONFIG_ZONE_WRITE_H

#include "lib/base/buffer.h"
#include "lib/config/zone.h"

/* Each appends one zone, indented to be pasted under `zones:`. A tree is a map in the zone file's
 * form; of `given`, the fields that it has are written. */
void zone_write(struct buffer *out, const struct zone *zone);
void zone_write_value(struct buffer *out, const struct value *zone);
void zone_write_fields(struct buffer *out, const struct zone_fields *given);

/* Appends a whole file from a map in its form, such as {up, factions, defaults, zones}. */
void zone_write_document(struct buffer *out, const struct value *document);

/* Appends a whole file of just the zones, and the `up` and schedules of their context. */
void zone_write_file(struct buffer *out, const struct zone_context *context,
                     struct zone *const *zones, size_t count);

#endif
