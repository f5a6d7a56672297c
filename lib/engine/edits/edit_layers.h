/* All the edits of one zone or relation: those that last, those in force, and those that wait for a
 * new run. */
#ifndef LIB_ENGINE_EDITS_EDIT_LAYERS_H
#define LIB_ENGINE_EDITS_EDIT_LAYERS_H

#include "lib/engine/edits/patch.h"

/* For one zone or relation. Past it, changes for the same run are merged. */
#define WAITING_EDITS_MAX 32

enum edit_span {
    SPAN_LASTING,
    SPAN_THIS_RUN,
    SPAN_LATE,      /* made after the game fell silent: this run's, and perhaps the next one's */
    SPAN_NAMED_RUN, /* for a run that has not begun */
};

/* A moment by the engine's `now`, and by the date, which alone outlasts the process. */
struct edit_moment {
    double now; /* NaN if it is not known */
    double date;
};

struct edit_timing {
    enum edit_span span;
    struct text run;          /* for SPAN_NAMED_RUN */
    struct edit_moment until; /* for SPAN_LATE: a run that begins before then keeps the edit */
};

struct waiting_edit {
    struct edit_timing timing; /* SPAN_LATE or SPAN_NAMED_RUN; it owns the run's text */
    struct patch *change;
};

/* Empty when zeroed. */
struct layers {
    struct patch *lasting;
    struct patch *effective;      /* `lasting` with this run's transient edits */
    struct waiting_edit *waiting; /* oldest first */
    size_t waiting_count;
};

void layers_free(struct layers *layers);
struct layers layers_copy(const struct layers *layers);

bool layers_are_empty(const struct layers *layers);
bool layers_equal(const struct layers *a, const struct layers *b);
bool layers_have_late(const struct layers *layers);

/* What the patches take in memory. */
size_t layers_bytes(const struct layers *layers);

/* Takes over the reference, and lets the two layers share one patch where they are equal. */
void layers_set_effective(struct layers *layers, struct patch *effective);

/* Makes one edit. */
void layers_apply(struct layers *layers, const struct patch *change, struct edit_timing timing);

/* The same, given what the change makes of `effective`, which is slow to work out for a large
 * shape.
 */
void layers_apply_known(struct layers *layers, const struct patch *change,
                        struct edit_timing timing, const struct patch *result);

/* Adds to `waiting` alone. */
void layers_add_waiting(struct layers *layers, const struct patch *change,
                        struct edit_timing timing);

/* Drops the waiting edits of one span. */
void layers_drop_waiting(struct layers *layers, enum edit_span span);

/* Puts in force the edits that wait for `run`, and drops the late ones. A new mission starts from
 * the lasting edits, and first takes the late ones that it began in time for. */
void layers_begin_run(struct layers *layers, struct text run, bool is_new_mission,
                      struct edit_moment start);

/* A reference to the lasting edits with those that name `run`. */
struct patch *layers_patch_for_run(const struct layers *layers, struct text run);

#endif
