/* Seeded runs in which everything goes wrong, and then stops going wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "daemon/fleet/edit_parts.h"
#include "lib/engine/edits/edit_export.h"
#include "tests/fleet/cluster.h"

enum { SEEDS = 40, ROUNDS = 3, FAULTS_A_ROUND = 14 };

/* Time for a dead node to be given up, and for its orphan's epoch to be ended in turn. */
static const double calm_seconds = 3 * OFFLINE_AFTER;

struct trial {
    struct cluster *cluster;
    struct disk backups[NODES];
    bool may_lose_bucket;
};

static uint64_t pick(const struct trial *trial, uint64_t count)
{
    return random_below(&trial->cluster->random, count);
}

static double soon(const struct trial *trial)
{
    return trial->cluster->now + random_between(&trial->cluster->random, 0.2, 15);
}

static void revive(struct trial *trial, struct node *node)
{
    struct disk *backup = &trial->backups[node - trial->cluster->nodes];
    if (pick(trial, 2)) {
        node_replace_disk(node, *backup);
        *backup = (struct disk){0};
    }
    node_start(node);
}

/* Only a node that has the bucket in mind can refill it, so these runs keep node a alive. */
static void harm_node(struct trial *trial, int number)
{
    struct node *node = &trial->cluster->nodes[number];
    uint64_t kind = pick(trial, 6);
    if (!node->fleet) {
        revive(trial, node);
    } else if (kind == 0) {
        disk_free(&trial->backups[number]);
        trial->backups[number] = node_back_up(node);
    } else if (kind == 1) {
        node->relay_stuck_until = soon(trial);
    } else if (trial->may_lose_bucket && number == 0) {
        cluster_run(trial->cluster, 1);
        network_lose_bucket(trial->cluster);
    } else if (kind == 2) {
        node->paused_until = soon(trial);
    } else if (kind == 3) {
        node->cut_off_until = soon(trial);
    } else {
        node_kill(node);
    }
}

static void change_game(struct trial *trial, int world)
{
    struct game *game = &trial->cluster->games[world];
    uint64_t kind = pick(trial, 8);
    if (kind == 0)
        game->is_running = false;
    else if (kind == 1)
        game->run++;
    else if (kind < 4)
        game_connect(trial->cluster, world, (int)pick(trial, NODES));
    else
        game->has_raider = !game->has_raider;
    game->town_attacker = (const char *[]){NULL, "green", "violet"}[pick(trial, 3)];
}

static void make_trouble(struct trial *trial)
{
    struct cluster *cluster = trial->cluster;
    cluster->delay_max = pick(trial, 2) ? 0.02 : 0.6;
    cluster->loss = pick(trial, 2) ? 0 : 0.2;
    for (int i = 0; i < FAULTS_A_ROUND; i++) {
        struct node *node = &cluster->nodes[pick(trial, NODES)];
        char zone[16];
        snprintf(zone, sizeof zone, "z%zu", cluster->calls.count);
        if (node_is_running(node) && pick(trial, 3) == 0)
            node_edit(node, (int)pick(trial, WORLDS), zone, NULL);
        else if (node_is_running(node) && pick(trial, 6) == 0)
            node_request(node, (int)pick(trial, WORLDS), (struct sim_request){.edit = PLAIN_RESET});
        if (pick(trial, 12) == 0)
            cluster->nats_down_until = soon(trial);
        else
            harm_node(trial, (int)pick(trial, NODES));
        change_game(trial, (int)pick(trial, WORLDS));
        change_game(trial, (int)pick(trial, WORLDS));
        cluster_run(cluster, random_between(&cluster->random, 0, pick(trial, 2) ? 0.3 : 4));
    }
}

/* Dead nodes stay dead, but for one if there is no other. */
static void calm_down(struct trial *trial)
{
    struct cluster *cluster = trial->cluster;
    bool is_any_alive = false;
    cluster->delay_max = 0.02;
    cluster->loss = cluster->nats_down_until = 0;
    for (struct node *node = cluster->nodes; node < cluster->nodes + NODES; node++) {
        node->paused_until = node->cut_off_until = node->relay_stuck_until = 0;
        is_any_alive |= node->fleet != NULL;
    }
    if (!is_any_alive)
        revive(trial, &cluster->nodes[pick(trial, NODES)]);
    cluster_run(cluster, calm_seconds);
}

static void check_alarms(const struct cluster *cluster, int round)
{
    for (int world = 0; world < WORLDS; world++) {
        const struct game *game = &cluster->games[world];
        bool is_raided = game->is_running && game->has_raider;
        ck_assert_msg(stream_has_alarm(cluster, world) == is_raided, "round %d, world %d: %s",
                      round, world, is_raided ? "an alarm is missed" : "an alarm is stuck");
        for (int node = 0; node < NODES; node++)
            ck_assert_msg(node_has_online(&cluster->nodes[node], world) ==
                              (game->is_running && game->node == node),
                          "round %d: world %d is wrong at node %d", round, world, node);
    }
}

static void check_call(const struct trial *trial, const struct sim_call *call)
{
    if (call->is_batch && call->took > 2.001 + 2 * TICK_SECONDS)
        ck_abort_msg("a batch waited %.2f s", call->took);
    if (call->is_batch || !call->is_answered || call->code != CODE_OK ||
        call->request.edit != SET_ZONE || trial->may_lose_bucket)
        return;
    for (const struct node *node = trial->cluster->nodes; node < trial->cluster->nodes + NODES;
         node++)
        ck_assert_msg(!node->fleet || node_zone_owner(node, call->world, call->request.name),
                      "node %s has lost the edit %s", node->name, call->request.name);
}

static uint64_t digest_of_edits(const struct node *node, int world)
{
    struct buffer exported = {0};
    struct edit_parts parts;
    engine_export_edits(node->engine, world_name(world), &exported);
    edit_parts_read(&parts, buffer_text(&exported));
    /* A node keeps no run for a world that has no edits and has never been there. */
    uint64_t digest = edit_parts_digest(&parts);
    edit_parts_free(&parts);
    buffer_free(&exported);
    return digest;
}

static void check_edits_agree(const struct cluster *cluster, int round)
{
    const struct node *first = cluster->nodes;
    while (!first->fleet)
        first++;
    for (const struct node *node = first + 1; node < cluster->nodes + NODES; node++)
        for (int world = 0; node->fleet && world < WORLDS; world++)
            ck_assert_msg(digest_of_edits(node, world) == digest_of_edits(first, world),
                          "round %d: nodes %s and %s have other edits of world %d", round,
                          first->name, node->name, world);
}

START_TEST(no_alarm_is_missed_or_stuck_and_no_edit_lost)
{
    struct trial trial = {.cluster = cluster_new((uint64_t)_i), .may_lose_bucket = _i % 4 == 3};
    struct cluster *cluster = trial.cluster;
    for (int world = 0; world < WORLDS; world++) {
        cluster->games[world].has_clock = world > 0;
        cluster->games[world].has_raider = true;
        game_connect(cluster, world, world % NODES);
    }
    for (int round = 0; round < ROUNDS; round++) {
        make_trouble(&trial);
        calm_down(&trial);
        check_alarms(cluster, round);
        check_edits_agree(cluster, round);
        for (size_t i = 0; i < cluster->calls.count; i++)
            check_call(&trial, cluster->calls.items[i]);
    }
    for (int i = 0; i < NODES; i++)
        disk_free(&trial.backups[i]);
    cluster_free(cluster);
}
END_TEST

TEST_CASE(random)
{
    const char *seeds = getenv("PICKET_TEST_SCENES");
    tcase_add_loop_test(tests, no_alarm_is_missed_or_stuck_and_no_edit_lost, 0,
                        seeds ? (int)strtol(seeds, NULL, 10) : SEEDS);
}
