/* Run-time edits over a plan, for the reference. */
#ifndef TESTS_ENGINE_OVERLAY_H
#define TESTS_ENGINE_OVERLAY_H

#include "tests/engine/scene.h"

/* Empty when zeroed. */
struct overlay {
    struct overlay_zone {
        bool hides_file;
        unsigned given;
        struct plan_zone values;
    } zones[PLAN_ZONES];
    enum relation lists[PLAN_FACTIONS + 1][PLAN_FACTIONS];
};

/* The plan in force. */
struct plan overlay_apply(const struct overlay *overlay, const struct plan *file);

/* Adds an edit that is valid. `seen` is the overlay that was in force for whoever made it. */
void overlay_edit(struct overlay *overlay, const struct overlay *seen, const struct plan *file,
                  const struct act *act);

#endif
