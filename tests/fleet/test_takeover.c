/* When `online` says that the alarms of earlier epochs may never be cleared. */
#include "tests/fleet/fixture.h"

static bool last_online_is_takeover(const struct node *node)
{
    size_t i = node->disk.events.count - 1;
    while (node->disk.events.items[i].type != EVENT_ONLINE)
        i--;
    return node->disk.events.items[i].is_takeover;
}

START_TEST(online_is_a_takeover_after_an_epoch_of_another_journal)
{
    play_at(a);
    ck_assert(!last_online_is_takeover(a));
    play_at(b);
    ck_assert(last_online_is_takeover(b));
    game->is_running = false;
    cluster_run(cluster, 2 * OFFLINE_AFTER);
    play_at(b);
    ck_assert(!last_online_is_takeover(b));
    node_kill(b);
    node_replace_disk(b, (struct disk){0});
    node_start(b);
    play_at(b);
    ck_assert(last_online_is_takeover(b));
}
END_TEST

START_TEST(online_is_a_takeover_after_a_restore)
{
    play_at(a);
    game->is_running = false;
    struct disk backup = node_back_up(a);
    node_kill(a);
    node_replace_disk(a, backup);
    node_start(a);
    play_at(a);
    ck_assert(last_online_is_takeover(a));
}
END_TEST

START_TEST(online_is_a_takeover_when_a_game_comes_back_without_nats)
{
    play_at(a);
    cluster->nats_down_until = INFINITY;
    play_at(b);
    node_kill(b);
    play_at(a);
    ck_assert(last_online_is_takeover(a));
}
END_TEST

TEST_CASE(takeover)
{
    tcase_add_checked_fixture(tests, fixture_begin, fixture_end);
    tcase_add_test(tests, online_is_a_takeover_after_an_epoch_of_another_journal);
    tcase_add_test(tests, online_is_a_takeover_after_a_restore);
    tcase_add_test(tests, online_is_a_takeover_when_a_game_comes_back_without_nats);
}
