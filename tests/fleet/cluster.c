#include "tests/fleet/cluster.h"

#include <stdio.h>
#include <stdlib.h>

#include "daemon/util/log.h"
#include "lib/engine/edits/edits.h"
#include "lib/engine/edits/named_values.h"
#include "lib/engine/query.h"
#include "lib/engine/state/state_read.h"
#include "lib/engine/state/state_write.h"
#include "lib/engine/world_transfer.h"

static const char zones_yaml[] =
    "factions: {blue: {enemies: [red]}}\n"
    "zones:\n"
    "- {id: base, owner: blue, circle: {center: [0, 0], radius: 50}}\n"
    "- {id: town, owner: grey, capture: {seconds: 2,\n"
    "   by: [green, violet]}, circle: {center: [900, 0], radius: 50}}\n";

/* A game waits this long for a reply before it goes to its next node. */
static const double game_timeout_seconds = 3, batch_seconds = 0.5;

const char *world_name(int world)
{
    return (const char *const[WORLDS]){"0", "1", "2"}[world];
}

int world_number(const char *name)
{
    return name[0] - '0';
}

struct fleet_time cluster_time(const struct cluster *cluster)
{
    return (struct fleet_time){cluster->now, (uint64_t)(1.8e12 + cluster->now * 1e3)};
}

bool node_is_running(const struct node *node)
{
    return node->fleet && node->cluster->now >= node->paused_until;
}

static const struct zone_file *zones_for(void *context, const char *world)
{
    (void)world;
    return ((struct node *)context)->cluster->zones;
}

static void on_event(void *context, const struct event *event)
{
    struct node *node = context;
    *ARRAY_ADD(&node->disk.events) = (struct logged_event){world_number(event->world), event->type,
                                                           event->epoch, event->is_takeover};
}

static double step_now(void *context)
{
    return ((struct node *)context)->clock;
}

static bool takes_steps(void *context)
{
    (void)context;
    return true;
}

static double offline_after(void *context)
{
    (void)context;
    return OFFLINE_AFTER;
}

static void pack_zone_digests(void *context, struct pack_open *map)
{
    pack_natural(pack_key(map, "*"), zones_for(context, "")->digest);
}

static bool is_abandoned(void *call)
{
    return ((struct sim_call *)call)->is_abandoned;
}

static struct value zone_of(const struct sim_request *request, struct arena *arena)
{
    struct value zone = value_new_map(arena);
    struct value circle = value_new_map(arena);
    struct value center = value_new_list(arena, 2);
    center.items[0] = center.items[1] = value_of_real(5000);
    value_put(&circle, "center", center);
    value_put(&circle, "radius", value_of_real(5));
    value_put(&zone, "id", value_of_text(text_of(request->name)));
    if (*request->owner)
        value_put(&zone, "owner", value_of_text(text_of(request->owner)));
    else if (request->ring)
        value_put(&zone, "ring", value_of_real(request->ring));
    else
        value_put(&zone, "circle", circle);
    return zone;
}

static enum engine_status apply(struct engine *engine, const char *world,
                                const struct sim_request *request, const struct value *zone,
                                const struct edit_options *options)
{
    switch (request->edit) {
    case SET_ZONE:
        return edits_set_zones(engine, world, zone, 1, options);
    case DELETE_ZONE:
        return edits_delete_zone(engine, world, request->name, options);
    case REVERT_ZONE:
        return edits_revert_zone(engine, world, request->name, options);
    case PLAIN_RESET:
        return edits_reset(engine, world, false, options);
    default:
        return named_value_set(engine, world, "token", request->name,
                               request->edit == ISSUE_TOKEN ? zone : NULL, options);
    }
}

static bool make_edit(void *context, struct engine *engine)
{
    const struct sim_call *call = context;
    const struct sim_request *request = &call->request;
    struct arena arena = {0};
    struct problems problems = {0};
    struct value zone = zone_of(request, &arena);
    struct edit_options options = {.now = call->node->clock,
                                   .transient = *request->run != 0,
                                   .run = text_of(request->run),
                                   .problems = &problems};
    ck_assert_int_eq(apply(engine, world_name(call->world), request, &zone, &options), ENGINE_OK);
    problems_free(&problems);
    arena_free(&arena);
    return true;
}

static struct text run_of(const struct game *game, char name[static 16])
{
    snprintf(name, 16, "run %d", game->run);
    return game->has_clock ? text_of(name) : (struct text){0};
}

static bool make_step(const struct sim_call *call)
{
    const struct game *game = &call->game;
    char run[16];
    const char *attacker = game->town_attacker ? game->town_attacker : "green";
    struct row rows[] = {
        {.number = 1, .faction = "red", .faction_size = 3, .pos = {game->has_raider ? 0 : 400}},
        {.number = 2,
         .faction = attacker,
         .faction_size = (uint8_t)strlen(attacker),
         .pos = {game->town_attacker ? 900 : 600}},
    };
    struct batch batch = {.has_time = game->has_clock,
                          .time = call->sent_at,
                          .run = run_of(game, run),
                          .rows = rows,
                          .row_count = COUNT_OF(rows)};
    return engine_step(call->node->engine, world_name(call->world), &batch, call->node->clock,
                       &(struct batch_result){0}) == ENGINE_OK;
}

static bool release(void *context, const struct refusal *refusal)
{
    struct sim_call *call = context;
    ck_assert(!call->is_answered);
    call->is_answered = true;
    call->took = call->node->clock - call->arrived_at;
    if (refusal || call->is_abandoned)
        call->code = refusal ? refusal->code : CODE_BUSY;
    else if (!(call->is_batch ? make_step(call) : make_edit(call, call->node->engine)))
        call->code = CODE_STALE;
    return call->code == CODE_OK;
}

static void load_engine(struct node *node)
{
    const struct disk *disk = &node->disk;
    struct engine_options options = {.kernel = kernel_find(NULL),
                                     .limits = ENGINE_DEFAULT_LIMITS,
                                     .offline_after = OFFLINE_AFTER,
                                     .zones_for = zones_for,
                                     .on_event = on_event,
                                     .context = node};
    node->engine = engine_new(&options);
    ck_assert(state_read_engine(node->engine, buffer_text(&disk->state), disk->events.count,
                                node->clock));
}

void node_start(struct node *node)
{
    struct disk *disk = &node->disk;
    load_engine(node);
    struct fleet_host host = {.context = node,
                              .engine = node->engine,
                              .node = node->name,
                              .journal = disk->journal,
                              .is_restored = disk->is_backup,
                              .step_now = step_now,
                              .takes_steps = takes_steps,
                              .offline_after = offline_after,
                              .pack_zone_digests = pack_zone_digests,
                              .is_abandoned = is_abandoned,
                              .dry_run = make_edit,
                              .release = release};
    struct fleet_network network = network_for(node);
    node->fleet = fleet_new(&host, &network, cluster_time(node->cluster));
    disk->is_backup = false;
    node->life++;
    node->has_read_former_report = false;
    node->paused_until = 0;
    node->read_revision = 0;
}

void node_kill(struct node *node)
{
    node->disk.state.size = 0;
    state_write_snapshot(node->engine, false, &node->disk.state);
    if (node->fleet)
        fleet_free(node->fleet);
    engine_free(node->engine);
    node->fleet = NULL;
    node->engine = NULL;
}

struct disk node_back_up(const struct node *node)
{
    struct disk copy = {.relayed = node->disk.relayed, .is_backup = true};
    if (node->engine)
        state_write_snapshot(node->engine, false, &copy.state);
    else
        buffer_append_text(&copy.state, buffer_text(&node->disk.state));
    for (size_t i = 0; i < node->disk.events.count; i++)
        *ARRAY_ADD(&copy.events) = node->disk.events.items[i];
    return copy;
}

void disk_free(struct disk *disk)
{
    buffer_free(&disk->state);
    free(disk->events.items);
    *disk = (struct disk){0};
}

void node_replace_disk(struct node *node, struct disk disk)
{
    disk_free(&node->disk);
    node->disk = disk;
    snprintf(node->disk.journal, sizeof node->disk.journal, "%s%u", node->name, node->life);
}

static struct sim_call *new_call(struct node *node, int world)
{
    struct sim_call *call = memory_new(1, sizeof *call);
    *call = (struct sim_call){.node = node, .world = world, .sent_at = node->cluster->now};
    *ARRAY_ADD(&node->cluster->calls) = call;
    return call;
}

const struct sim_call *node_request(struct node *node, int world, struct sim_request request)
{
    struct sim_call *call = new_call(node, world);
    call->request = request;
    call->arrived_at = node->clock;
    fleet_park_edit(node->fleet, cluster_time(node->cluster), world_name(world),
                    &(struct fleet_request){.call = call,
                                            .is_plain_reset = request.edit == PLAIN_RESET,
                                            .is_removal = request.edit == DELETE_ZONE});
    return call;
}

const struct sim_call *node_edit(struct node *node, int world, const char *zone, const char *owner)
{
    struct sim_request request = {.edit = SET_ZONE};
    snprintf(request.name, sizeof request.name, "%s", zone);
    snprintf(request.owner, sizeof request.owner, "%s", owner ? owner : "");
    return node_request(node, world, request);
}

void node_edit_alone(struct node *node, int world, struct sim_request request)
{
    load_engine(node);
    epoch_forget_all(node->engine);
    node->disk.is_backup = false;
    make_edit(&(struct sim_call){.node = node, .world = world, .request = request}, node->engine);
    node_kill(node);
}

bool node_has_token(const struct node *node, int world, const char *name)
{
    return named_value_find(node->engine, world_name(world), "token", name) != NULL;
}

const char *node_zone_owner(const struct node *node, int world, const char *id)
{
    struct world_view view;
    query_world(node->engine, world_name(world), &view);
    const struct zone *zone = world_zones_zone(view.zones, id);
    if (!zone)
        return NULL;
    return zone->owner ? zone->owner : "";
}

bool node_has_online(const struct node *node, int world)
{
    struct world_view view;
    return node->engine && query_world(node->engine, world_name(world), &view) && view.is_online;
}

static void take_batch(struct sim_call *call)
{
    struct node *node = call->node;
    struct fleet_time now = cluster_time(node->cluster);
    const char *world = world_name(call->world);
    char run[16];
    struct fleet_request request = {.call = call,
                                    .connected_at = call->game.connected_at,
                                    .has_time = call->game.has_clock,
                                    .time = call->sent_at,
                                    .run = run_of(&call->game, run)};
    call->arrived_at = node->clock;
    if (fleet_admits_batch(node->fleet, now, world, text_of(call->game.journal)))
        release(call, NULL);
    else
        fleet_park_batch(node->fleet, now, world, &request);
}

void game_connect(struct cluster *cluster, int world, int node)
{
    struct game *game = &cluster->games[world];
    game->is_running = true;
    game->node = node;
    game->connected_at = cluster->now;
    game->awaited = NULL;
}

static void play(struct cluster *cluster, int world)
{
    struct game *game = &cluster->games[world];
    struct node *node = &cluster->nodes[game->node];
    struct sim_call *call = game->awaited;
    if (call && call->is_answered) {
        if (call->code == CODE_OK)
            memcpy(game->journal, node->disk.journal, sizeof game->journal);
        game->awaited = NULL;
    } else if (!node->fleet || (call && cluster->now - call->sent_at > game_timeout_seconds)) {
        /* Half the time the node does not notice that the game has gone. */
        if (call)
            call->is_abandoned = random_below(&cluster->random, 2);
        game_connect(cluster, world, (game->node + 1) % NODES);
    } else if (!call && cluster->now >= game->next_batch) {
        game->next_batch = cluster->now + batch_seconds;
        call = game->awaited = new_call(node, world);
        call->is_batch = true;
        call->game = *game;
        network_post(cluster,
                     (struct message){.kind = BATCH, .to = node, .life = node->life, .call = call});
    }
}

static void deliver_due(struct cluster *cluster)
{
    size_t kept = 0;
    /* Delivering one may post more, and so move the array. */
    for (size_t i = 0; i < cluster->messages.count; i++) {
        struct message message = cluster->messages.items[i];
        const struct node *to = message.to;
        if (message.due > cluster->now || (to && to->fleet && !node_is_running(to))) {
            cluster->messages.items[kept++] = message;
            continue;
        }
        if (message.kind != BATCH)
            network_deliver(cluster, &message);
        else if (to && to->fleet && to->life == message.life)
            take_batch(message.call);
        buffer_free(&message.bytes);
    }
    cluster->messages.count = kept;
}

void cluster_run(struct cluster *cluster, double seconds)
{
    for (double end = cluster->now + seconds; cluster->now < end;) {
        cluster->now += TICK_SECONDS;
        for (int world = 0; world < WORLDS; world++)
            if (cluster->games[world].is_running)
                play(cluster, world);
        deliver_due(cluster);
        for (struct node *node = cluster->nodes; node < cluster->nodes + NODES; node++) {
            if (!node_is_running(node))
                continue;
            node->clock += TICK_SECONDS;
            engine_tick(node->engine, node->clock);
            fleet_tick(node->fleet, cluster_time(cluster));
            network_poll(node);
            network_relay(node);
        }
    }
}

bool stream_has_alarm(const struct cluster *cluster, int world)
{
    uint64_t epoch = 0;
    bool has_alarm = false;
    for (size_t i = 0; i < cluster->stream.count; i++) {
        const struct logged_event *event = &cluster->stream.items[i];
        if (event->world != world)
            continue;
        if (event->type == EVENT_ONLINE && event->epoch > epoch) {
            epoch = event->epoch;
            has_alarm = false;
        }
        if (event->epoch >= epoch && (event->type == EVENT_ALARM || event->type == EVENT_CLEAR))
            has_alarm = event->type == EVENT_ALARM;
    }
    return has_alarm;
}

struct cluster *cluster_new(uint64_t seed)
{
    struct problems problems = {0};
    struct cluster *cluster = memory_new(1, sizeof *cluster);
    *cluster = (struct cluster){
        .random = seed, .now = 1000, .delay_max = 0.01, .value_bytes_max = 1 << 20};
    cluster->zones = zone_file_parse(text_of(zones_yaml), &problems);
    ck_assert_ptr_nonnull(cluster->zones);
    problems_free(&problems);
    log_set_threshold(LOG_LEVEL_ERROR);
    for (int i = 0; i < NODES; i++) {
        struct node *node = &cluster->nodes[i];
        *node = (struct node){.cluster = cluster, .name = {(char)('a' + i)}};
        node_replace_disk(node, (struct disk){0});
        node_start(node);
    }
    cluster_run(cluster, 1);
    return cluster;
}

void cluster_free(struct cluster *cluster)
{
    for (int i = 0; i < NODES; i++) {
        if (cluster->nodes[i].fleet)
            node_kill(&cluster->nodes[i]);
        disk_free(&cluster->nodes[i].disk);
        buffer_free(&cluster->reports[i].value);
    }
    for (int i = 0; i < WORLDS; i++)
        buffer_free(&cluster->records[i].value);
    for (size_t i = 0; i < cluster->messages.count; i++)
        buffer_free(&cluster->messages.items[i].bytes);
    for (size_t i = 0; i < cluster->calls.count; i++)
        free(cluster->calls.items[i]);
    free(cluster->messages.items);
    free(cluster->calls.items);
    free(cluster->stream.items);
    zone_file_free(cluster->zones);
    free(cluster);
}
