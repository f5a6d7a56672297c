/* A seeded random game: its zone file, and the things that happen in it, one act at a time. */
#ifndef TESTS_ENGINE_SCENE_H
#define TESTS_ENGINE_SCENE_H

#include "tests/engine/engine_harness.h"
#include "tests/engine/zone_spec.h"

/* Entity n has the id n + 1, as a number or as text; every fifth has "p" before it. */
enum { SCENE_ENTITIES = 96 };

enum act_type { ACT_BATCH, ACT_WAIT, ACT_SET, ACT_DELETE, ACT_RELATION, ACT_RESET, ACT_RELOAD };

/* What it points to lasts until the scene's next act. */
struct act {
    enum act_type type;
    double seconds;     /* that pass before it */
    struct batch batch; /* of an edit, only the `run` that it names */
    bool transient, all_edits;
    size_t zone;
    struct spec_zone values;
    unsigned given, taken; /* masks of parts */
    size_t owner, faction;
    enum relation relation;
    const struct spec *spec;
};

struct scene {
    uint64_t random;
    bool is_lattice; /* every number is whole, so that entities land exactly on boundaries */
    bool is_live;    /* its zones may follow, warn, keep hours, nest and be captured */
    bool is_calm;    /* entities take small steps, and edits and jumps are rare */
    bool has_time, has_date;
    struct point origin;
    double time;
    unsigned run;
    struct spec spec;
    size_t entity_count;
    struct actor {
        struct point at;
        struct point velocity;
        double height;
        float heading;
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

/* How many scenes a test plays: PICKET_TEST_SCENES if that is set. */
uint64_t scene_count(uint64_t usual);

/* Release with scene_free(). */
struct scene *scene_new(uint64_t seed);
void scene_free(struct scene *scene);

/* Changes a few things in the spec. */
void scene_revise(struct scene *scene);

bool scene_same_spec(const struct spec *a, const struct spec *b);

/* The spec as a zone file, until the scene is next used. */
const char *scene_file(struct scene *scene);

struct act scene_next(struct scene *scene);

/* Has the harness's engine do the act. `result` is filled in for a batch that is accepted. */
enum engine_status scene_perform(struct scene *scene, const struct act *act,
                                 struct harness *harness, const char *world,
                                 struct batch_result *result);

#endif
