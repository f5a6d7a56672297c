#include "tests/fleet/cluster.h"

static const double deadline_seconds = 1.5, poll_seconds = 0.1;

static double some_delay(struct cluster *cluster)
{
    return random_between(&cluster->random, 0, cluster->delay_max);
}

static bool is_lost(struct cluster *cluster)
{
    return random_between(&cluster->random, 0, 1) < cluster->loss;
}

static bool reaches_nats(const struct node *node)
{
    return node->cluster->now >= fmax(node->cut_off_until, node->cluster->nats_down_until);
}

struct message *network_post(struct cluster *cluster, struct message message)
{
    message.due += cluster->now + some_delay(cluster);
    *ARRAY_ADD(&cluster->messages) = message;
    return &cluster->messages.items[cluster->messages.count - 1];
}

void network_store(struct cluster *cluster, struct key *key, struct text value)
{
    key->revision = ++cluster->revision;
    key->value.size = 0;
    buffer_append_text(&key->value, value);
}

void network_lose_bucket(struct cluster *cluster)
{
    cluster->bucket_number++;
    cluster->revision = 0;
    for (int i = 0; i < WORLDS; i++)
        cluster->records[i].revision = cluster->records[i].value.size = 0;
    for (int i = 0; i < NODES; i++)
        cluster->reports[i].revision = cluster->reports[i].value.size = 0;
}

static struct message *post_result(struct node *node, unsigned life, int world, double wait,
                                   struct kv_result result)
{
    struct message message = {
        .kind = KV_RESULT, .due = wait, .to = node, .life = life, .world = world, .result = result};
    return network_post(node->cluster, message);
}

static void send_record(void *context, const char *name, uint64_t revision, struct text value)
{
    struct node *node = context;
    int world = world_number(name);
    if (!reaches_nats(node)) {
        post_result(node, node->life, world, 0, (struct kv_result){.error = "no server"});
        return;
    }
    struct message request = {
        .kind = KV_REQUEST, .from = node, .life = node->life, .world = world, .revision = revision};
    /* It arrives all the same: at once, or seconds after its sender has given up. */
    if (is_lost(node->cluster)) {
        request.is_given_up = true;
        request.due = (double)random_below(&node->cluster->random, 2) * 3 * deadline_seconds;
        post_result(node, node->life, world, deadline_seconds,
                    (struct kv_result){.write = value.size ? WRITE_UNKNOWN : WRITE_NOT_STORED,
                                       .error = "timeout"});
    }
    buffer_append_text(&network_post(node->cluster, request)->bytes, value);
}

static void serve_request(struct cluster *cluster, const struct message *request)
{
    struct key *key = &cluster->records[request->world];
    bool is_stored = request->bytes.size && request->revision == key->revision;
    if (is_stored)
        network_store(cluster, key, buffer_text(&request->bytes));
    if (request->is_given_up)
        return;
    struct kv_result result = {.write = is_stored ? WRITE_STORED : WRITE_NOT_STORED,
                               .was_read = !is_stored,
                               .revision = key->revision};
    buffer_append_text(&post_result(request->from, request->life, request->world, 0, result)->bytes,
                       buffer_text(&key->value));
}

static void ask(void *context, struct text name, const char *world)
{
    struct node *node = context;
    struct message question = {.kind = QUESTION,
                               .to = &node->cluster->nodes[name.data[0] - 'a'],
                               .from = node,
                               .life = node->life,
                               .world = world_number(world)};
    if (reaches_nats(node))
        network_post(node->cluster, question);
}

/* NATS itself gives an empty answer for a node that is dead, but not for one that is cut off. */
static void answer(struct cluster *cluster, const struct message *question)
{
    struct node *node = question->to;
    if (node->fleet && !reaches_nats(node))
        return;
    struct message reply = {
        .kind = ANSWER, .to = question->from, .life = question->life, .world = question->world};
    if (node->fleet)
        fleet_pack_answer(node->fleet, cluster_time(cluster), world_name(question->world),
                          &reply.bytes);
    network_post(cluster, reply);
}

struct fleet_network network_for(struct node *node)
{
    return (struct fleet_network){.context = node, .send_record = send_record, .ask = ask};
}

void network_deliver(struct cluster *cluster, const struct message *message)
{
    const struct node *node = message->to;
    const char *world = world_name(message->world);
    struct kv_result result = message->result;
    result.value = buffer_text(&message->bytes);
    if (message->kind == KV_REQUEST)
        serve_request(cluster, message);
    else if (message->kind == QUESTION)
        answer(cluster, message);
    else if (!node->fleet || node->life != message->life)
        return;
    else if (message->kind == KV_RESULT)
        fleet_on_kv_result(node->fleet, cluster_time(cluster), world, &result);
    else if (reaches_nats(node))
        fleet_on_answer(node->fleet, cluster_time(cluster), world, result.value);
}

static void read_changes(struct node *node)
{
    const struct cluster *cluster = node->cluster;
    for (uint64_t revision = node->read_revision + 1; revision <= cluster->revision; revision++) {
        for (int i = 0; i < WORLDS; i++)
            if (cluster->records[i].revision == revision)
                fleet_on_record(node->fleet, cluster_time(cluster), world_name(i), revision,
                                buffer_text(&cluster->records[i].value));
        for (int i = 0; i < NODES; i++)
            if (cluster->reports[i].revision == revision)
                fleet_on_report(node->fleet, cluster_time(cluster), cluster->nodes[i].name,
                                buffer_text(&cluster->reports[i].value));
    }
    node->read_revision = cluster->revision;
}

void network_poll(struct node *node)
{
    struct cluster *cluster = node->cluster;
    struct key *own = &cluster->reports[node - cluster->nodes];
    if (cluster->now < node->next_poll)
        return;
    node->next_poll = cluster->now + poll_seconds + some_delay(cluster);
    if (!reaches_nats(node)) {
        fleet_on_link_down(node->fleet, cluster_time(cluster), "no server");
        return;
    }
    if (!node->has_read_former_report && own->revision)
        fleet_on_former_report(node->fleet, buffer_text(&own->value));
    if (!fleet_is_link_up(node->fleet) || cluster->now >= node->next_report) {
        struct buffer report = {0};
        fleet_pack_report(node->fleet, cluster_time(cluster), &report);
        network_store(cluster, own, buffer_text(&report));
        buffer_free(&report);
        node->next_report = cluster->now + FLEET_REPORT_SECONDS;
        /* As in the daemon, a new bucket is noticed only with a report. */
        if (node->has_read_former_report && node->bucket_number != cluster->bucket_number) {
            fleet_on_new_bucket(node->fleet);
            node->read_revision = 0;
        }
        node->bucket_number = cluster->bucket_number;
    }
    node->has_read_former_report = true;
    if (node->bucket_number == cluster->bucket_number)
        read_changes(node);
    fleet_on_link_up(node->fleet, cluster_time(cluster), cluster->value_bytes_max);
}

/* A few events at a time, so that a node can die halfway through a step's. */
void network_relay(struct node *node)
{
    struct cluster *cluster = node->cluster;
    struct disk *disk = &node->disk;
    if (!reaches_nats(node) || !fleet_is_link_up(node->fleet) ||
        cluster->now < node->relay_stuck_until)
        return;
    for (uint64_t left = random_below(&cluster->random, 6);
         left && disk->relayed < disk->events.count &&
         fleet_may_relay(node->fleet, disk->relayed + 1);
         left--)
        *ARRAY_ADD(&cluster->stream) = disk->events.items[disk->relayed++];
    fleet_on_relayed(node->fleet, disk->relayed);
}
