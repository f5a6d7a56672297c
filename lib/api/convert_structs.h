/* Between the public structs, which can never change, and the engine's, which may. */
#ifndef LIB_API_CONVERT_STRUCTS_H
#define LIB_API_CONVERT_STRUCTS_H

#include <picket/engine.h>

#include "lib/engine/event.h"
#include "lib/engine/position_batch.h"

/* Fills in the batch's rows, `gone` and `teleported`, which borrow from `rows` and `arena`.
 * `headings` may be NULL. Sets `origins[i]` to the place in `rows` of the batch's row i. */
void translate_rows(const struct picket_row *rows, const double *headings, size_t count,
                    struct arena *arena, struct batch *batch, uint32_t *origins);

/* NULL if it has none. Borrows from the zone and `arena`. */
const struct picket_meta *translate_meta(const struct zone *zone, struct arena *arena);

/* For an event that has a zone. The result borrows from the zone and `arena`. */
struct picket_event translate_event(const struct event *event, struct arena *arena);

#endif
