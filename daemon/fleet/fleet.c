#include "daemon/fleet/fleet.h"

#include "daemon/fleet/parley.h"
#include "daemon/fleet/peers.h"
#include "daemon/fleet/scout.h"
#include "daemon/fleet/tenancy.h"
#include "daemon/fleet/uplink.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

/* How long a daemon that is stopping goes on with its last events and errands. */
static const double parting_seconds = 1;

void fleet_note_up(struct fleet *fleet)
{
    if (fleet->reach == REACH_UP)
        return;
    log_info("in the fleet as node %s", fleet->node);
    fleet->reach = REACH_UP;
    fleet->up_since = clock_seconds();
}

void fleet_note_down(struct fleet *fleet, const struct trouble *trouble)
{
    if (fleet->reach != REACH_DOWN && !fleet->is_closed)
        log_warn("NATS is out of reach (%s); alarms go on, and run-time edits are refused",
                 trouble->text);
    fleet->reach = REACH_DOWN;
    fleet->trouble = *trouble;
}

bool fleet_health(const struct server *server, struct fleet_health *health)
{
    if (!server->gate)
        return false;
    const struct fleet *fleet = OWNER_OF(server->gate, struct fleet, gate);
    *health = (struct fleet_health){
        .is_connected = fleet->reach == REACH_UP,
        .unrelayed_events = server->store.stored_seq - uplink_relayed(fleet->uplink),
        .silent_nodes = peers_count_silent(fleet),
    };
    return true;
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    if (!server->settings->nats.url) {
        transfer_leave_fleet(server->engine);
        return true;
    }
    struct fleet *fleet = *state = memory_new(1, sizeof *fleet);
    fleet->server = server;
    fleet->node = memory_copy_string(server->settings->nats.node);
    fleet->gate = (struct gate){.stops = tenancy_stops, .describe = peers_describe};
    server->gate = &fleet->gate;
    tenancy_init_all(fleet);
    peers_init(fleet);
    for (size_t i = 0; i < COUNT_OF(fleet->clerks); i++)
        fleet->clerks[i] = worker_new(&server->loop);
    fleet->parley = parley_new(fleet);
    fleet->uplink = uplink_new(fleet);
    fleet->scout = scout_new(fleet);
    return true;
}

static void reload(void *state)
{
    scout_report_soon(((struct fleet *)state)->scout);
}

static void close_if_due(struct fleet *fleet)
{
    if (fleet->reach == REACH_UP && (uplink_is_busy(fleet->uplink) || fleet->errand_count) &&
        clock_seconds() < fleet->closing_at)
        return;
    fleet->is_closed = true;
    broker_interrupt(&fleet->broker);
}

static void tick(void *state)
{
    struct fleet *fleet = state;
    if (fleet->closing_at && !fleet->is_closed)
        close_if_due(fleet);
    scout_tick(fleet->scout);
    uplink_tick(fleet->uplink);
    tenancy_tick_all(fleet);
}

static void stop(void *state)
{
    struct fleet *fleet = state;
    fleet->closing_at = clock_seconds() + parting_seconds;
    tenancy_tick_all(fleet);
    close_if_due(fleet);
}

static void release(void *state)
{
    struct fleet *fleet = state;
    fleet->server->gate = NULL;
    broker_interrupt(&fleet->broker);
    uplink_free(fleet->uplink);
    parley_free(fleet->parley);
    for (size_t i = 0; i < COUNT_OF(fleet->clerks); i++)
        worker_free(fleet->clerks[i]);
    scout_free(fleet->scout);
    broker_end_library();
    peers_free(fleet);
    tenancy_free_all(fleet);
    free(fleet->node);
    free(fleet);
}

const struct service fleet_service = {
    .start = start, .reload = reload, .tick = tick, .stop = stop, .release = release};
