/* From an entity's distances to what must happen to it, within the limits; and making it happen. */
#ifndef LIB_ENGINE_ENTITY_VERDICT_H
#define LIB_ENGINE_ENTITY_VERDICT_H

#include "lib/engine/step.h"

/* An entity whose zones have been found. */
struct pending_move {
    struct entity *entity;
    struct move *move; /* NULL if it has no row */
    struct path path;
    enum reason reason;
    double clearance;    /* from the fixed zones that were not found; NaN if none can matter */
    size_t first, count; /* its tests */
};

static inline bool pending_seeks_fixed(const struct pending_move *pending)
{
    return !__builtin_isnan(pending->clearance);
}

/* For an anchor's row, before any row is measured. A new anchor takes its room for an entity now,
 * or is refused. Returns whether the row stands. */
bool verdict_admit_anchor(struct step *step, struct move *move);

/* Refuses the row unmeasured, and returns true, if its entity is one too many. */
bool verdict_refuse_early(struct step *step, struct move *move);

/* Measures the tests one by one, and refuses the row, returning true, as soon as it is sure to pass
 * a limit. The entity is no anchor, earlier rows have their verdicts, and `tests` are not merged:
 * those of its presences come last. */
bool verdict_refuse_partly_measured(struct step *step, const struct pending_move *pending,
                                    const struct zone_test *tests);

/* A shortcut for a row that has left its entity's clearance from the nearest zone alone. Returns
 * true, with a verdict for verdict_take_row(), if that shows that no fixed zone gives an event. */
bool verdict_by_nearest_zone(const struct step *step, const struct move *move,
                             struct verdict *verdict);

/* Gives the entity its new position and clearance. */
void verdict_take_row(struct world *world, const struct verdict *verdict);

/* Judges the tests, whose distances to fixed zones are estimated. A move that nobody need hear of
 * is applied at once, and any other is kept as one of the step's verdicts.
 *
 * An entity whose row a limit refuses stays as it was. An admitted anchor, or an entity without a
 * row, is never refused: past a limit it enters no zone until its next row. */
void verdict_reach(struct step *step, const struct pending_move *pending, struct zone_test *tests);

/* Applies the step's verdicts, with their presence events. */
void verdict_apply_all(struct step *step);

#endif
