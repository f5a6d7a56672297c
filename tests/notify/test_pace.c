#include "daemon/notify/pace.h"
#include "tests/support/suite.h"

START_TEST(failures_back_off_up_to_a_limit_and_success_ends_it)
{
    static const double waits[] = {0.25, 0.5, 1, 2, 4, 8, 16, 30, 30};
    struct pace pace = {0};
    double now = 100;
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        ck_assert(pace_allows(&pace, now));
        pace_note(&pace, WEBHOOK_JSON, &(struct answer){.status = i % 2 ? 500 : 0}, now);
        now += waits[i];
        ck_assert(!pace_allows(&pace, now - 0.01));
    }
    pace_note(&pace, WEBHOOK_JSON, &(struct answer){.status = 204}, now);
    ck_assert(pace_allows(&pace, now));
    pace_note(&pace, WEBHOOK_JSON, &(struct answer){.status = 500}, now);
    ck_assert(pace_allows(&pace, now + waits[0]));
}
END_TEST

static const struct {
    enum webhook_format format;
    long status;
    double asked_seconds, wait_seconds;
} answers[] = {
    {WEBHOOK_DISCORD, 200, 0, 0.5},     {WEBHOOK_DISCORD, 200, 2, 2},
    {WEBHOOK_DISCORD, 429, 64.5, 64.5}, {WEBHOOK_JSON, 429, -5, 0.25},
    {WEBHOOK_JSON, 503, 1e300, 3600},   {WEBHOOK_JSON, 404, 0, 0.25},
    {WEBHOOK_JSON, 302, 0, 0.25},
};

START_TEST(the_endpoint_sets_the_pace)
{
    struct pace pace = {0};
    struct answer answer = {.status = answers[_i].status,
                            .asked_seconds = answers[_i].asked_seconds};
    pace_note(&pace, answers[_i].format, &answer, 10);
    ck_assert(!pace_allows(&pace, 9.99 + answers[_i].wait_seconds));
    ck_assert(pace_allows(&pace, 10 + answers[_i].wait_seconds));
}
END_TEST

START_TEST(a_url_that_discord_does_not_know_is_left_alone)
{
    struct pace pace = {0};
    pace_note(&pace, WEBHOOK_DISCORD, &(struct answer){.status = _i ? 404 : 401}, 0);
    ck_assert(!pace_allows(&pace, 1e9));
}
END_TEST

TEST_CASE(pace)
{
    tcase_add_test(tests, failures_back_off_up_to_a_limit_and_success_ends_it);
    ADD_TABLE_TEST(tests, the_endpoint_sets_the_pace, answers);
    tcase_add_loop_test(tests, a_url_that_discord_does_not_know_is_left_alone, 0, 2);
}
