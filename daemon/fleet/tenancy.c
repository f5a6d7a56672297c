#include "daemon/fleet/tenancy.h"

#include "daemon/fleet/amend.h"
#include "daemon/fleet/claim.h"
#include "daemon/os/clock.h"
#include "proto/positions.h"

/* Worlds for which no request waits are looked at less often. */
enum { TICKS_A_SWEEP = 5, TICKS_A_ROLL_CALL = 25 };

/* How much of the longest pause between batches is remembered at each one. */
static const double pace_memory = 0.8;

static struct text tenancy_key(const void *tenancy)
{
    return text_of(((const struct tenancy *)tenancy)->name);
}

static void activate(struct tenancy *tenancy)
{
    if (list_is_empty(&tenancy->in_active))
        list_insert(&tenancy->fleet->active_tenancies, &tenancy->in_active);
}

struct tenancy *tenancy_for(struct fleet *fleet, const char *name)
{
    struct tenancy *tenancy = map_find(&fleet->tenancies, text_of(name));
    if (!tenancy) {
        tenancy = memory_new(1, sizeof *tenancy);
        tenancy->fleet = fleet;
        tenancy->name = memory_copy_string(name);
        list_init(&tenancy->in_active);
        list_init(&tenancy->unsettled.link);
        list_init(&tenancy->batches);
        list_init(&tenancy->edits);
        list_insert(&fleet->all_tenancies, &tenancy->in_fleet);
        map_add(&fleet->tenancies, tenancy);
    }
    activate(tenancy);
    return tenancy;
}

static void tenancy_free(struct tenancy *tenancy)
{
    map_remove(&tenancy->fleet->tenancies, tenancy);
    list_remove(&tenancy->in_fleet);
    list_remove(&tenancy->in_active);
    list_remove(&tenancy->unsettled.link);
    buffer_free(&tenancy->deed_bytes);
    buffer_free(&tenancy->inquiry.answer);
    free(tenancy->name);
    free(tenancy);
}

void tenancy_init_all(struct fleet *fleet)
{
    fleet->tenancies.key_of = tenancy_key;
    list_init(&fleet->all_tenancies);
    list_init(&fleet->active_tenancies);
    list_init(&fleet->unsettled_tenancies);
    LIST_EACH(link, &fleet->server->engine->all_worlds) {
        const struct world *world = OWNER_OF(link, struct world, in_engine);
        claim_note_epoch(tenancy_for(fleet, world->name), world->epoch, 0);
    }
}

void tenancy_free_all(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_tenancies)
        tenancy_free(OWNER_OF(link, struct tenancy, in_fleet));
    map_free(&fleet->tenancies);
}

const struct world *tenancy_world(const struct tenancy *tenancy)
{
    return map_find(&tenancy->fleet->server->engine->worlds, text_of(tenancy->name));
}

struct pulse tenancy_pulse(const struct tenancy *tenancy)
{
    const struct world *world = tenancy_world(tenancy);
    if (!world)
        return (struct pulse){0};
    return (struct pulse){
        .is_online = world->is_online,
        .has_time = world->clock == WORLD_CLOCK_GAME,
        .time = world->time,
        .run = buffer_text(&world->run),
        .previous_run = buffer_text(&world->previous_run),
        .silence = tenancy->heard_at ? clock_seconds() - tenancy->heard_at : INFINITY,
        .pace = tenancy->pace,
    };
}

void tenancy_learn(struct tenancy *tenancy, uint64_t revision, struct text deed)
{
    if (revision && revision <= tenancy->revision)
        return;
    tenancy->revision = revision;
    buffer_free(&tenancy->deed_bytes);
    buffer_append_text(&tenancy->deed_bytes, deed);
    tenancy->deed = deed_unpack(buffer_text(&tenancy->deed_bytes));
    tenancy->is_compared = false;
    /* What was asked under the deed before may have been asked of another node. */
    tenancy->inquiry.asked_at = tenancy->inquiry.answered_at = 0;
    activate(tenancy);
}

void tenancy_forget_deeds(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_tenancies)
        tenancy_learn(OWNER_OF(link, struct tenancy, in_fleet), 0, (struct text){0});
}

struct hold *hold_first(const struct link *holds)
{
    return list_is_empty(holds) ? NULL : OWNER_OF(holds->next, struct hold, link);
}

bool hold_release(struct hold *hold)
{
    struct call *call = hold->call;
    list_remove(&hold->link);
    buffer_free(&hold->run);
    free(hold);
    return call_release(call);
}

static void take_step(struct tenancy *tenancy)
{
    const struct fleet *fleet = tenancy->fleet;
    bool takes_steps = server_takes_steps(fleet->server);
    claim_note_deed(tenancy);
    /* A deed that the clerk has in hand may be known already, but not yet as this node's own. */
    if (takes_steps && !tenancy->is_with_clerk) {
        claim_follow_deed(tenancy);
        amend_follow_deed(tenancy);
    }
    claim_end_waits(tenancy);
    amend_end_waits(tenancy);
    if (tenancy->is_with_clerk || fleet->reach != REACH_UP || fleet->is_closed)
        return;
    if (!amend_undo(tenancy) && takes_steps && !claim_pursue(tenancy) && !amend_pursue(tenancy))
        claim_keep_up(tenancy);
}

void tenancy_advance(struct tenancy *tenancy)
{
    tenancy->is_stirred = true;
    if (tenancy->is_advancing)
        return;
    tenancy->is_advancing = true;
    while (tenancy->is_stirred) {
        tenancy->is_stirred = false;
        take_step(tenancy);
    }
    tenancy->is_advancing = false;
}

static bool has_holds(const struct tenancy *tenancy)
{
    return !list_is_empty(&tenancy->batches) || !list_is_empty(&tenancy->edits);
}

static bool is_idle(const struct tenancy *tenancy)
{
    bool is_owed = tenancy->deed.pulse.is_online && fleet_is_me(tenancy->fleet, tenancy->deed.node);
    return !tenancy_world(tenancy) && !is_owed && !tenancy->is_with_clerk &&
           !tenancy->unsettled.epoch && !tenancy->amendment.is_in_doubt && !has_holds(tenancy);
}

static void activate_orphans(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_tenancies)
        if (claim_is_orphaned(OWNER_OF(link, struct tenancy, in_fleet)))
            activate(OWNER_OF(link, struct tenancy, in_fleet));
}

void tenancy_tick_all(struct fleet *fleet)
{
    bool is_sweep = ++fleet->ticks % TICKS_A_SWEEP == 0;
    if (fleet->ticks % TICKS_A_ROLL_CALL == 0)
        activate_orphans(fleet);
    LIST_EACH(link, &fleet->active_tenancies) {
        struct tenancy *tenancy = OWNER_OF(link, struct tenancy, in_active);
        if (!is_sweep && !has_holds(tenancy))
            continue;
        tenancy_advance(tenancy);
        if (is_idle(tenancy) && tenancy->deed_bytes.size)
            list_remove(link);
        else if (is_idle(tenancy))
            tenancy_free(tenancy);
    }
}

static struct hold *hold_new(struct call *call, struct link *holds)
{
    struct hold *hold = memory_new(1, sizeof *hold);
    hold->call = call;
    hold->since = clock_seconds();
    list_insert(holds, &hold->link);
    call_hold(call);
    return hold;
}

static bool is_known(const struct call *call)
{
    return catalog_zones_for(call->server->catalog, call->world) != NULL;
}

/* One that is bound to be refused must not claim anything. */
static bool is_acceptable(struct call *call, const struct world *world, struct batch *batch)
{
    const struct engine *engine = call->engine;
    bool may_read = call->access->rights & RIGHT_WATCH;
    return ((world && world->is_online) || engine->online_count < engine->options.limits.worlds) &&
           (may_read || !value_is_given(value_find(call->request, "after"))) &&
           positions_read(call->request, call->arena, batch, &(struct refusal){0});
}

/* Without NATS, the only sign that a game has been to another node and back is that it names that
 * node's journal. That node may have cleared an alarm that is open here, so it must be repeated. */
static bool is_back(struct tenancy *tenancy, const struct call *call)
{
    struct text journal = value_text(value_find(call->request, "journal"));
    bool was_away = tenancy->was_away;
    if (journal.size)
        tenancy->was_away = !text_is(journal, call->server->store.journal_name);
    return tenancy->was_away && !was_away;
}

static bool hold_batch(struct tenancy *tenancy, struct call *call)
{
    const struct world *world = tenancy_world(tenancy);
    bool must_begin = is_back(tenancy, call) && server_takes_steps(call->server);
    if (claim_is_served(world) && !must_begin) {
        double now = clock_seconds();
        double pause = tenancy->heard_at ? now - tenancy->heard_at : 0;
        tenancy->pace = fmax(pause, tenancy->pace * pace_memory);
        tenancy->heard_at = now;
        return false;
    }
    struct batch batch;
    if (!is_known(call) || !is_acceptable(call, world, &batch))
        return false;
    if (must_begin)
        transfer_hand_over(call->engine, tenancy->name, server_now(call->server));
    struct hold *hold = hold_new(call, &tenancy->batches);
    hold->has_time = batch.has_time;
    hold->time = batch.time;
    buffer_append_text(&hold->run, batch.run);
    return true;
}

static bool hold_edit(struct tenancy *tenancy, struct call *call)
{
    if (!is_known(call))
        return false;
    bool all_edits = false;
    bool is_plain_reset = call->op->run == op_reset &&
                          request_flag(call->request, "edits", &all_edits, &(struct refusal){0}) &&
                          !all_edits;
    hold_new(call, &tenancy->edits)->is_plain_reset = is_plain_reset;
    return true;
}

bool tenancy_stops(struct gate *gate, struct call *call)
{
    struct fleet *fleet = OWNER_OF(gate, struct fleet, gate);
    struct tenancy *tenancy = tenancy_for(fleet, call->world);
    if (!(call->op->run == op_positions ? hold_batch : hold_edit)(tenancy, call))
        return false;
    tenancy_advance(tenancy);
    return true;
}
