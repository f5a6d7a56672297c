/* Stages that measure, in slices, the distances that a step's exits and alarms will need. They
 * change no result, and do nothing in a step that cannot pause. */
#ifndef LIB_ENGINE_PREMEASURE_DISTANCES_H
#define LIB_ENGINE_PREMEASURE_DISTANCES_H

#include "lib/engine/step.h"

/* For the entities that will be dropped, and the zones whose timers or schedules are due. */
bool premeasure_due(struct step *step);

/* For everyone. */
bool premeasure_all(struct step *step);

/* Whether measuring everyone could hold up other worlds. */
bool premeasure_is_long(const struct world *world);

#endif
