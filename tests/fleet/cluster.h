/* A simulated fleet: real engines and real decisions, with a made-up clock, NATS and games. */
#ifndef TESTS_FLEET_CLUSTER_H
#define TESTS_FLEET_CLUSTER_H

#include "daemon/fleet/fleet.h"
#include "lib/base/memory.h"
#include "tests/support/suite.h"

enum { NODES = 3, WORLDS = 3, OFFLINE_AFTER = 10 };

#define TICK_SECONDS 0.05

struct logged_event {
    int world;
    enum event_type type;
    uint64_t epoch;
    bool is_takeover;
};

/* What outlasts a node's process. Event `seq` is at index `seq - 1`. */
struct disk {
    char journal[16];
    struct buffer state;
    ARRAY(struct logged_event) events;
    size_t relayed;
    bool is_backup; /* until it is first started */
};

struct node {
    struct cluster *cluster;
    char name[2];
    struct disk disk;
    struct engine *engine;
    struct fleet *fleet; /* NULL while it is dead */
    unsigned life;       /* counts its starts */
    double paused_until, cut_off_until, relay_stuck_until;
    double clock; /* the engine's, which leaves pauses out */

    bool has_read_former_report;
    uint64_t read_revision, bucket_number;
    double next_poll, next_report;
};

struct game {
    bool is_running, has_clock, has_raider;
    const char *town_attacker; /* green, violet or NULL */
    int node, run;
    char journal[16]; /* the one that it last heard from */
    double connected_at, next_batch;
    struct sim_call *awaited;
};

enum sim_edit { SET_ZONE, DELETE_ZONE, REVERT_ZONE, PLAIN_RESET, ISSUE_TOKEN, REVOKE_TOKEN };

struct sim_request {
    enum sim_edit edit;
    char name[16]; /* of the zone or the token */
    char owner[8]; /* SET_ZONE gives the zone this owner, or else this ring, or else a shape */
    double ring;
    char run[16]; /* makes the edit a transient one of that run */
};

/* A batch or an edit. It lasts as long as the cluster. */
struct sim_call {
    struct node *node;
    int world;
    bool is_batch, is_answered, is_abandoned;
    enum code code;
    double sent_at, arrived_at; /* the second by the node's clock */
    double took;                /* seconds from its arrival to its answer */
    struct game game;           /* as it was when the batch was made */
    struct sim_request request; /* for an edit */
};

struct key {
    uint64_t revision;
    struct buffer value;
};

enum message_kind { BATCH, KV_REQUEST, KV_RESULT, QUESTION, ANSWER };

struct message {
    enum message_kind kind;
    double due;
    struct node *to, *from;
    unsigned life; /* of the node that awaits the outcome */
    int world;
    struct sim_call *call;
    uint64_t revision;
    struct buffer bytes;
    struct kv_result result;
    bool is_given_up; /* a KV_REQUEST whose sender has been told of a timeout */
};

struct cluster {
    uint64_t random;
    double now;
    double delay_max; /* of any one message */
    double loss;      /* the chance that a write or its reply is held up past its deadline */
    double nats_down_until;
    size_t value_bytes_max;
    struct zone_file *zones;
    struct node nodes[NODES];
    struct game games[WORLDS];
    struct key records[WORLDS], reports[NODES];
    uint64_t revision, bucket_number;
    ARRAY(struct logged_event) stream;
    ARRAY(struct message) messages;
    ARRAY(struct sim_call *) calls;
};

/* Every node is up and in the fleet, and no game runs yet. */
struct cluster *cluster_new(uint64_t seed);
void cluster_free(struct cluster *cluster);
void cluster_run(struct cluster *cluster, double seconds);

const char *world_name(int world);
int world_number(const char *name);
struct fleet_time cluster_time(const struct cluster *cluster);
bool node_is_running(const struct node *node);

void node_start(struct node *node);
void node_kill(struct node *node);

/* A backup has a journal name of its own. The node must be dead to be given a disk, which it takes
 * over; a zeroed one is a fresh journal. */
struct disk node_back_up(const struct node *node);
void node_replace_disk(struct node *node, struct disk disk);
void disk_free(struct disk *disk);

/* Gives `zone` an owner or, if that is NULL, adds a zone of that name. */
const struct sim_call *node_edit(struct node *node, int world, const char *zone, const char *owner);

const struct sim_call *node_request(struct node *node, int world, struct sim_request request);

/* Starts a dead node without its fleet, makes the edit, and stops it. */
void node_edit_alone(struct node *node, int world, struct sim_request request);

bool node_has_token(const struct node *node, int world, const char *name);

/* NULL if there is no such zone, and "" if it has no owner. */
const char *node_zone_owner(const struct node *node, int world, const char *id);
bool node_has_online(const struct node *node, int world);

/* Moves a game, as it does by itself when its node fails. */
void game_connect(struct cluster *cluster, int world, int node);

/* For a reader of the stream that follows the manual's rules. */
bool stream_has_alarm(const struct cluster *cluster, int world);

/* network.c: NATS, as the nodes see it. */
struct fleet_network network_for(struct node *node);
struct message *network_post(struct cluster *cluster, struct message message);
void network_deliver(struct cluster *cluster, const struct message *message);
void network_poll(struct node *node);
void network_relay(struct node *node);
void network_lose_bucket(struct cluster *cluster);
void network_store(struct cluster *cluster, struct key *key, struct text value);

#endif
