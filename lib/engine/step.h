/* One step of one world: its working memory, and the running of its stages.
 *
 * A step measures first and applies last. Measuring gives no event and changes no level, so the
 * step may pause there and let other worlds go on. Applying is never interrupted, so a step is told
 * and stored whole. */
#ifndef LIB_ENGINE_STEP_H
#define LIB_ENGINE_STEP_H

#include "lib/engine/capture.h"
#include "lib/engine/follower_index.h"
#include "lib/engine/presence.h"
#include "lib/engine/relation_cache.h"

/* A row that has been matched to its entity, and must be looked at. */
struct move {
    struct entity *entity;
    const struct row *row;
    bool is_same;         /* the row has its faction, kind and label */
    enum row_fault fault; /* set where a limit keeps the row from being applied */
};

/* What has been measured for one entity, and is still to be applied. */
struct verdict {
    struct entity *entity;
    const struct row *row;      /* may be NULL */
    struct clearance clearance; /* `to_others` is NaN to keep the one that it has */
    struct cause cause;
    bool must_save, is_in_follower;
    size_t first, count; /* among the step's tests */
};

/* An entity that is headed for a zone. */
struct warning {
    const struct move *move;
    const struct zone *zone;
    double distance, bearing, eta;
};

/* A walk backward through a batch; see match_rows.c. */
struct row_walk {
    size_t left;
    struct link *expected; /* the entity that came before the last one, last time */
    struct link *taken;    /* the first of those already at the new end of the world's list */
    const void **lately[ROWS_PREFETCHED]; /* the `ahead` of those taken last */
};

struct step;

/* Returns false to pause, and is then called again. */
typedef bool step_stage_fn(struct step *step);

struct step {
    struct world *world;
    struct link in_paused;
    step_stage_fn *const *stage; /* the present one, in a list that ends with NULL */
    step_stage_fn *const *then;  /* a second list, or NULL */
    size_t cursor;               /* how far that stage has come; 0 at its start */
    double now;
    struct batch batch;          /* empty if the step has none */
    struct batch_result *result; /* may be NULL if it has no rows */
    bool has_paused;
    bool drops_overdue;
    bool has_refused_move;
    bool is_live; /* its world has zones that follow or warn, so match_rows.c skips no row */

    struct row_walk walk;
    ARRAY(struct entity *) gone, bad_row_entities;
    ARRAY(struct move) moves;       /* the last row's first */
    ARRAY(struct entity *) rowless; /* entities around which the zones have changed or moved */
    struct followers followers;
    ARRAY(struct verdict) verdicts;
    ARRAY(struct zone_test) tests;
    ARRAY(struct warning) warnings;
    struct relation_cache relations; /* for those; valid only in a batch of a world that warns */
    ARRAY(struct presence *) unmeasured;
    struct captured_zones captured;
    /* What the verdicts will add. It counts against the limits already. */
    ptrdiff_t more_entities, more_presences;
    size_t events;
};

/* Begins a step in a world that has none. `stages` is static. Fill it in, then call step_run(). */
struct step *step_begin(struct world *world, step_stage_fn *const *stages, double now);

/* Runs it until it ends or pauses. It is invalid once it has ended. */
void step_run(struct step *step);

/* Runs it to its end. */
void step_finish(struct step *step);

/* Between these two, a stage may have the world take other steps, which do not pause. */
void step_suspend(struct step *step);
void step_resume(struct step *step);

/* Ends the step where it stands, for a world that is being freed. */
void step_abandon(struct step *step);

/* Accepts NULL. */
void step_free(struct step *step);

/* Counts what the verdicts will add against the limits, or with step_unreserve() no longer. */
void step_reserve(struct step *step, ptrdiff_t entities, ptrdiff_t presences);
void step_unreserve(struct step *step);

bool step_ask_to_pause(struct engine *engine);

/* Counts work, in units of about 50 ns, and says whether the stage should pause. */
static inline bool step_should_pause(struct step *step, size_t work)
{
    enum { WORK_BETWEEN_QUESTIONS = 2048 };
    struct engine *engine = step->world->engine;
    engine->work += work;
    return engine->work >= WORK_BETWEEN_QUESTIONS && step_ask_to_pause(engine);
}

static inline bool step_can_pause(const struct engine *engine)
{
    return engine->should_pause && !engine->nesting && !engine->is_finishing;
}

static inline bool step_has_row(const struct step *step, const struct entity *entity)
{
    return entity->step == step->world->step_count;
}

#endif
