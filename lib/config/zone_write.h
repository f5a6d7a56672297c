/* Zones as tidy YAML that reads back the same. Text is quoted wherever it needs to be, and nothing
 * that would drive a terminal is written as it is. */
#ifndef LIB_CONFIG_ZONE_WRITE_H
#define LIB_CONFIG_ZONE_WRITE_H

#include "lib/base/buffer.h"
#include "lib/config/zone.h"

/* Each appends one zone, indented to be pasted under `zones:`. A tree is a map in the zone file's
 * form; of a draft, the fields that are given are written. */
void zone_write(struct buffer *out, const struct zone *zone);
void zone_write_value(struct buffer *out, const struct value *zone);
void zone_write_draft(struct buffer *out, const struct zone_draft *draft);

/* Appends a whole file from a map in its form, such as {up, factions, defaults, zones}. */
void zone_write_document(struct buffer *out, const struct value *document);

/* Appends a whole file of just `up` and the zones. */
void zone_write_file(struct buffer *out, enum up up, struct zone *const *zones, size_t count);

#endif
