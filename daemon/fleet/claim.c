#include "daemon/fleet/claim.h"

#include "daemon/fleet/edit_sync.h"
#include "daemon/fleet/takeover.h"
#include "daemon/util/log.h"
#include "lib/engine/world_transfer.h"

/* The longest that a batch, and so an alarm, waits for the fleet. */
static const double batch_wait_seconds = 2;

/* When a node dies all its worlds arrive at once. Past this many in a second, each is served while
 * its claim is on the way, so that the last does not wait for all the claims before it. */
enum { AWAITED_CLAIMS_A_SECOND = 16 };

static uint64_t own_epoch(const struct fleet_world *world)
{
    struct world_view view;
    fleet_world_view(world, &view);
    return view.epoch ? view.epoch : world->unsettled.epoch;
}

static uint64_t next_epoch(const struct fleet_world *world)
{
    uint64_t own = own_epoch(world);
    return 1 + (own > world->highest_epoch ? own : world->highest_epoch);
}

static bool is_settled(const struct fleet_world *world, uint64_t epoch)
{
    return !epoch ||
           (world->revision && (epoch < world->record.epoch ||
                                (epoch == world->record.epoch && fleet_world_is_mine(world))));
}

void claim_note_epoch(struct fleet_world *world, uint64_t epoch, uint64_t after_seq)
{
    struct unsettled *unsettled = &world->unsettled;
    world->begun_epoch = unsettled->epoch = epoch;
    world->offline_seq = 0;
    if (list_is_empty(&unsettled->link)) {
        unsettled->after_seq = after_seq;
        list_insert(&world->fleet->unsettled_worlds, &unsettled->link);
    }
    claim_note_record(world);
}

void claim_note_record(struct fleet_world *world)
{
    if (!is_settled(world, world->unsettled.epoch))
        return;
    world->unsettled.epoch = 0;
    list_remove(&world->unsettled.link);
}

bool claim_is_settled_up_to(const struct fleet *fleet, uint64_t seq)
{
    const struct link *all = &fleet->unsettled_worlds;
    return list_is_empty(all) || CONTAINER_OF(all->next, struct unsettled, link)->after_seq >= seq;
}

void claim_follow_record(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    const struct world_record *record = &world->record;
    struct world_view view;
    fleet_world_view(world, &view);
    if (!view.is_online || view.epoch >= record->epoch)
        return;
    if (fleet_is_me(fleet, record->node))
        log_info("world \"%s\" begins afresh, for it has been served from another journal too",
                 world->name);
    else
        log_info("world \"%s\" is handed over to node %.*s, in epoch %ju", world->name,
                 TEXT_ARGS(record->node), (uintmax_t)record->epoch);
    epoch_hand_over(fleet->host.engine, world->name, fleet_step_now(fleet));
    world->handed_over_at = fleet->now.seconds;
}

static void begin_epoch(struct fleet_world *world, uint64_t epoch, struct parked_call *batch)
{
    const struct fleet *fleet = world->fleet;
    struct engine *engine = fleet->host.engine;
    epoch_begin(engine, world->name, epoch, fleet_step_now(fleet));
    /* Without NATS, the other node may have used the same number, and so none is passed over. */
    if (world->was_away)
        epoch_mark_takeover(engine, world->name);
    claim_note_epoch(world, epoch, engine_seq(engine));
    edit_sync_follow_record(world);
    world->heard_at = fleet->now.seconds;
    world->batch_interval = 0;
    /* The epoch needs its `online` even if the batch is refused after all. */
    if (!parked_call_release(fleet, batch, NULL))
        epoch_close_earlier(engine, world->name, epoch);
}

static void refuse_batch(const struct fleet_world *world, struct parked_call *batch)
{
    struct refusal refusal;
    refuse(&refusal, CODE_STALE, "world \"%s\": node %.*s has later batches of it", world->name,
           TEXT_ARGS(world->record.node));
    log_warn("refused a delayed batch: %s", refusal.message);
    parked_call_release(world->fleet, batch, &refusal);
}

/* The oldest batch that still has to wait, once those before it are dealt with. */
static struct parked_call *first_waiting(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    struct parked_call *batch = NULL;
    while ((batch = parked_call_first(&world->batches)) &&
           (fleet->host.is_abandoned(batch->request.call) || !fleet_takes_steps(fleet) ||
            fleet_world_is_served(world)))
        parked_call_release(fleet, batch, NULL);
    return batch;
}

void claim_end_waits(struct fleet_world *world)
{
    struct fleet *fleet = world->fleet;
    for (struct parked_call *batch = NULL; (batch = first_waiting(world));) {
        if (fleet->link != LINK_DOWN && fleet->now.seconds - batch->since < batch_wait_seconds)
            return;
        if (fleet->link != LINK_DOWN)
            fleet_set_link_down(fleet, "a claim took too long");
        if (takeover_is_outdated(world, batch))
            refuse_batch(world, batch);
        else
            begin_epoch(world, next_epoch(world), batch);
    }
}

static void on_claimed(struct fleet_world *world, enum write_result result,
                       const struct world_record *record)
{
    struct parked_call *batch = result == WRITE_STORED ? first_waiting(world) : NULL;
    /* The epoch may have been used meanwhile, by a batch that could not wait. */
    if (batch && record->epoch > own_epoch(world))
        begin_epoch(world, record->epoch, batch);
}

static struct world_record own_record(const struct fleet_world *world, uint64_t epoch,
                                      struct game_status status)
{
    struct world_record record = world->record;
    record.node = text_of(world->fleet->host.node);
    record.journal = text_of(world->fleet->host.journal);
    record.epoch = epoch;
    record.is_open = true;
    record.status = status;
    record.status_at_ms = world->fleet->now.unix_ms;
    return record;
}

static bool is_burst(struct fleet *fleet)
{
    if (fleet->now.seconds - fleet->burst_since > 1) {
        fleet->burst_since = fleet->now.seconds;
        fleet->burst_claims = 0;
    }
    return ++fleet->burst_claims > AWAITED_CLAIMS_A_SECOND ||
           fleet->pending_writes > AWAITED_CLAIMS_A_SECOND;
}

static void claim_for(struct fleet_world *world, struct parked_call *batch)
{
    const struct fleet_request *request = &batch->request;
    struct game_status status = world->record.status;
    if (request->run.size && !text_equal(request->run, status.run)) {
        status.previous_run = status.run;
        status.run = request->run;
    }
    status.is_online = true;
    status.has_time = request->has_time;
    status.time = request->time;
    struct world_record record = own_record(world, next_epoch(world), status);
    fleet_world_write(world, &record, on_claimed);
    if (is_burst(world->fleet))
        begin_epoch(world, record.epoch, batch);
}

/* Gives the record's node an epoch above all that are in use, which makes it begin afresh. */
static void outbid(struct fleet_world *world)
{
    struct world_record record = world->record;
    if (!record.node.size || fleet_is_me(world->fleet, record.node))
        record = own_record(world, 0, record.status);
    record.epoch = next_epoch(world);
    record.is_open = true;
    fleet_world_write(world, &record, NULL);
}

/* Events of this epoch will reach the stream, where its `online` voids those before it. So the
 * record must either grant the epoch or outbid it. */
static void settle_unclaimed(struct fleet_world *world)
{
    const struct world_record *known = &world->record;
    uint64_t epoch = own_epoch(world);
    enum takeover_result result = TAKEOVER_ELSEWHERE;
    if (epoch > known->epoch && epoch >= world->highest_epoch) {
        if (!known->node.size || fleet_is_me(world->fleet, known->node))
            result = TAKEOVER_HERE;
        else if (fleet_world_is_served(world))
            result = takeover_judge_unclaimed(world);
    }
    if (result == TAKEOVER_HERE) {
        struct world_record record = own_record(world, epoch, fleet_world_status(world));
        fleet_world_write(world, &record, NULL);
    } else if (result == TAKEOVER_ELSEWHERE) {
        outbid(world);
    }
}

static bool has_begun_here(const struct fleet_world *world)
{
    return fleet_world_is_mine(world) && world->begun_epoch == world->record.epoch;
}

bool claim_is_orphaned(const struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    struct world_view view;
    if (!world->record.is_open || has_begun_here(world) || !fleet_world_view(world, &view))
        return false;
    if (!fleet_is_me(fleet, world->record.node))
        return fleet_is_node_lost(fleet, world->record.node, fleet_offline_after(fleet));
    /* It is this node's by name, but this journal cannot end the epoch. A game that is still there
     * begins a new one, so wait for that as long as for any silent game. */
    double waited = fleet->now.seconds - fmax(fleet->up_since, world->epoch_seen_at);
    return !view.is_online && waited > fleet_offline_after(fleet) && !fleet_is_name_shared(fleet);
}

static void on_orphan_claimed(struct fleet_world *world, enum write_result result,
                              const struct world_record *record)
{
    struct engine *engine = world->fleet->host.engine;
    if (result != WRITE_STORED || !fleet_takes_steps(world->fleet) ||
        record->epoch <= own_epoch(world))
        return;
    claim_note_epoch(world, record->epoch, engine_seq(engine));
    epoch_close_earlier(engine, world->name, record->epoch);
}

/* Its game has come to no other node, so nobody else will say that its alarms are unwatched. If
 * its node is only cut off, that node begins afresh when it is back. */
static void claim_orphan(struct fleet_world *world)
{
    struct game_status status = world->record.status;
    status.is_online = false;
    struct world_record record = own_record(world, next_epoch(world), status);
    fleet_world_write(world, &record, on_orphan_claimed);
}

bool claim_pursue(struct fleet_world *world)
{
    for (struct parked_call *batch = NULL; (batch = first_waiting(world));) {
        enum takeover_result result = takeover_judge_batch(world, batch);
        if (result == TAKEOVER_HERE)
            claim_for(world, batch);
        if (result != TAKEOVER_ELSEWHERE)
            return true;
        refuse_batch(world, batch);
    }
    if (!world->revision && world->record_bytes.size)
        fleet_world_write(world, &world->record, NULL);
    else if (!is_settled(world, own_epoch(world)))
        settle_unclaimed(world);
    else if (world->record.epoch < world->highest_epoch)
        outbid(world); /* a lost bucket was refilled from an old copy */
    else if (claim_is_orphaned(world))
        claim_orphan(world);
    else
        return false;
    return true;
}

/* Until the stream has the epoch's end, another node must be ready to void it if this one dies. */
static bool is_end_relayed(struct fleet_world *world)
{
    const struct fleet *fleet = world->fleet;
    if (!has_begun_here(world))
        return false;
    if (!world->offline_seq)
        world->offline_seq = engine_seq(fleet->host.engine);
    return fleet->relayed_seq >= world->offline_seq && !fleet->gap_seq;
}

bool claim_refresh_record(struct fleet_world *world, struct world_record *record)
{
    const struct world_record *known = &world->record;
    *record = *known;
    if (!fleet_world_is_mine(world))
        return false;
    *record = own_record(world, known->epoch, fleet_world_status(world));
    record->is_open = record->status.is_online || (known->is_open && !is_end_relayed(world));
    return record->is_open != known->is_open ||
           record->status.is_online != known->status.is_online ||
           (record->status.is_online && !text_equal(record->status.run, known->status.run)) ||
           (record->is_open && !known->journal.size);
}
