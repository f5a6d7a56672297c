/* Edits that are made without the bucket, and meet the fleet's afterwards. */
#include <stdio.h>

#include "lib/engine/query.h"
#include "tests/fleet/fixture.h"

static const struct sim_request issue_token = {.edit = ISSUE_TOKEN, .name = "clan"},
                                revoke_token = {.edit = REVOKE_TOKEN, .name = "clan"},
                                add_camp = {.name = "camp"},
                                delete_camp = {.edit = DELETE_ZONE, .name = "camp"},
                                widen_town = {.name = "town", .ring = 7};

static enum code try_edit(struct node *node, struct sim_request request)
{
    const struct sim_call *call = node_request(node, 0, request);
    cluster_run(cluster, 0.5);
    ck_assert(call->is_answered);
    return call->code;
}

static void edit(struct node *node, struct sim_request request)
{
    ck_assert_int_eq(try_edit(node, request), CODE_OK);
}

static void take_town(const char *faction)
{
    game->town_attacker = faction;
    cluster_run(cluster, 4);
    game->town_attacker = NULL;
    cluster_run(cluster, 1);
    ck_assert_str_eq(node_zone_owner(&cluster->nodes[game->node], 0, "town"), faction);
}

static void cut_off(struct node *node)
{
    node->cut_off_until = INFINITY;
    cluster_run(cluster, 1);
}

static void reconnect(struct node *node)
{
    node->cut_off_until = 0;
    cluster_run(cluster, 5);
}

static void restart(struct node *node)
{
    node_start(node);
    cluster_run(cluster, 5);
}

static void check_owner(const char *zone, const char *owner)
{
    for (const struct node *node = a; node <= c; node++)
        ck_assert_pstr_eq(node_zone_owner(node, 0, zone), owner);
}

static void check_token(bool is_there)
{
    for (const struct node *node = a; node <= c; node++)
        ck_assert_msg(node_has_token(node, 0, "clan") == is_there, "at node %s", node->name);
}

static void check_town_is_widened(void)
{
    for (const struct node *node = a; node <= c; node++) {
        struct world_view view;
        query_world(node->engine, world_name(0), &view);
        ck_assert_double_eq(world_zones_zone(view.zones, "town")->ring, widen_town.ring);
    }
}

enum fleet_before { IS_IDLE, HAS_THE_GAME, HAS_EDITS, FLEET_BEFORE_COUNT };

START_TEST(a_lone_daemon_brings_its_edits_along)
{
    node_kill(a);
    node_edit_alone(a, 0, add_camp);
    node_edit_alone(a, 0, issue_token);
    node_edit_alone(a, 0, (struct sim_request){.name = "town", .owner = "pink"});
    node_edit_alone(a, 0, (struct sim_request){.name = "base", .owner = "pink"});
    if (_i != IS_IDLE)
        play_at(b);
    if (_i == HAS_EDITS) {
        edit(b, widen_town);
        edit(b, (struct sim_request){.name = "base", .owner = "teal"});
    }
    restart(a);
    check_token(true);
    check_owner("camp", "");
    check_owner("town", "pink");
    check_owner("base", _i == HAS_EDITS ? "teal" : "pink");
    if (_i == HAS_EDITS)
        check_town_is_widened();
}
END_TEST

START_TEST(what_is_removed_outside_the_fleet_stays_removed)
{
    if (_i != IS_IDLE)
        play_at(a);
    edit(a, issue_token);
    edit(a, add_camp);
    node_kill(a);
    node_edit_alone(a, 0, revoke_token);
    node_edit_alone(a, 0, delete_camp);
    node_edit_alone(a, 0, revoke_token); /* a start with no edits left must not forget the world */
    if (_i == HAS_EDITS)
        edit(b, widen_town);
    restart(a);
    check_token(false);
    check_owner("camp", NULL);
    if (_i == HAS_EDITS)
        check_town_is_widened();
}
END_TEST

START_TEST(a_node_that_rejoins_does_not_bring_back_what_the_fleet_removed)
{
    edit(a, issue_token);
    node_kill(a);
    node_edit_alone(a, 0, add_camp);
    edit(b, revoke_token);
    restart(a);
    check_token(false);
    check_owner("camp", "");
}
END_TEST

/* It is restored at its own node after more edits, or given to a node that joins later. */
START_TEST(a_backup_from_before_the_fleet_does_not_bring_back_a_token)
{
    struct node *restored = _i ? c : a;
    node_kill(c);
    cluster->reports[c - a].revision = 0;
    node_kill(a);
    node_edit_alone(a, 0, issue_token);
    struct disk backup = node_back_up(a);
    if (restored == a)
        node_edit_alone(a, 0, add_camp);
    restart(a);
    ck_assert(node_has_token(b, 0, "clan"));
    edit(b, revoke_token);
    if (restored == a) {
        node_start(c);
        node_kill(a);
    }
    node_replace_disk(restored, backup);
    restart(restored);
    check_token(false);
}
END_TEST

START_TEST(an_edit_that_is_stored_during_a_capture_can_be_undone_elsewhere)
{
    play_at(a);
    game->town_attacker = "green";
    cluster_run(cluster, 1);
    const struct sim_call *call = node_request(a, 0, issue_token);
    uint64_t revision = cluster->records[0].revision;
    while (cluster->records[0].revision == revision)
        cluster_run(cluster, TICK_SECONDS);
    /* The bucket's answer is held up. */
    for (size_t i = 0; i < cluster->messages.count; i++)
        if (cluster->messages.items[i].kind == KV_RESULT)
            cluster->messages.items[i].due += 3;
    a->cut_off_until = INFINITY;
    cluster_run(cluster, 4);
    ck_assert(call->is_answered && call->code == CODE_OK);
    edit(b, revoke_token);
    reconnect(a);
    check_token(false);
    check_owner("town", "green");
}
END_TEST

START_TEST(an_old_copy_that_refills_the_bucket_undoes_nothing)
{
    play_at(a);
    edit(a, issue_token);
    node_kill(b);
    node_kill(c);
    edit(a, revoke_token);
    edit(a, add_camp);
    node_kill(a);
    network_lose_bucket(cluster);
    restart(b);
    restart(c);
    for (int run = 0; run < 3; run++) {
        game->run++;
        take_town("green");
    }
    edit(b, widen_town);
    restart(a);
    check_token(false);
    check_owner("camp", "");
    check_owner("town", "green");
    check_town_is_widened();
}
END_TEST

START_TEST(a_reset_without_nats_outlasts_an_edit_elsewhere)
{
    struct node *cut = _i ? c : a;
    play_at(a);
    take_town("green");
    cut_off(cut);
    edit(cut, (struct sim_request){.edit = PLAIN_RESET});
    edit(b, widen_town);
    reconnect(cut);
    check_owner("town", "grey");
    check_town_is_widened();
}
END_TEST

/* In the last two runs, the later capture gives the town back to its lasting owner. */
START_TEST(the_later_of_two_captures_stands_whoever_reconnects_first)
{
    play_at(a);
    if (_i >= 2) {
        edit(a, (struct sim_request){.name = "town", .owner = "violet"});
        edit(a, (struct sim_request){.name = "town", .owner = "grey", .run = "run 0"});
    }
    cut_off(a);
    cut_off(b);
    take_town("green");
    play_at(b);
    take_town("violet");
    reconnect(_i % 2 ? a : b);
    reconnect(_i % 2 ? b : a);
    check_owner("town", "violet");
}
END_TEST

START_TEST(a_backup_does_not_repeat_a_capture_that_was_reverted)
{
    play_at(a);
    cut_off(a);
    game->town_attacker = "green";
    while (strcmp(node_zone_owner(a, 0, "town"), "green") != 0)
        cluster_run(cluster, TICK_SECONDS);
    game->town_attacker = NULL;
    /* Just after the capture it has no stamp yet. */
    cluster_run(cluster, _i);
    struct disk backup = node_back_up(a);
    reconnect(a);
    check_owner("town", "green");
    edit(b, (struct sim_request){.edit = REVERT_ZONE, .name = "town"});
    node_kill(a);
    node_replace_disk(a, backup);
    restart(a);
    check_owner("town", "grey");
}
END_TEST

START_TEST(edits_that_wait_for_a_run_apply_where_it_began_without_nats)
{
    play_at(a);
    cut_off(a);
    edit(b, (struct sim_request){.name = "base", .owner = "pink", .run = "run 1"});
    edit(b, (struct sim_request){.name = "town", .ring = widen_town.ring, .run = "run 1"});
    edit(b, (struct sim_request){.name = "camp", .run = "run 0"});
    game->run++;
    take_town("green");
    reconnect(a);
    check_owner("base", "pink");
    check_owner("town", "green");
    check_owner("camp", NULL);
    check_town_is_widened();
}
END_TEST

START_TEST(a_full_world_takes_removals_and_captures)
{
    cluster->value_bytes_max = 4000;
    play_at(a);
    edit(a, issue_token);
    struct sim_request zone = {0};
    int count = 0;
    do {
        snprintf(zone.name, sizeof zone.name, "z%d", count++);
    } while (count < 1000 && try_edit(a, zone) == CODE_OK);
    ck_assert_int_eq(try_edit(b, zone), CODE_TOO_LARGE);
    edit(b, (struct sim_request){.edit = DELETE_ZONE, .name = "base"});
    take_town("violet");
    edit(c, revoke_token);
    check_owner("base", NULL);
    check_owner("town", "violet");
    check_owner("z0", "");
    check_token(false);
    ck_assert_uint_le(cluster->records[0].value.size, cluster->value_bytes_max);
}
END_TEST

TEST_CASE(merging)
{
    tcase_add_checked_fixture(tests, fixture_begin, fixture_end);
    tcase_add_loop_test(tests, a_lone_daemon_brings_its_edits_along, 0, FLEET_BEFORE_COUNT);
    tcase_add_loop_test(tests, what_is_removed_outside_the_fleet_stays_removed, 0,
                        FLEET_BEFORE_COUNT);
    tcase_add_test(tests, a_node_that_rejoins_does_not_bring_back_what_the_fleet_removed);
    tcase_add_loop_test(tests, a_backup_from_before_the_fleet_does_not_bring_back_a_token, 0, 2);
    tcase_add_test(tests, an_edit_that_is_stored_during_a_capture_can_be_undone_elsewhere);
    tcase_add_test(tests, an_old_copy_that_refills_the_bucket_undoes_nothing);
    tcase_add_loop_test(tests, a_reset_without_nats_outlasts_an_edit_elsewhere, 0, 2);
    tcase_add_loop_test(tests, the_later_of_two_captures_stands_whoever_reconnects_first, 0, 4);
    tcase_add_loop_test(tests, a_backup_does_not_repeat_a_capture_that_was_reverted, 0, 2);
    tcase_add_test(tests, edits_that_wait_for_a_run_apply_where_it_began_without_nats);
    tcase_add_test(tests, a_full_world_takes_removals_and_captures);
}
