/* A cluster with names for its nodes and for world 0's game. Each test file has its own. */
#ifndef TESTS_FLEET_FIXTURE_H
#define TESTS_FLEET_FIXTURE_H

#include "daemon/fleet/world_record.h"
#include "tests/fleet/cluster.h"

static struct cluster *cluster;
static struct node *a, *b, *c;
static struct game *game;

static inline void fixture_begin(void)
{
    cluster = cluster_new(1);
    a = &cluster->nodes[0];
    b = &cluster->nodes[1];
    c = &cluster->nodes[2];
    game = &cluster->games[0];
    game->has_clock = true;
}

static inline void fixture_end(void)
{
    cluster_free(cluster);
}

static inline void play_at(const struct node *node)
{
    game_connect(cluster, 0, (int)(node - a));
    cluster_run(cluster, 3);
}

static inline struct world_record stored_record(void)
{
    return world_record_unpack(buffer_text(&cluster->records[0].value));
}

#endif
