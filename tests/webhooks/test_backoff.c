#include "daemon/webhooks/backoff.h"
#include "tests/support/suite.h"

START_TEST(failures_back_off_up_to_a_limit_and_success_ends_it)
{
    static const double waits[] = {0.25, 0.5, 1, 2, 4, 8, 16, 30, 30};
    struct backoff backoff = {0};
    double now = 100;
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        ck_assert(backoff_allows(&backoff, now));
        backoff_note(&backoff, WEBHOOK_JSON, &(struct http_response){.status = i % 2 ? 500 : 0},
                     now);
        now += waits[i];
        ck_assert(!backoff_allows(&backoff, now - 0.01));
    }
    backoff_note(&backoff, WEBHOOK_JSON, &(struct http_response){.status = 204}, now);
    ck_assert(backoff_allows(&backoff, now));
    backoff_note(&backoff, WEBHOOK_JSON, &(struct http_response){.status = 500}, now);
    ck_assert(backoff_allows(&backoff, now + waits[0]));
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
    struct backoff backoff = {0};
    struct http_response response = {.status = answers[_i].status,
                                     .asked_seconds = answers[_i].asked_seconds};
    backoff_note(&backoff, answers[_i].format, &response, 10);
    ck_assert(!backoff_allows(&backoff, 9.99 + answers[_i].wait_seconds));
    ck_assert(backoff_allows(&backoff, 10 + answers[_i].wait_seconds));
}
END_TEST

START_TEST(a_url_that_discord_does_not_know_is_left_alone)
{
    struct backoff backoff = {0};
    backoff_note(&backoff, WEBHOOK_DISCORD, &(struct http_response){.status = _i ? 404 : 401}, 0);
    ck_assert(!backoff_allows(&backoff, 1e9));
}
END_TEST

TEST_CASE(backoff)
{
    tcase_add_test(tests, failures_back_off_up_to_a_limit_and_success_ends_it);
    ADD_TABLE_TEST(tests, the_endpoint_sets_the_pace, answers);
    tcase_add_loop_test(tests, a_url_that_discord_does_not_know_is_left_alone, 0, 2);
}
