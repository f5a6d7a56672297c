#include "daemon/fleet/claim.h"

#include "daemon/fleet/amend.h"
#include "daemon/fleet/clerk.h"
#include "daemon/fleet/contest.h"
#include "daemon/fleet/peers.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

/* The longest that a batch, and so an alarm, waits for the fleet. */
static const double batch_wait_seconds = 2;

/* When a node dies all its worlds arrive at once. Past this many in a second, each is served while
 * its claim is on the way, so that the last does not wait for all the claims before it. */
enum { AWAITED_CLAIMS_A_SECOND = 16 };

static uint64_t own_epoch(const struct tenancy *tenancy)
{
    const struct world *world = tenancy_world(tenancy);
    return world && world->epoch ? world->epoch : tenancy->unsettled.epoch;
}

static uint64_t next_epoch(const struct tenancy *tenancy)
{
    uint64_t own = own_epoch(tenancy);
    return 1 + (own > tenancy->deed.epoch ? own : tenancy->deed.epoch);
}

static bool is_settled(const struct tenancy *tenancy, uint64_t epoch)
{
    const struct deed *deed = &tenancy->deed;
    return !epoch || epoch < deed->epoch ||
           (epoch == deed->epoch && fleet_is_me(tenancy->fleet, deed->node));
}

void claim_note_epoch(struct tenancy *tenancy, uint64_t epoch, uint64_t after_seq)
{
    struct unsettled *unsettled = &tenancy->unsettled;
    unsettled->epoch = epoch;
    if (list_is_empty(&unsettled->link)) {
        unsettled->after_seq = after_seq;
        list_insert(&tenancy->fleet->unsettled_tenancies, &unsettled->link);
    }
    claim_note_deed(tenancy);
}

void claim_note_deed(struct tenancy *tenancy)
{
    if (!is_settled(tenancy, tenancy->unsettled.epoch))
        return;
    tenancy->unsettled.epoch = 0;
    list_remove(&tenancy->unsettled.link);
}

bool claim_is_settled_up_to(const struct fleet *fleet, uint64_t seq)
{
    const struct link *all = &fleet->unsettled_tenancies;
    return list_is_empty(all) || OWNER_OF(all->next, struct unsettled, link)->after_seq >= seq;
}

void claim_follow_deed(struct tenancy *tenancy)
{
    struct server *server = tenancy->fleet->server;
    const struct world *world = tenancy_world(tenancy);
    const struct deed *deed = &tenancy->deed;
    if (!world || !world->is_online || world->epoch >= deed->epoch)
        return;
    if (fleet_is_me(tenancy->fleet, deed->node))
        log_info("world \"%s\" begins afresh, for another node has served it too", tenancy->name);
    else
        log_info("world \"%s\" is handed over to node %.*s, in epoch %ju", tenancy->name,
                 TEXT_ARGS(deed->node), (uintmax_t)deed->epoch);
    transfer_hand_over(server->engine, tenancy->name, server_now(server));
    tenancy->lost_at = clock_seconds();
}

static void begin_epoch(struct tenancy *tenancy, uint64_t epoch, struct hold *batch)
{
    struct server *server = tenancy->fleet->server;
    transfer_begin_epoch(server->engine, tenancy->name, epoch, server_now(server));
    claim_note_epoch(tenancy, epoch, server->engine->seq);
    amend_follow_deed(tenancy);
    tenancy->heard_at = clock_seconds();
    tenancy->pace = 0;
    hold_release(batch);
}

static void refuse_batch(const struct tenancy *tenancy, struct hold *batch)
{
    refuse(&batch->call->refusal, CODE_STALE, "world \"%s\": node %.*s has later batches of it",
           tenancy->name, TEXT_ARGS(tenancy->deed.node));
    log_warn("refused a delayed batch: %s", batch->call->refusal.message);
    hold_release(batch);
}

/* The oldest batch that still has to wait, once those before it are dealt with. */
static struct hold *first_waiting(struct tenancy *tenancy)
{
    struct hold *batch = NULL;
    while ((batch = hold_first(&tenancy->batches)) &&
           (batch->call->is_abandoned || !server_takes_steps(tenancy->fleet->server) ||
            claim_is_served(tenancy_world(tenancy))))
        hold_release(batch);
    return batch;
}

void claim_end_waits(struct tenancy *tenancy)
{
    struct fleet *fleet = tenancy->fleet;
    for (struct hold *batch = NULL; (batch = first_waiting(tenancy));) {
        if (fleet->reach != REACH_DOWN && clock_seconds() - batch->since < batch_wait_seconds)
            return;
        if (fleet->reach != REACH_DOWN)
            fleet_note_down(fleet, &(struct trouble){"a claim took too long"});
        if (contest_is_outdated(tenancy, batch))
            refuse_batch(tenancy, batch);
        else
            begin_epoch(tenancy, next_epoch(tenancy), batch);
    }
}

static void on_claimed(struct tenancy *tenancy, enum filing filing, const struct deed *deed)
{
    struct hold *batch = filing == FILING_STORED ? first_waiting(tenancy) : NULL;
    if (batch)
        begin_epoch(tenancy, deed->epoch, batch);
}

static struct deed own_deed(const struct tenancy *tenancy, uint64_t epoch, struct pulse pulse)
{
    struct deed deed = tenancy->deed;
    deed.node = text_of(tenancy->fleet->node);
    deed.epoch = epoch;
    deed.pulse = pulse;
    deed.pulse_at_ms = clock_unix_ms();
    return deed;
}

static bool is_rush(struct fleet *fleet)
{
    double now = clock_seconds();
    if (now - fleet->rush_since > 1) {
        fleet->rush_since = now;
        fleet->rush_claims = 0;
    }
    return ++fleet->rush_claims > AWAITED_CLAIMS_A_SECOND ||
           fleet->errand_count > AWAITED_CLAIMS_A_SECOND;
}

static void claim_for(struct tenancy *tenancy, struct hold *batch)
{
    struct pulse pulse = tenancy->deed.pulse;
    if (batch->run.size && !text_equal(buffer_text(&batch->run), pulse.run)) {
        pulse.previous_run = pulse.run;
        pulse.run = buffer_text(&batch->run);
    }
    pulse.is_online = true;
    pulse.has_time = batch->has_time;
    pulse.time = batch->time;
    struct deed deed = own_deed(tenancy, next_epoch(tenancy), pulse);
    clerk_write(tenancy, &deed, on_claimed);
    if (is_rush(tenancy->fleet))
        begin_epoch(tenancy, deed.epoch, batch);
}

/* Events of this epoch will reach the stream, where its `online` voids those before it. So if the
 * world is another node's, that node is given a later epoch still, which makes it begin afresh. */
static void settle_unclaimed(struct tenancy *tenancy)
{
    struct deed deed = tenancy->deed;
    enum verdict verdict = VERDICT_ELSEWHERE;
    if (!deed.node.size || fleet_is_me(tenancy->fleet, deed.node))
        verdict = VERDICT_HERE;
    else if (claim_is_served(tenancy_world(tenancy)) && own_epoch(tenancy) > deed.epoch)
        verdict = contest_unclaimed(tenancy);
    if (verdict == VERDICT_HERE)
        deed = own_deed(tenancy, own_epoch(tenancy), tenancy_pulse(tenancy));
    else
        deed.epoch = next_epoch(tenancy);
    if (verdict != VERDICT_PENDING)
        clerk_write(tenancy, &deed, NULL);
}

bool claim_is_orphaned(const struct tenancy *tenancy)
{
    const struct fleet *fleet = tenancy->fleet;
    const struct deed *deed = &tenancy->deed;
    return deed->pulse.is_online && !fleet_is_me(fleet, deed->node) &&
           peers_is_lost(fleet, deed->node, fleet->server->settings->offline_after) &&
           catalog_zones_for(fleet->server->catalog, tenancy->name);
}

static void on_orphan_closed(struct tenancy *tenancy, enum filing filing, const struct deed *deed)
{
    struct server *server = tenancy->fleet->server;
    if (filing == FILING_STORED && server_takes_steps(server))
        transfer_close_epochs(server->engine, tenancy->name, deed->epoch);
}

/* Its game has come to no other node, so nobody else will say that its alarms are unwatched. If
 * its node is only cut off, that node begins afresh when it is back. */
static void close_orphan(struct tenancy *tenancy)
{
    struct pulse pulse = tenancy->deed.pulse;
    pulse.is_online = false;
    struct deed deed = own_deed(tenancy, next_epoch(tenancy), pulse);
    clerk_write(tenancy, &deed, on_orphan_closed);
}

bool claim_pursue(struct tenancy *tenancy)
{
    for (struct hold *batch = NULL; (batch = first_waiting(tenancy));) {
        enum verdict verdict = contest_batch(tenancy, batch);
        if (verdict == VERDICT_HERE)
            claim_for(tenancy, batch);
        if (verdict != VERDICT_ELSEWHERE)
            return true;
        refuse_batch(tenancy, batch);
    }
    if (!is_settled(tenancy, own_epoch(tenancy)))
        settle_unclaimed(tenancy);
    else if (claim_is_orphaned(tenancy))
        close_orphan(tenancy);
    else
        return false;
    return true;
}

static void on_kept_up(struct tenancy *tenancy, enum filing filing, const struct deed *deed)
{
    struct server *server = tenancy->fleet->server;
    tenancy->is_compared = false;
    if (filing == FILING_STORED && server_takes_steps(server) && tenancy_world(tenancy))
        transfer_set_edition(server->engine, tenancy->name, deed->edition);
}

void claim_keep_up(struct tenancy *tenancy)
{
    const struct deed *known = &tenancy->deed;
    if (!fleet_is_me(tenancy->fleet, known->node))
        return;
    const struct world *world = tenancy_world(tenancy);
    struct deed deed = own_deed(tenancy, known->epoch, tenancy_pulse(tenancy));
    bool differs = deed.pulse.is_online != known->pulse.is_online ||
                   (world && !text_equal(deed.pulse.run, known->pulse.run));
    struct buffer edits = {0};
    if (world &&
        (differs || !tenancy->is_compared || tenancy->compared_changes != world->edit_changes)) {
        tenancy->is_compared = true;
        tenancy->compared_changes = world->edit_changes;
        differs |= amend_deed(tenancy, &deed, &edits);
    }
    if (differs)
        clerk_write(tenancy, &deed, edits.size ? on_kept_up : NULL);
    buffer_free(&edits);
}
