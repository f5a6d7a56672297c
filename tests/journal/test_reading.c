/* Pages by time, forward and backward, against a plain list of the events' times. */
#include "lib/codec/unpack.h"
#include "tests/journal/fixture.h"
#include "tests/support/suite.h"

enum { EVENTS = 20000, BLOCK_EVENTS = 500 };

/* The clock is set back in the middle. */
static uint64_t time_of(uint64_t seq)
{
    return 1000000 + (seq <= 12000 ? seq : seq - 9000);
}

static void fill(struct fixture *fixture)
{
    fixture_open(fixture);
    for (uint64_t seq = 1; seq <= EVENTS; seq++) {
        fixture_add(fixture, "w", "p", time_of(seq));
        if (seq % BLOCK_EVENTS == 0)
            fixture_commit(fixture);
    }
}

static bool is_wanted(struct query query, uint64_t seq, uint64_t damaged_seq)
{
    return time_of(seq) >= query.since_ms && time_of(seq) <= query.until_ms &&
           (seq > damaged_seq || seq + BLOCK_EVENTS <= damaged_seq);
}

/* Returns how many pages had a gap. */
static int check_query(struct fixture *fixture, struct query query, uint64_t damaged_seq)
{
    int gaps = 0;
    size_t count = 0;
    uint64_t last = query.is_backward ? EVENTS + 1 : 0;
    for (uint64_t cursor = last; query.is_backward ? cursor > 1 : cursor < EVENTS;) {
        struct event_page page = fixture_read(fixture, query, cursor);
        struct arena arena = {0};
        bool is_right = page.next != cursor;
        for (struct text rest = buffer_text(&page.events); rest.size > 0; count++) {
            struct value event = {0};
            uint64_t seq = 0;
            unpack_value(&rest, SIZE_MAX, &arena, &event);
            value_natural(value_find(&event, "seq"), &seq);
            is_right &=
                is_wanted(query, seq, damaged_seq) && (query.is_backward ? seq < last : seq > last);
            last = seq;
        }
        ck_assert(is_right);
        gaps += page.has_gap;
        cursor = page.next;
        arena_free(&arena);
        buffer_free(&page.events);
    }
    for (uint64_t seq = 1; seq <= EVENTS; seq++)
        count -= is_wanted(query, seq, damaged_seq);
    ck_assert_uint_eq(count, 0);
    return gaps;
}

START_TEST(a_time_gives_its_events_in_either_direction)
{
    struct fixture fixture;
    fill(&fixture);
    struct filter *filter = filter_new();
    uint64_t seed = 1;
    for (int i = 0; i < 24; i++) {
        if (i == 8)
            fixture_reopen(&fixture, "");
        struct query query = query_for(filter);
        query.is_backward = i % 2;
        query.since_ms = 999000 + random_below(&seed, 14000);
        query.until_ms = query.since_ms + random_below(&seed, 1500);
        query.count_max = 100 + random_below(&seed, 900);
        ck_assert_int_eq(check_query(&fixture, query, 0), 0);
    }
    filter_free(filter);
    fixture_close(&fixture);
}
END_TEST

START_TEST(damage_hides_its_own_block_alone)
{
    struct fixture fixture;
    fill(&fixture);
    fixture_reopen(&fixture, "UPDATE runs SET events = zeroblob(9) WHERE last_seq = 7000");
    struct filter *filter = filter_new();
    struct query query = query_for(filter);
    query.is_backward = _i;
    ck_assert_int_eq(check_query(&fixture, query, 7000), 1);
    ck_assert_uint_eq(journal_skip_gap(&fixture.journal, 6499), 6499);
    ck_assert_uint_eq(journal_skip_gap(&fixture.journal, 6500), _i ? 6500 : 7000);
    filter_free(filter);
    fixture_close(&fixture);
}
END_TEST

START_TEST(cursors_that_move_or_go_are_stored)
{
    struct fixture fixture;
    fixture_open(&fixture);
    struct journal *journal = &fixture.journal;
    journal_set_cursor(journal, "still", INT64_MAX);
    journal_set_cursor(journal, "moves", 1);
    journal_set_cursor(journal, "goes", 1);
    fixture_reopen(&fixture, "");
    journal_set_cursor(journal, "moves", 2);
    journal_remove_cursor(journal, "goes");
    fixture_reopen(&fixture, "");
    ck_assert_uint_eq(journal_cursor(journal, "still", 0), INT64_MAX);
    ck_assert_uint_eq(journal_cursor(journal, "moves", 0), 2);
    ck_assert(!journal_find_cursor(journal, "goes", &(uint64_t){0}));
    fixture_close(&fixture);
}
END_TEST

TEST_CASE(reading)
{
    tcase_add_test(tests, a_time_gives_its_events_in_either_direction);
    tcase_add_loop_test(tests, damage_hides_its_own_block_alone, 0, 2);
    tcase_add_test(tests, cursors_that_move_or_go_are_stored);
}
