/* One fault at a time, and how long each may hold an alarm up. */
#include "tests/fleet/fixture.h"

/* World 0 is at node a, and its alarm is on the stream. */
static void begin_raid(bool has_clock)
{
    fixture_begin();
    *game = (struct game){.has_clock = has_clock, .has_raider = true};
    game_connect(cluster, 0, 0);
    cluster_run(cluster, 2);
    ck_assert(stream_has_alarm(cluster, 0));
}

enum fault { NODE_DIES, NODE_FREEZES, GAME_MOVES, NATS_DIES, NATS_HANGS };

static const struct {
    enum fault fault;
    bool has_clock;
    double seconds_max;
} waits[] = {
    {NODE_DIES, false, 0.3},  {NODE_FREEZES, false, 1}, {GAME_MOVES, true, 0.3},
    {GAME_MOVES, false, 1.4}, {NATS_DIES, false, 0.1},  {NATS_HANGS, true, 2.1},
};

START_TEST(the_first_batch_at_another_node_waits_only_so_long)
{
    begin_raid(waits[_i].has_clock);
    if (waits[_i].fault == NODE_DIES)
        node_kill(a);
    a->paused_until = waits[_i].fault == NODE_FREEZES ? INFINITY : 0;
    cluster->nats_down_until = waits[_i].fault == NATS_DIES ? INFINITY : 0;
    cluster->loss = waits[_i].fault == NATS_HANGS;
    game_connect(cluster, 0, 1);
    size_t first = cluster->calls.count;
    cluster_run(cluster, 3);
    const struct sim_call *call = cluster->calls.items[first];
    ck_assert(call->node == b && call->is_answered && call->code == CODE_OK);
    ck_assert_double_le(call->took, waits[_i].seconds_max);
    ck_assert(node_has_online(b, 0));
    fixture_end();
}
END_TEST

START_TEST(a_node_that_lost_its_journal_leaves_no_alarm_open)
{
    bool is_restored = _i & 1;
    bool does_game_go_on = _i & 2;
    begin_raid(true);
    game->has_raider = false;
    cluster_run(cluster, 1);
    struct disk disk = is_restored ? node_back_up(a) : (struct disk){0};
    game->has_raider = true;
    cluster_run(cluster, 2);
    node_kill(a);
    node_replace_disk(a, disk);
    a->cut_off_until = _i & 4 ? cluster->now + 3 : 0;
    node_start(a);
    game->has_raider = false;
    game->is_running = does_game_go_on;
    cluster_run(cluster, OFFLINE_AFTER + 5);
    ck_assert(!stream_has_alarm(cluster, 0));
    ck_assert(stored_record().is_open == does_game_go_on);
    fixture_end();
}
END_TEST

START_TEST(a_plain_restart_keeps_its_epoch)
{
    begin_raid(true);
    size_t events = cluster->stream.count;
    node_kill(a);
    node_start(a);
    cluster_run(cluster, 3 * OFFLINE_AFTER);
    ck_assert_uint_eq(stored_record().epoch, 1);
    ck_assert_uint_eq(cluster->stream.count, events);
    fixture_end();
}
END_TEST

START_TEST(a_clear_that_dies_with_its_node_is_made_up_for)
{
    begin_raid(true);
    a->relay_stuck_until = INFINITY;
    game->is_running = false;
    cluster_run(cluster, OFFLINE_AFTER + 2);
    ck_assert(!stored_record().status.is_online && stream_has_alarm(cluster, 0));
    node_kill(a);
    cluster_run(cluster, 2 * OFFLINE_AFTER);
    ck_assert(!stream_has_alarm(cluster, 0));
    fixture_end();
}
END_TEST

START_TEST(a_world_that_went_offline_is_left_alone)
{
    begin_raid(true);
    game->is_running = false;
    cluster_run(cluster, OFFLINE_AFTER + 2);
    uint64_t revision = cluster->records[0].revision;
    node_kill(a);
    cluster_run(cluster, 3 * OFFLINE_AFTER);
    ck_assert_uint_eq(cluster->records[0].revision, revision);
    fixture_end();
}
END_TEST

START_TEST(epochs_go_on_in_a_new_bucket_though_no_node_holds_the_world)
{
    begin_raid(true);
    game_connect(cluster, 0, 1);
    cluster_run(cluster, 2);
    game->is_running = false;
    node_kill(a);
    node_kill(b);
    network_lose_bucket(cluster);
    cluster_run(cluster, FLEET_REPORT_SECONDS + 1);
    ck_assert_uint_eq(stored_record().epoch, 2);
    node_replace_disk(a, (struct disk){0});
    node_start(a);
    game_connect(cluster, 0, 0);
    cluster_run(cluster, 3);
    ck_assert_uint_eq(stored_record().epoch, 3);
    fixture_end();
}
END_TEST

START_TEST(what_a_gap_hid_is_put_right)
{
    bool is_raided = _i == 0;
    begin_raid(true);
    game->has_raider = !is_raided;
    cluster_run(cluster, 2);
    a->relay_stuck_until = cluster->now + OFFLINE_AFTER + 2;
    game->has_raider = is_raided;
    game->is_running = _i < 2;
    cluster_run(cluster, OFFLINE_AFTER + 1);
    a->disk.relayed = a->disk.events.count;
    fleet_on_gap(a->fleet);
    cluster_run(cluster, OFFLINE_AFTER + 3);
    ck_assert(stream_has_alarm(cluster, 0) == is_raided);
    fixture_end();
}
END_TEST

TEST_CASE(failover)
{
    ADD_TABLE_TEST(tests, the_first_batch_at_another_node_waits_only_so_long, waits);
    tcase_add_loop_test(tests, a_node_that_lost_its_journal_leaves_no_alarm_open, 0, 8);
    tcase_add_test(tests, a_plain_restart_keeps_its_epoch);
    tcase_add_test(tests, a_clear_that_dies_with_its_node_is_made_up_for);
    tcase_add_test(tests, a_world_that_went_offline_is_left_alone);
    tcase_add_test(tests, epochs_go_on_in_a_new_bucket_though_no_node_holds_the_world);
    tcase_add_loop_test(tests, what_a_gap_hid_is_put_right, 0, 3);
}
