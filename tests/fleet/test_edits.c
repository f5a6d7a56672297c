/* Edits that a node cannot read, and captures that the bucket hears of late. */
#include "tests/fleet/fixture.h"

static void begin(void)
{
    fixture_begin();
    game_connect(cluster, 0, 0);
    cluster_run(cluster, 1);
}

static enum code edit(struct node *node, const char *zone, const char *owner)
{
    const struct sim_call *call = node_edit(node, 0, zone, owner);
    cluster_run(cluster, 1);
    ck_assert(call->is_answered);
    return call->code;
}

START_TEST(edits_in_a_newer_format_are_left_alone)
{
    ck_assert_int_eq(edit(a, "camp", NULL), CODE_OK);
    struct world_record newer = stored_record();
    newer.edits = TEXT("\x7f of a later release");
    newer.edits_version++;
    struct buffer bytes = {0};
    world_record_pack(&bytes, &newer);
    network_store(cluster, &cluster->records[0], buffer_text(&bytes));
    buffer_free(&bytes);

    ck_assert_int_eq(edit(a, "hut", NULL), CODE_STORAGE);
    cluster->games[0].run++;
    cluster->games[0].has_raider = true;
    cluster_run(cluster, 2);
    game_connect(cluster, 0, 1);
    cluster_run(cluster, 2);
    ck_assert(stream_has_alarm(cluster, 0) && node_has_online(b, 0));
    ck_assert(text_equal(stored_record().edits, newer.edits));
    ck_assert_uint_eq(stored_record().edits_version, newer.edits_version);
    ck_assert_ptr_nonnull(node_zone_owner(b, 0, "camp"));
}
END_TEST

START_TEST(no_edits_are_written_while_a_node_could_not_read_them)
{
    struct buffer report = {0};
    struct pack_open map = pack_open_map(&report);
    pack_natural(pack_key(&map, "at"), cluster_time(cluster).unix_ms);
    pack_close(&map);
    node_kill(c);
    network_store(cluster, &cluster->reports[2], buffer_text(&report));
    buffer_free(&report);
    cluster_run(cluster, 1);
    uint64_t version = stored_record().edits_version;
    ck_assert_int_eq(edit(a, "camp", NULL), CODE_STORAGE);
    cluster->games[0].town_attacker = "green";
    cluster_run(cluster, 4);
    ck_assert_str_eq(node_zone_owner(a, 0, "town"), "green");
    ck_assert_uint_eq(stored_record().edits_version, version);
    node_start(c);
    cluster_run(cluster, 2);
    ck_assert_str_eq(node_zone_owner(c, 0, "town"), "green");
    ck_assert_int_eq(edit(a, "camp", NULL), CODE_OK);
}
END_TEST

START_TEST(a_bucket_is_refilled_with_the_edits_of_a_world_that_never_ran)
{
    node_kill(c);
    node_edit(a, 1, "camp", NULL);
    cluster_run(cluster, 1);
    node_kill(a);
    node_kill(b);
    network_lose_bucket(cluster);
    node_start(b);
    node_start(c);
    cluster_run(cluster, 2);
    ck_assert_ptr_nonnull(node_zone_owner(c, 1, "camp"));
}
END_TEST

enum meanwhile { NOTHING, OTHER_EDIT, GAME_MOVES, OWNER_IS_SET, NEW_MISSION, NODE_RESTARTS };

static const struct {
    enum meanwhile meanwhile;
    const char *owner;
} late_captures[] = {
    {NOTHING, "green"},     {OTHER_EDIT, "green"}, {GAME_MOVES, "green"},
    {OWNER_IS_SET, "pink"}, {NEW_MISSION, "grey"}, {NODE_RESTARTS, "green"},
};

START_TEST(a_capture_without_nats_is_stored_afterwards)
{
    enum meanwhile meanwhile = late_captures[_i].meanwhile;
    a->cut_off_until = INFINITY;
    game->town_attacker = "green";
    cluster_run(cluster, 4);
    game->town_attacker = NULL;
    cluster_run(cluster, 1);
    ck_assert_str_eq(node_zone_owner(a, 0, "town"), "green");
    if (meanwhile != NOTHING)
        ck_assert_int_eq(edit(b, "camp", NULL), CODE_OK);
    if (meanwhile == OWNER_IS_SET)
        ck_assert_int_eq(edit(b, "town", "pink"), CODE_OK);
    game->run += meanwhile == NEW_MISSION;
    if (meanwhile == GAME_MOVES || meanwhile == NEW_MISSION)
        game_connect(cluster, 0, 1);
    if (meanwhile == NODE_RESTARTS) {
        node_kill(a);
        node_start(a);
    }
    cluster_run(cluster, 2);
    a->cut_off_until = 0;
    cluster_run(cluster, 3);
    for (struct node *node = a; node <= c; node++) {
        ck_assert_str_eq(node_zone_owner(node, 0, "town"), late_captures[_i].owner);
        ck_assert((node_zone_owner(node, 0, "camp") != NULL) == (meanwhile != NOTHING));
    }
}
END_TEST

TEST_CASE(edits)
{
    tcase_add_checked_fixture(tests, begin, fixture_end);
    tcase_add_test(tests, edits_in_a_newer_format_are_left_alone);
    tcase_add_test(tests, no_edits_are_written_while_a_node_could_not_read_them);
    tcase_add_test(tests, a_bucket_is_refilled_with_the_edits_of_a_world_that_never_ran);
    ADD_TABLE_TEST(tests, a_capture_without_nats_is_stored_afterwards, late_captures);
}
