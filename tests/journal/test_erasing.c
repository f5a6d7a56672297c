/* What is pruned or forgotten leaves no bytes behind. Blocks are of many sizes, so that SQLite
 * moves rows about within its pages. */
#include "daemon/journal/forget.h"
#include "tests/journal/fixture.h"
#include "tests/support/suite.h"

enum { BLOCKS = 250, PLAYERS = 12 };

static const char *name_of(uint64_t number)
{
    static char name[32];
    snprintf(name, sizeof name, "player<%ju>", (uintmax_t)number);
    return name;
}

START_TEST(a_pruned_event_leaves_no_trace)
{
    struct fixture fixture;
    fixture_open(&fixture);
    uint64_t seed = (uint64_t)_i;
    for (uint64_t block = 1; block <= BLOCKS; block++) {
        for (uint64_t left = 1 + random_below(&seed, 12); left > 0; left--)
            fixture_add(&fixture, "w", name_of(block), block);
        fixture_commit(&fixture);
    }
    for (uint64_t block = 1; block <= BLOCKS;) {
        uint64_t kept = block + 1 + random_below(&seed, 8);
        fixture.journal.retention.keep.from_ms = kept;
        journal_erase(&fixture.journal);
        fixture_commit(&fixture);
        for (; block < kept; block++)
            ck_assert_msg(!fixture_has_bytes(&fixture, name_of(block)), "%s", name_of(block));
    }
    ck_assert_uint_eq(fixture.journal.pruned_seq, fixture.journal.stored_seq);
    fixture_close(&fixture);
}
END_TEST

static void on_forgotten(struct forget_request *request)
{
    request->done = NULL;
}

static struct forget_request request_for(const char *entity)
{
    return (struct forget_request){
        "w", {text_of(entity), TEXT("a-name-of-another-length"), true}, .done = on_forgotten};
}

static void forget(struct fixture *fixture, const char *entity)
{
    struct forget_request request = request_for(entity);
    journal_forget(&fixture->journal, &request);
    while (request.done)
        fixture_turn(fixture);
    ck_assert_ptr_null(request.failure);
}

static size_t count_events_of(struct fixture *fixture, const char *entity)
{
    struct filter *filter = filter_new();
    filter_add(filter, FILTER_ENTITIES, text_of(entity));
    size_t count = 0;
    for (uint64_t next = 0; next < fixture->journal.stored_seq;) {
        struct event_page page = fixture_read(fixture, query_for(filter), next);
        count += page.count;
        next = page.next;
        buffer_free(&page.events);
    }
    filter_free(filter);
    return count;
}

START_TEST(a_forgotten_entity_leaves_no_trace_and_keeps_its_seqs)
{
    struct fixture fixture;
    fixture_open(&fixture);
    uint64_t seed = 2;
    for (uint64_t block = 1; block <= BLOCKS; block++) {
        for (uint64_t left = 1 + random_below(&seed, 12); left > 0; left--)
            fixture_add(&fixture, "w", name_of(random_below(&seed, PLAYERS)), block);
        fixture_commit(&fixture);
    }
    for (uint64_t player = 0; player < PLAYERS; player++) {
        ck_assert(fixture_has_bytes(&fixture, name_of(player)));
        forget(&fixture, name_of(player));
        ck_assert_msg(!fixture_has_bytes(&fixture, name_of(player)), "%s", name_of(player));
    }
    ck_assert_uint_eq(count_events_of(&fixture, "a-name-of-another-length"),
                      fixture.journal.stored_seq);
    fixture_reopen(&fixture, "");
    ck_assert_uint_eq(count_events_of(&fixture, "a-name-of-another-length"),
                      fixture.journal.stored_seq);
    fixture_close(&fixture);
}
END_TEST

START_TEST(forgetting_keeps_to_its_world_and_entity)
{
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_add(&fixture, "w", "ann", 1);
    fixture_add(&fixture, "w", "anne", 1);
    fixture_add(&fixture, "w", "bob", 1);
    fixture_add(&fixture, "other", "ann", 1);
    struct forget_request ann = request_for("ann"), bob = request_for("bob");
    journal_forget(&fixture.journal, &ann);
    journal_forget(&fixture.journal, &bob);
    fixture_add(&fixture, "w", "bob", 2);
    while (ann.done || bob.done)
        fixture_turn(&fixture);
    fixture_reopen(&fixture, "");
    ck_assert_uint_eq(count_events_of(&fixture, "a-name-of-another-length"), 2);
    ck_assert_uint_eq(count_events_of(&fixture, "ann"), 1);
    ck_assert_uint_eq(count_events_of(&fixture, "anne"), 1);
    ck_assert_uint_eq(count_events_of(&fixture, "bob"), 1);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_damaged_block_is_forgotten_whole)
{
    struct fixture fixture;
    fixture_open(&fixture);
    fixture_add(&fixture, "w", "secret-agent", 1);
    fixture_reopen(&fixture, "UPDATE runs SET checksum = 1");
    forget(&fixture, "secret-agent");
    ck_assert(!fixture_has_bytes(&fixture, "secret-agent"));
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_stop_ends_forgetting_with_a_failure)
{
    struct fixture fixture;
    fixture_open(&fixture);
    struct forget_request request = request_for("ann");
    journal_forget(&fixture.journal, &request);
    fixture_close(&fixture);
    ck_assert(!request.done && strstr(request.failure, "stopping"));
}
END_TEST

TEST_CASE(erasing)
{
    /* Seed 10 leaves a trace that only scrub_vfs.c takes away. */
    tcase_add_loop_test(tests, a_pruned_event_leaves_no_trace, 8, 12);
    tcase_add_test(tests, a_forgotten_entity_leaves_no_trace_and_keeps_its_seqs);
    tcase_add_test(tests, forgetting_keeps_to_its_world_and_entity);
    tcase_add_test(tests, a_damaged_block_is_forgotten_whole);
    tcase_add_test(tests, a_stop_ends_forgetting_with_a_failure);
}
