/* The rules of docs/rules.md for one world, done the slow and obvious way: every entity against
 * every zone in every step. It gives no `config` events, numbers nothing, and leaves the entity
 * out of an alarm where two intruders tie. */
#ifndef TESTS_ENGINE_REFERENCE_H
#define TESTS_ENGINE_REFERENCE_H

#include "tests/engine/overlay.h"

struct reference {
    struct log log;
    size_t accepted; /* rows of the last batch */

    struct plan file, plan;
    struct overlay current, lasting, fresh; /* the last is what a new run would start with */
    bool is_online, has_clock, has_time;
    double now, time, origin, last_batch;
    char run[16], previous_run[16];
    struct walker {
        bool exists;
        struct row row;
        char id[8];
        double reported;
        struct stay {
            enum level level, crossed;
            enum relation relation;
            bool is_hostile;
            double since;
        } stays[PLAN_ZONES];
    } walkers[SCENE_ENTITIES];
    struct siren {
        bool is_open, is_breached, is_quiet;
        double quiet_since;
    } sirens[PLAN_ZONES];
};

/* Release with reference_free(). */
struct reference *reference_new(const struct plan *file, double now);
void reference_free(struct reference *reference);

enum outcome reference_perform(struct reference *reference, const struct act *act);

#endif
