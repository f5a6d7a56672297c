/* The stages that take entities through zone lookup, the early reject and the kernel. Entities go
 * through in rounds, so that many at one zone can fill the kernel's lanes. */
#ifndef LIB_ENGINE_MEASURE_ENTITIES_H
#define LIB_ENGINE_MEASURE_ENTITIES_H

#include "lib/engine/step.h"

/* Working memory, which an engine keeps between steps. It holds nothing across a pause. */
struct evaluator *evaluator_new(void);
void evaluator_free(struct evaluator *evaluator);

/* The step's moves, in the order of their rows. */
bool evaluate_rows(struct step *step);

/* Its rowless entities: against the zones whose anchors moved, or against all after an edit. */
bool evaluate_swept(struct step *step);
bool evaluate_edited(struct step *step);

#endif
