/* Between the public structs, which can never change, and the engine's, which may. */
#ifndef LIB_API_TRANSLATE_H
#define LIB_API_TRANSLATE_H

#include <picket/engine.h>

#include "lib/engine/batch.h"
#include "lib/engine/event.h"

/* Fills in the batch's rows, `gone` and `teleported`, which borrow from `rows` and `arena`. Sets
 * `origins[i]` to the place in `rows` of the batch's row i. */
void translate_rows(const struct picket_row *rows, size_t count, struct arena *arena,
                    struct batch *batch, uint32_t *origins);

/* For an event that has a zone. The result borrows from the zone and `arena`. */
struct picket_event translate_event(const struct event *event, struct arena *arena);

#endif
