/* Edits as release 0.1 stored them, in journals and in a fleet's bucket. */
#ifndef LIB_ENGINE_EDITS_EDIT_FORMAT1_H
#define LIB_ENGINE_EDITS_EDIT_FORMAT1_H

#include "lib/base/buffer.h"

struct record_reader;

/* Reads the record of a zone or a relation, whose tag has been read, and appends it as the map of
 * edit_record.h. Returns false if it is damaged, or the tag is another. */
bool edits_migrate(unsigned tag, struct record_reader *in, struct buffer *out);

/* Appends exported edits, which follow their format's byte, as format 2 has them after its own.
 * Returns false if they are damaged. */
bool edits_migrate_export(struct text exported, struct buffer *out);

#endif
