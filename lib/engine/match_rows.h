/* A batch's rows: matching each to its entity, checking it, and skipping those that cannot matter.
 */
#ifndef LIB_ENGINE_MATCH_ROWS_H
#define LIB_ENGINE_MATCH_ROWS_H

#include "lib/engine/step.h"

/* A stage. Marks the entities that the batch lists, and leaves in `moves` the rows to look at. */
bool rows_match(struct step *step);

/* Whether the step will drop the entity, once its rows are matched. */
bool rows_will_drop(const struct step *step, const struct entity *entity);

/* Once the rows are applied: reports those that a limit refused, and applies `full`. */
void rows_conclude(struct step *step);

#endif
