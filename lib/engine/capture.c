#include "lib/engine/capture.h"

#include <math.h>

#include "lib/engine/emit.h"
#include "lib/engine/faction_counts.h"

/* NULL unless all the attackers are of one faction. */
static const struct interned *sole_attacker(const struct zone_state *state)
{
    const struct interned *faction = NULL;
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        LIST_EACH(link, &state->present[role]) {
            const struct presence *presence = presence_in_zone(link);
            if (presence->side != SIDE_ATTACKER)
                continue;
            if (faction && faction != presence->entity->faction)
                return NULL;
            faction = presence->entity->faction;
        }
    }
    return faction;
}

static void announce(struct world *world, const struct zone_state *state, enum control control)
{
    struct faction_counts counts = faction_counts_of(state, true);
    world_emit(world, &(struct event){.type = EVENT_CONTROL,
                                      .zone = state->zone,
                                      .faction = intern_text(state->capturer),
                                      .control = control,
                                      .counts = counts.list.items,
                                      .counts_size = counts.list.count});
    free(counts.list.items);
}

static void set_control(struct world *world, struct zone_state *state, enum control control,
                        struct text capturer)
{
    state->control = control;
    intern_assign(&world->details, &state->capturer, capturer);
    state->capture_since = world->time;
    state->is_unsaved = true;
}

static void update_control(struct world *world, struct zone_state *state)
{
    size_t attackers = state->is_armed ? state->sides[SIDE_ATTACKER] : 0;
    bool is_enough =
        attackers && attackers >= (size_t)state->zone->capture->min && !state->sides[SIDE_DEFENDER];
    struct text capturer = intern_text(is_enough ? sole_attacker(state) : NULL);
    enum control control = capturer.data ? CONTROL_CAPTURING
                           : attackers   ? CONTROL_CONTESTED
                                         : CONTROL_HELD;
    if (control == state->control && text_equal(capturer, intern_text(state->capturer)))
        return;
    set_control(world, state, control, capturer);
    announce(world, state, control);
}

void capture_decide(struct world *world, struct zone_state *state, struct captured_zones *captured)
{
    if (state->sides_changed && !state->awaits_owner)
        update_control(world, state);
    state->sides_changed = false;
    const struct capture *capture = state->zone->capture;
    if (!captured || state->control != CONTROL_CAPTURING ||
        world->time - state->capture_since < capture->seconds)
        return;
    announce(world, state, CONTROL_CAPTURED);
    *ARRAY_ADD(&captured->list) =
        (struct captured_zone){memory_copy_string(state->zone->id),
                               memory_copy(state->capturer->data, state->capturer->size),
                               state->zone->order, capture->lasting};
    set_control(world, state, CONTROL_HELD, (struct text){0});
    state->awaits_owner = true;
}

double capture_next_due(const struct zone_state *state)
{
    return state->control == CONTROL_CAPTURING
               ? state->capture_since + state->zone->capture->seconds
               : INFINITY;
}
