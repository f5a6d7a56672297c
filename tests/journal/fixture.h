/* A journal in a temporary folder, which is given made-up events. */
#ifndef TESTS_JOURNAL_FIXTURE_H
#define TESTS_JOURNAL_FIXTURE_H

#include "daemon/journal/read_job.h"

struct fixture {
    uv_loop_t loop;
    char *folder;
    struct engine *engine;
    struct journal journal;
};

/* Events are kept for ever, whatever their times. */
void fixture_open(struct fixture *fixture);
void fixture_close(struct fixture *fixture);

/* So that its events are read from the disk. `script` is run on the file meanwhile. */
void fixture_reopen(struct fixture *fixture, const char *script);

/* An `enter`, whose label is the entity's id after "Mr ". */
void fixture_add(struct fixture *fixture, const char *world, const char *entity, uint64_t at_ms);

/* Runs the loop until something happens. */
void fixture_turn(struct fixture *fixture);

/* Runs the loop until all that has been added is stored, and all that is due is pruned. */
void fixture_commit(struct fixture *fixture);

/* The page after `cursor`. Free its events. */
struct event_page fixture_read(struct fixture *fixture, struct query query, uint64_t cursor);

/* Whether any file in the folder has these bytes. */
bool fixture_has_bytes(const struct fixture *fixture, const char *text);

#endif
