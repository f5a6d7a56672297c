/* Takes one entity's id and label out of a segment. */
#ifndef LIB_RECORDING_SEGMENT_ANONYMISE_H
#define LIB_RECORDING_SEGMENT_ANONYMISE_H

#include "lib/base/buffer.h"
#include "lib/recording/value_anonymise.h"

enum segment_renamed { SEGMENT_UNCHANGED, SEGMENT_RENAMED, SEGMENT_TRIMMED, SEGMENT_TOO_NEW };

/* Appends a copy of the segment in which the alias stands for the id and for its labels: in
 * batches, states, events, zones and edits. An end that is damaged or cut short cannot be searched,
 * so it is left out: SEGMENT_TRIMMED says that nothing else changed. */
enum segment_renamed segment_rename(struct text frames, const struct id_renaming *names,
                                    struct buffer *out);

#endif
