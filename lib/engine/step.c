#include "lib/engine/step.h"

#include "lib/engine/entity_limits.h"
#include "lib/engine/state/changes.h"

struct step *step_begin(struct world *world, step_stage_fn *const *stages, double now)
{
    struct engine *engine = world->engine;
    struct step *step = engine->spare_step ? engine->spare_step : memory_new(1, sizeof *step);
    engine->spare_step = NULL;
    step->world = world;
    step->stage = stages;
    step->then = NULL;
    step->now = now;
    step->batch = (struct batch){0};
    step->result = NULL;
    step->has_paused = step->drops_overdue = step->is_live = step->has_refused_move = false;
    step->cursor = step->events = 0;
    step->gone.count = step->bad_row_entities.count = step->moves.count = step->rowless.count = 0;
    step->verdicts.count = step->tests.count = step->warnings.count = step->unmeasured.count = 0;
    list_init(&step->in_paused);
    world->step = step;
    world->step_count++;
    return step;
}

void step_free(struct step *step)
{
    if (!step)
        return;
    followers_free(&step->followers);
    void *arrays[] = {
        step->gone.items,     step->bad_row_entities.items, step->moves.items,
        step->rowless.items,  step->verdicts.items,         step->tests.items,
        step->warnings.items, step->unmeasured.items,       step->captured.list.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(step);
}

void step_abandon(struct step *step)
{
    struct engine *engine = step->world->engine;
    step_unreserve(step);
    followers_clear(&step->followers);
    list_remove(&step->in_paused);
    step->world->step = NULL;
    step_free(engine->spare_step);
    engine->spare_step = step;
}

static void advance(struct step *step)
{
    step->cursor = 0;
    if (!*++step->stage && step->then) {
        step->stage = step->then;
        step->then = NULL;
    }
}

void step_run(struct step *step)
{
    step->world->revision = ++step->world->engine->revision;
    for (; *step->stage; advance(step)) {
        if ((*step->stage)(step))
            continue;
        /* An edit or a reset has told of itself by now, and that is stored with its events. */
        changes_write_step(step->world);
        step->has_paused = true;
        list_move(&step->world->engine->paused, &step->in_paused);
        return;
    }
    step_abandon(step);
}

void step_finish(struct step *step)
{
    struct engine *engine = step->world->engine;
    engine->is_finishing = true;
    step_run(step);
    engine->is_finishing = false;
}

void step_suspend(struct step *step)
{
    step->world->step = NULL;
    step->world->engine->nesting++;
}

void step_resume(struct step *step)
{
    step->world->engine->nesting--;
    step->world->step = step;
}

void step_reserve(struct step *step, ptrdiff_t entities, ptrdiff_t presences)
{
    step->more_entities += entities;
    step->more_presences += presences;
    population_count(step->world, entities, presences);
}

void step_unreserve(struct step *step)
{
    step_reserve(step, -step->more_entities, -step->more_presences);
}

/* After a yes the work stays counted, so that other steps of the same call ask at once. */
bool step_ask_to_pause(struct engine *engine)
{
    if (step_can_pause(engine) && engine->should_pause(engine->pause_context))
        return true;
    engine->work = 0;
    return false;
}
