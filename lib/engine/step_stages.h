/* The order of the rules within a step. */
#ifndef LIB_ENGINE_STEP_STAGES_H
#define LIB_ENGINE_STEP_STAGES_H

#include "lib/engine/step.h"

/* For a batch whose run and clock have been followed, and for time passing, which is an empty one.
 */
extern step_stage_fn *const stages_of_batch[];

/* For an edit that has been made. */
extern step_stage_fn *const stages_of_edit[];

#endif
