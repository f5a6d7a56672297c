/* A world's batches, each written as its difference from those before. Nothing is rounded.
 *
 * An entity's id and details are written when first seen or changed. After that, a row that comes
 * in its usual order takes one byte, and a few more for each coordinate that changed. */
#ifndef LIB_RECORDING_BATCH_DELTA_H
#define LIB_RECORDING_BATCH_DELTA_H

#include "lib/base/arena.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/engine/engine.h"
#include "lib/recording/varint.h"

/* What the batches so far have said. One serves for writing or for reading, and is empty when
 * zeroed. */
struct batch_delta {
    ARRAY(struct known_row *) rows;
    struct known_row *first; /* of the last batch */
    struct map by_id;
    struct text run;
    double time, date;
    struct arena arena;

    ARRAY(struct row) read_rows;
    ARRAY(struct text) read_ids;
};

/* Leaves it empty and usable. */
void batch_delta_free(struct batch_delta *delta);

/* Rows that `result` lists as rejected are written with that fault. It may be NULL. */
void batch_delta_write(struct batch_delta *delta, const struct batch *batch,
                       const struct batch_result *result, struct buffer *out);

/* The batch lasts until the next call, and borrows from the bytes. Check `in->is_damaged`. */
void batch_delta_read(struct batch_delta *delta, struct byte_reader *in, struct batch *batch);

#endif
