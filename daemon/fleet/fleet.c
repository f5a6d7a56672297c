#include "daemon/fleet/fleet.h"

#include "daemon/fleet/claim.h"
#include "daemon/fleet/edit_sync.h"
#include "daemon/fleet/own_edits.h"
#include "daemon/fleet/takeover.h"
#include "daemon/util/log.h"
#include "lib/engine/world_transfer.h"

/* Worlds for which no request waits are looked at less often. */
enum { TICKS_A_SWEEP = 5, TICKS_AN_ORPHAN_SCAN = 25 };

/* How much of the longest pause between batches is remembered at each batch. */
static const double interval_decay = 0.8;

struct fleet *fleet_new(const struct fleet_host *host, const struct fleet_network *network,
                        struct fleet_time now)
{
    struct fleet *fleet = memory_new(1, sizeof *fleet);
    *fleet = (struct fleet){.host = *host, .network = *network, .now = now};
    peers_init(&fleet->peers);
    fleet_world_init_all(fleet);
    for (struct world_view view = {0}; query_next_world(host->engine, &view);)
        claim_note_epoch(fleet_world_for(fleet, view.name), view.epoch, 0);
    LIST_EACH(link, &fleet->all_worlds) {
        struct fleet_world *world = CONTAINER_OF(link, struct fleet_world, in_fleet);
        own_edits_start(world);
        /* Its epoch went on after the backup was made. */
        if (host->is_restored)
            epoch_mark_takeover(host->engine, world->name);
    }
    return fleet;
}

void fleet_free(struct fleet *fleet)
{
    peers_free(&fleet->peers);
    fleet_world_free_all(fleet);
    free(fleet);
}

void fleet_close(struct fleet *fleet)
{
    fleet->is_closed = true;
}

static void refresh_record(struct fleet_world *world)
{
    struct world_record record;
    bool has_changed = claim_refresh_record(world, &record);
    if (!edit_sync_store_changes(world, record) && has_changed)
        fleet_world_write(world, &record, NULL);
}

static void advance_once(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    bool takes_steps = fleet_takes_steps(fleet);
    own_edits_notice(world);
    claim_note_record(world);
    /* A record that is being written may be known already, but not yet as this node's own work. */
    if (takes_steps && !world->write.is_pending) {
        claim_follow_record(world);
        edit_sync_follow_record(world);
    }
    claim_end_waits(world);
    edit_sync_end_waits(world);
    if (world->write.is_pending || fleet->link != LINK_UP || fleet->is_closed)
        return;
    if (!edit_sync_undo(world) && takes_steps && !claim_pursue(world) && !edit_sync_pursue(world))
        refresh_record(world);
}

/* Does whatever the world needs next. Releasing a call may lead here again. */
static void advance(struct fleet_world *world)
{
    world->needs_another_pass = true;
    if (world->is_advancing)
        return;
    world->is_advancing = true;
    while (world->needs_another_pass) {
        world->needs_another_pass = false;
        advance_once(world);
    }
    world->is_advancing = false;
}

static bool has_parked_calls(const struct fleet_world *world)
{
    return !list_is_empty(&world->batches) || !list_is_empty(&world->edits);
}

static bool is_idle(const struct fleet_world *world)
{
    struct world_view view;
    fleet_world_view(world, &view);
    bool is_owed = (world->record.is_open && fleet_is_me(world->fleet, world->record.node)) ||
                   (!world->revision && world->record_bytes.size) ||
                   world->record.epoch < world->highest_epoch;
    return !view.is_known && !is_owed && !world->write.is_pending && !world->unsettled.epoch &&
           !world->edit.is_in_doubt && !has_parked_calls(world);
}

static void activate_orphans(struct fleet *fleet)
{
    LIST_EACH(link, &fleet->all_worlds) {
        struct fleet_world *world = CONTAINER_OF(link, struct fleet_world, in_fleet);
        if (claim_is_orphaned(world))
            fleet_world_activate(world);
    }
}

static void restart_worlds_after_gap(struct fleet *fleet)
{
    log_warn("this node's worlds begin afresh, for the stream has missed some of their events");
    fleet->gap_seq = 0;
    LIST_EACH(link, &fleet->all_worlds) {
        struct fleet_world *world = CONTAINER_OF(link, struct fleet_world, in_fleet);
        epoch_hand_over(fleet->host.engine, world->name, fleet_step_now(fleet));
        world->begun_epoch = 0;
        world->epoch_seen_at = fleet->now.seconds;
    }
}

void fleet_tick(struct fleet *fleet, struct fleet_time now)
{
    fleet->now = now;
    bool is_sweep = ++fleet->ticks % TICKS_A_SWEEP == 0;
    if (fleet->ticks % TICKS_AN_ORPHAN_SCAN == 0)
        activate_orphans(fleet);
    if (fleet->gap_seq && fleet->relayed_seq >= fleet->gap_seq && fleet_takes_steps(fleet))
        restart_worlds_after_gap(fleet);
    LIST_EACH(link, &fleet->active_worlds) {
        struct fleet_world *world = CONTAINER_OF(link, struct fleet_world, in_active);
        if (!is_sweep && !has_parked_calls(world))
            continue;
        advance(world);
        if (is_idle(world) && world->record_bytes.size)
            list_remove(link);
        else if (is_idle(world))
            fleet_world_free(world);
    }
}

bool fleet_admits_batch(struct fleet *fleet, struct fleet_time now, const char *name,
                        struct text journal)
{
    fleet->now = now;
    struct fleet_world *world = fleet_world_for(fleet, name);
    /* Without NATS, the only sign that a game has been to another node and back is that it names
     * that node's journal. That node may have cleared an alarm that is open here. */
    bool was_away = world->was_away;
    if (journal.size)
        world->was_away = !text_is(journal, fleet->host.journal);
    world->has_returned = world->was_away && !was_away && fleet_takes_steps(fleet);
    if (world->has_returned || !fleet_world_is_served(world))
        return false;
    double pause = world->heard_at ? now.seconds - world->heard_at : 0;
    world->batch_interval = fmax(pause, world->batch_interval * interval_decay);
    world->heard_at = now.seconds;
    return true;
}

void fleet_park_batch(struct fleet *fleet, struct fleet_time now, const char *name,
                      const struct fleet_request *request)
{
    fleet->now = now;
    struct fleet_world *world = fleet_world_for(fleet, name);
    own_edits_notice(world);
    if (world->has_returned)
        epoch_hand_over(fleet->host.engine, name, fleet_step_now(fleet));
    parked_call_add(&world->batches, request, now.seconds);
    advance(world);
}

void fleet_park_edit(struct fleet *fleet, struct fleet_time now, const char *name,
                     const struct fleet_request *request)
{
    fleet->now = now;
    struct fleet_world *world = fleet_world_for(fleet, name);
    parked_call_add(&world->edits, request, now.seconds);
    advance(world);
}

void fleet_on_link_up(struct fleet *fleet, struct fleet_time now, size_t value_bytes_max)
{
    fleet->now = now;
    fleet->value_bytes_max = value_bytes_max;
    fleet_set_link_up(fleet);
}

void fleet_on_link_down(struct fleet *fleet, struct fleet_time now, const char *error)
{
    fleet->now = now;
    fleet_set_link_down(fleet, error);
}

bool fleet_is_link_up(const struct fleet *fleet)
{
    return fleet->link == LINK_UP;
}

void fleet_on_new_bucket(struct fleet *fleet)
{
    log_warn("the fleet's bucket is a new one; filling it again");
    LIST_EACH(link, &fleet->all_worlds)
        fleet_world_lose_record(CONTAINER_OF(link, struct fleet_world, in_fleet));
}

void fleet_on_record(struct fleet *fleet, struct fleet_time now, const char *name,
                     uint64_t revision, struct text value)
{
    fleet->now = now;
    struct fleet_world *world = fleet_world_for(fleet, name);
    fleet_world_learn(world, revision, value);
    advance(world);
}

static bool has_other_journal(const struct fleet *fleet, const struct value *report)
{
    return !text_is(value_text(value_find(report, "journal")), fleet->host.journal);
}

void fleet_on_report(struct fleet *fleet, struct fleet_time now, const char *node,
                     struct text report)
{
    fleet->now = now;
    bool is_fresh = fleet->link == LINK_UP;
    const struct peer *peer = peers_learn(&fleet->peers, node, report, is_fresh, now);
    if (peer && is_fresh && fleet_is_me(fleet, text_of(node)) &&
        has_other_journal(fleet, &peer->report)) {
        log_error("another daemon also calls itself node %s; each needs a name of its own", node);
        fleet->name_shared_at = now.seconds;
    }
}

void fleet_on_former_report(struct fleet *fleet, struct text report)
{
    const struct peer *me = peers_learn(&fleet->peers, fleet->host.node, report, false, fleet->now);
    fleet->had_other_journal = me && has_other_journal(fleet, &me->report);
}

void fleet_pack_report(const struct fleet *fleet, struct fleet_time now, struct buffer *out)
{
    peers_pack_report(&fleet->host, now.unix_ms, out);
}

void fleet_on_kv_result(struct fleet *fleet, struct fleet_time now, const char *name,
                        const struct kv_result *result)
{
    fleet->now = now;
    struct fleet_world *world = fleet_world_for(fleet, name);
    fleet_world_end_write(world, result);
    advance(world);
}

bool fleet_has_pending_writes(const struct fleet *fleet)
{
    return fleet->pending_writes > 0;
}

void fleet_pack_answer(struct fleet *fleet, struct fleet_time now, const char *name,
                       struct buffer *out)
{
    fleet->now = now;
    const struct fleet_world *world = map_find(&fleet->worlds, text_of(name));
    struct game_status status = world ? fleet_world_status(world) : (struct game_status){0};
    game_status_pack(out, &status);
}

void fleet_on_answer(struct fleet *fleet, struct fleet_time now, const char *name,
                     struct text answer)
{
    fleet->now = now;
    struct fleet_world *world = map_find(&fleet->worlds, text_of(name));
    if (!world)
        return;
    takeover_take_answer(world, answer);
    advance(world);
}

bool fleet_may_relay(const struct fleet *fleet, uint64_t seq)
{
    return claim_is_settled_up_to(fleet, seq);
}

void fleet_on_relayed(struct fleet *fleet, uint64_t seq)
{
    fleet->relayed_seq = seq;
}

void fleet_on_gap(struct fleet *fleet)
{
    fleet->gap_seq = engine_seq(fleet->host.engine);
}
