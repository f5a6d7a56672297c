/* Takes entities through zone lookup, the early reject and the kernel, and applies what comes of
 * it. They go through in groups, so that a crowd at one zone can fill the kernel's lanes. */
#ifndef LIB_ENGINE_SURVEY_H
#define LIB_ENGINE_SURVEY_H

#include "lib/engine/model.h"

/* The most pairs of an entity and a zone that one step examines. */
#define SURVEY_STEP_TESTS_MAX 8000000

/* An entity to look at. Without a row, the zones have changed around it. */
struct move {
    struct entity *entity;
    const struct row *row;
    bool is_same;         /* the row has its faction, kind and label */
    enum row_fault fault; /* set where a limit keeps the row from being applied */
};

struct moves {
    ARRAY(struct move) list;
};

/* Working memory, which an engine keeps between steps. */
struct survey *survey_new(void);
void survey_free(struct survey *survey);

/* An empty list of moves for the caller to fill. */
struct moves *survey_begin(struct survey *survey);

/* Applies the moves from the last to the first. An entity whose row is refused stays as it was.
 * One without a row cannot be refused: past a limit it enters no zone until its next row. */
void survey_run(struct world *world, struct survey *survey);

#endif
