/* What becomes of edits at a batch, a new run and a reset. */
#include "lib/engine/edits/edit_call.h"
#include "lib/engine/edits/edit_commit.h"
#include "lib/engine/edits/edit_step_hooks.h"
#include "lib/engine/world.h"

static void emit_reset(struct world *world, bool transient, const char *by)
{
    struct arena arena = {0};
    edit_emit(world, "reset", value_new_map(&arena), transient, by);
    arena_free(&arena);
}

void edit_drop_late(struct world *world)
{
    LIST_EACH(link, &world->in_force.late) {
        struct override *override = CONTAINER_OF(link, struct override, in_late);
        struct layers layers = layers_copy(&override->layers);
        layers_drop_waiting(&layers, SPAN_LATE);
        edit_commit_layers(world, override, layers);
    }
}

static bool has_only_lasting(const struct override *override)
{
    return override->layers.effective == override->layers.lasting &&
           override->layers.waiting_count == 0;
}

void edit_note_batch(struct world *world, struct text run, bool is_new_mission, double now)
{
    world->in_force.was_reset_after_restart = false;
    if (run.size == 0 || text_equal(run, buffer_text(&world->run))) {
        edit_drop_late(world);
        return;
    }
    world->in_force.resets += is_new_mission;
    bool is_changed = false;
    world_zones_begin_changes(&world->in_force, world->in_force.overrides[OVERRIDE_ZONE].count);
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++) {
        LIST_EACH(link, &world->in_force.all[kind]) {
            if (has_only_lasting(override_at(link)))
                continue;
            struct layers layers = layers_copy(&override_at(link)->layers);
            layers_begin_run(&layers, run, is_new_mission,
                             (struct edit_moment){now, world->engine->date});
            layers_drop_waiting(&layers, SPAN_NAMED_RUN);
            is_changed |= edit_commit_layers(world, override_at(link), layers);
        }
    }
    world_zones_end_changes(&world->in_force);
    if (is_changed)
        emit_reset(world, true, NULL);
}

/* Returns whether that makes a difference, now or later. */
static bool reset_override(struct world *world, struct override *override, bool all_edits)
{
    if (all_edits) {
        edit_commit_layers(world, override, (struct layers){0});
        return true;
    }
    if (has_only_lasting(override))
        return false;
    struct layers layers = layers_copy(&override->layers);
    layers_drop_waiting(&layers, SPAN_LATE);
    layers_set_effective(&layers, patch_share(layers.lasting));
    return edit_commit_layers(world, override, layers);
}

enum engine_status edits_reset(struct engine *engine, const char *name, bool all_edits,
                               const struct edit_options *options)
{
    struct edit_call call;
    enum engine_status status = edit_call_begin(
        &call, engine, name, &(struct edit_options){.now = options->now, .by = options->by});
    if (status != ENGINE_OK)
        return edit_call_end(&call, status);
    struct world *world = call.world;
    world_begin_step(world, options->now);
    world->in_force.was_reset_after_restart |= world->is_restored;
    world->in_force.resets++;
    world_empty(world, REASON_RESET);
    bool is_changed = false;
    world_zones_begin_changes(&world->in_force, world->in_force.overrides[OVERRIDE_ZONE].count);
    for (enum override_kind kind = 0; kind < OVERRIDE_KIND_COUNT; kind++)
        LIST_EACH(link, &world->in_force.all[kind])
            is_changed |= reset_override(world, override_at(link), all_edits);
    world_zones_end_changes(&world->in_force);
    if (is_changed)
        emit_reset(world, !all_edits, call.options.by);
    world_end_step(world);
    return edit_call_end(&call, ENGINE_OK);
}
