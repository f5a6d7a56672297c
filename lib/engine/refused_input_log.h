/* What a world has turned away, kept so that people can see why nothing fires. Never stored. */
#ifndef LIB_ENGINE_REFUSED_INPUT_LOG_H
#define LIB_ENGINE_REFUSED_INPUT_LOG_H

#include "lib/engine/engine.h"

enum { REFUSALS_RUNS_KEPT = 8 };

/* The latest rejection of one entity's row. */
struct rejection {
    double at; /* the engine's `now` */
    enum row_fault fault;
    uint8_t id_size;
    char id[TEXT_NAME_MAX];
};

/* Empty when zeroed. */
struct refusals {
    uint64_t batches, rows;
    char *message; /* why the last batch was refused; NULL if none has been */
    double batch_at;
    enum row_fault row_fault; /* of the last rejected row */
    double row_at;
    ARRAY(struct rejection) rejections; /* of the latest entities, in no order */

    uint64_t run_hashes[REFUSALS_RUNS_KEPT]; /* of the latest runs, in a ring */
    size_t runs_seen;
    unsigned returns; /* batches that named one of those runs again, with no long gap between */
    double return_at;
};

void refusals_free(struct refusals *refusals);

void refusals_note_batch(struct refusals *refusals, const char *message, double now);
void refusals_note_rows(struct refusals *refusals, const struct batch *batch,
                        const struct batch_result *result, double now);

/* Notes a batch, accepted or not, whose run is not the world's present one. */
void refusals_note_run(struct refusals *refusals, struct text run, double now);

/* Whether earlier runs keep coming back, as when two servers share the world's name. */
bool refusals_runs_alternate(const struct refusals *refusals, double now);

/* NULL if no row of that entity is among the latest rejected. */
const struct rejection *refusals_find(const struct refusals *refusals, struct text id);

/* Forgets any rejection of that entity's rows. */
void refusals_forget(struct refusals *refusals, struct text id);

#endif
