/* Wires up the fleet: hands it the requests that must wait for it, and serves them when it says. */
#include <stdlib.h>

#include "daemon/app/metrics_text.h"
#include "daemon/app/server.h"
#include "daemon/fleet/nats/nats_node.h"
#include "daemon/fleet/status_report.h"
#include "daemon/ops/dispatch.h"
#include "daemon/ops/request_hook.h"
#include "lib/codec/unpack.h"
#include "lib/engine/query.h"
#include "lib/engine/world_transfer.h"
#include "proto/positions_decode.h"

struct fleet_wiring {
    struct op_context *ops;
    char *name;
    struct request_hook hook;
    struct nats_node node;
    struct link state_requests;
};

/* A `state` request that has come by way of NATS, from `picket watch`. */
struct state_request {
    struct link link;
    struct fleet_wiring *service;
    struct client client;
    struct call *call;
    char *reply_to;
};

static double step_now(void *service)
{
    return step_clock_now(((struct fleet_wiring *)service)->ops->clock);
}

static bool takes_steps(void *service)
{
    return step_clock_takes_steps(((struct fleet_wiring *)service)->ops->clock);
}

static double offline_after(void *service)
{
    return ((struct fleet_wiring *)service)->ops->config->settings->offline_after;
}

static void pack_zone_digests(void *service, struct pack_open *map)
{
    const struct loaded_config *config = ((struct fleet_wiring *)service)->ops->config->loaded;
    for (size_t i = 0; i < config->routes.count; i++)
        pack_natural(pack_key(map, config->routes.items[i].match),
                     config->routes.items[i].file->digest);
}

static bool is_abandoned(void *call)
{
    return ((struct call *)call)->is_abandoned;
}

static bool dry_run(void *call, struct engine *engine)
{
    return call_dry_run(call, engine);
}

static bool release_call(void *parked, const struct refusal *refusal)
{
    struct call *call = parked;
    if (refusal)
        call->refusal = *refusal;
    return call_release(call);
}

/* One that is bound to be refused must not claim anything. */
static bool read_batch(struct call *call, struct batch *batch)
{
    struct world_view world;
    struct sender sender = access_sender(call->access->token);
    bool may_read = call->access->rights & RIGHT_WATCH;
    return query_world(call->engine, call->world, &world) &&
           (world.is_online || query_room_for_world(call->engine, &sender) == ENGINE_OK) &&
           (may_read || !value_is_given(value_find(call->request, "after"))) &&
           positions_read(call->request, call->arena, batch, &(struct refusal){0});
}

static bool stops_batch(struct fleet *fleet, struct call *call)
{
    struct fleet_time now = fleet_time_now();
    struct batch batch;
    if (fleet_admits_batch(fleet, now, call->world,
                           value_text(value_find(call->request, "journal"))) ||
        !read_batch(call, &batch))
        return false;
    struct fleet_request request = {.call = call,
                                    .connected_at = call->opened,
                                    .has_time = batch.has_time,
                                    .time = batch.time,
                                    .run = batch.run};
    call_park(call);
    fleet_park_batch(fleet, now, call->world, &request);
    return true;
}

static bool only_removes_ids(const struct value *zone)
{
    static const char *const keys[] = {"id", "allow_remove", "deny_remove"};
    for (size_t i = 0; value_is(zone, VALUE_MAP) && i < zone->count; i++)
        if (!text_is_one_of(value_text(&zone->items[2 * i]), keys, COUNT_OF(keys)))
            return false;
    return true;
}

/* These may add bytes all the same: a deletion of the file's zone is an edit, for instance. */
static bool is_removal(const struct call *call)
{
    if (strcmp(call->op->name, "zone.set") != 0)
        return call->op->is_removal;
    const struct value *zones = value_find(call->request, "zones");
    for (size_t i = 0; i < value_length(zones); i++)
        if (!only_removes_ids(&zones->items[i]))
            return false;
    return only_removes_ids(value_find(call->request, "zone"));
}

static bool stops_edit(struct fleet *fleet, struct call *call)
{
    struct world_view world;
    if (!query_world(call->engine, call->world, &world))
        return false;
    bool all_edits = false;
    struct fleet_request request = {
        .call = call,
        .is_removal = is_removal(call),
        .is_plain_reset = call->op->effect == OP_RESET &&
                          request_flag(call->request, "edits", &all_edits, &(struct refusal){0}) &&
                          !all_edits};
    call_park(call);
    fleet_park_edit(fleet, fleet_time_now(), call->world, &request);
    return true;
}

static struct fleet *fleet_of(struct request_hook *hook)
{
    return CONTAINER_OF(hook, struct fleet_wiring, hook)->node.session.fleet;
}

static bool stops(struct request_hook *hook, struct call *call)
{
    return (call->op->effect == OP_BATCH ? stops_batch : stops_edit)(fleet_of(hook), call);
}

static void describe(struct request_hook *hook, struct call *call)
{
    fleet_describe(fleet_of(hook), call->filter, access_has_bounds(call->access),
                   pack_key(&call->reply, "fleet"));
}

static bool may_lack_tokens(struct request_hook *hook)
{
    return !fleet_is_link_up(fleet_of(hook));
}

static void free_state_request(struct state_request *request)
{
    list_remove(&request->link);
    call_free(request->call);
    free(request->reply_to);
    free(request);
}

static void on_state_reply(void *context)
{
    struct state_request *request = context;
    peer_rpc_send_state(request->service->node.rpc, request->reply_to,
                        buffer_text(&request->call->bytes));
    free_state_request(request);
}

/* Whoever may ask this over NATS may read every event there too. */
static void on_state_request(void *context, const char *reply_to, struct text filters)
{
    static const struct transport transport = {.on_reply = on_state_reply};
    struct fleet_wiring *service = context;
    struct state_request *request = memory_new(1, sizeof *request);
    request->service = service;
    request->client.access.rights = RIGHT_WATCH;
    request->reply_to = memory_copy_string(reply_to);
    request->call = call_new(service->ops, &transport, &request->client, request);
    list_insert(&service->state_requests, &request->link);
    struct arena arena = {0};
    struct value map = {0};
    if (unpack_value(&filters, UNPACK_ITEMS_MAX, &arena, &map) != UNPACK_OK)
        map = (struct value){0};
    dispatch_request(request->call, TEXT("state"), &map, &arena, NULL);
    arena_free(&arena);
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)problems;
    const struct nats_settings *settings = &server->live_config->settings->nats;
    if (!settings->url) {
        epoch_forget_all(server->engine);
        return true;
    }
    struct fleet_wiring *service = *state = memory_new(1, sizeof *service);
    service->ops = server->ops;
    service->name = memory_copy_string(settings->node);
    service->hook = (struct request_hook){
        .stops = stops, .describe = describe, .may_lack_tokens = may_lack_tokens};
    service->ops->request_hook = &service->hook;
    list_init(&service->state_requests);
    struct nats_node_options options = {
        .loop = &server->loop,
        .journal = &server->journal,
        .settings = settings,
        .on_state_request = on_state_request,
        .host = {.context = service,
                 .engine = server->engine,
                 .node = service->name,
                 .journal = server->journal.journal_name,
                 .is_restored =
                     journal_find_cursor(&server->journal, CURSOR_OF_RESTORE, &(uint64_t){0}),
                 .step_now = step_now,
                 .takes_steps = takes_steps,
                 .offline_after = offline_after,
                 .pack_zone_digests = pack_zone_digests,
                 .is_abandoned = is_abandoned,
                 .dry_run = dry_run,
                 .release = release_call},
    };
    nats_node_start(&service->node, &options);
    return true;
}

static void reload(void *state)
{
    kv_poller_report_soon(((struct fleet_wiring *)state)->node.poller);
}

static void tick(void *state)
{
    nats_node_tick(&((struct fleet_wiring *)state)->node);
}

static void write_metrics(void *state, struct metrics_text *out)
{
    const struct fleet_wiring *service = state;
    struct fleet_health health =
        fleet_measure_health(service->node.session.fleet, service->ops->journal->stored_seq);
    metrics_gauge(out, "fleet_connected", "Whether NATS is in reach.", health.is_connected);
    metrics_gauge(out, "fleet_backlog_events", "Stored events that are yet to be relayed.",
                  health.unrelayed_events);
    metrics_gauge(out, "fleet_nodes_silent", "Other nodes that have stopped reporting.",
                  health.silent_nodes);
}

static void stop(void *state)
{
    struct fleet_wiring *service = state;
    LIST_EACH(link, &service->state_requests)
        free_state_request(CONTAINER_OF(link, struct state_request, link));
    nats_node_stop(&service->node);
}

static void release(void *state)
{
    struct fleet_wiring *service = state;
    service->ops->request_hook = NULL;
    nats_node_free(&service->node);
    free(service->name);
    free(service);
}

const struct service fleet_service = {.start = start,
                                      .reload = reload,
                                      .tick = tick,
                                      .write_metrics = write_metrics,
                                      .stop = stop,
                                      .release = release};
