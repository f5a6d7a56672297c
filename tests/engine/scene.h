/* A seeded random game: its zone file, and the things that happen in it, one act at a time. */
#ifndef TESTS_ENGINE_SCENE_H
#define TESTS_ENGINE_SCENE_H

#include "tests/engine/plan.h"
#include "tests/engine/rig.h"

/* Entity n has the id n + 1, as a number or as text; every fifth has "p" before it. */
enum { SCENE_ENTITIES = 96 };

enum act_type { ACT_BATCH, ACT_WAIT, ACT_SET, ACT_DELETE, ACT_RELATION, ACT_RESET, ACT_RELOAD };

/* What it points to lasts until the scene's next act. */
struct act {
    enum act_type type;
    double seconds; /* that pass before it */
    struct batch batch;
    bool transient, all_edits;
    size_t zone;
    struct plan_zone values;
    unsigned given, taken; /* masks of parts */
    size_t owner, faction;
    enum relation relation;
    const struct plan *plan;
};

struct scene {
    uint64_t random;
    bool is_lattice; /* every number is whole, so that entities land exactly on boundaries */
    bool has_time;
    struct point origin;
    double time;
    unsigned run;
    struct plan plan;
    size_t entity_count;
    struct actor {
        struct point at;
        double height;
        bool has_height;
        const char *faction, *kind, *label;
        char id[8];
    } actors[SCENE_ENTITIES];
    struct row rows[3 * SCENE_ENTITIES];
    struct text gone[SCENE_ENTITIES], teleported[SCENE_ENTITIES];
    char run_name[16];
    struct buffer text;
    struct arena figures;
};

/* Release with scene_free(). */
struct scene *scene_new(uint64_t seed);
void scene_free(struct scene *scene);

/* Changes a few things in the plan. */
void scene_revise(struct scene *scene);

/* The plan as a zone file, until the scene is next used. */
const char *scene_file(struct scene *scene);

struct act scene_next(struct scene *scene);

/* Has the rig's engine do the act. `result` is filled in for a batch that is accepted. */
enum outcome scene_perform(struct scene *scene, const struct act *act, struct rig *rig,
                           const char *world, struct batch_result *result);

#endif
