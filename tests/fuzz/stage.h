/* An engine that takes decoded requests, and holds it to what no input may change: every event can
 * be read back, the stored state can be restored, and in the end everyone has left and every alarm
 * has cleared. */
#ifndef TESTS_FUZZ_STAGE_H
#define TESTS_FUZZ_STAGE_H

#include "lib/base/value.h"

struct stage;

struct stage *stage_new(void);

/* Does the protocol's steps and edits, a second apart. `restart` is one more op: a crash. */
void stage_request(struct stage *stage, const struct value *request);

/* Lets every world fall silent, checks the outcome and frees the stage. */
void stage_finish(struct stage *stage);

#endif
