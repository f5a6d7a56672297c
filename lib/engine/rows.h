/* A batch's rows: matching each to its entity, checking it, and skipping those that cannot matter.
 */
#ifndef LIB_ENGINE_ROWS_H
#define LIB_ENGINE_ROWS_H

#include "lib/engine/model.h"

/* Applies the rows and then `full`, and fills in `result`. */
void rows_apply(struct world *world, const struct batch *batch, struct batch_result *result);

#endif
