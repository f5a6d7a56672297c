#include "daemon/webhooks/outbox.h"
#include "proto/event_encode.h"
#include "tests/support/suite.h"

static struct outbox outbox;
static struct buffer shown; /* the bodies that were accepted */
static uint64_t after;
static double now;

/* Three alarms, of which the second has a rude name for its zone and its intruder. */
static void set_up(void)
{
    static const struct zone zones[] = {{.id = "first"}, {.id = "rudezone"}, {.id = "third"}};
    outbox = (struct outbox){.title = "webhook"};
    after = 0;
    for (size_t i = 0; i < COUNT_OF(zones); i++)
        event_pack(&outbox.queue,
                   &(struct event){.seq = i + 1,
                                   .type = i == 1 ? EVENT_BREACH : EVENT_ALARM,
                                   .zone = &zones[i],
                                   .entity = i == 1 ? TEXT("rudeplayer") : TEXT("polite")},
                   0);
}

static void tear_down(void)
{
    buffer_free(&outbox.queue);
    buffer_free(&shown);
}

/* Makes up to `attempts` posts to a Discord that refuses any body with `word` in it. */
static void post(const char *word, size_t attempts)
{
    for (; attempts > 0 && outbox.queue.size; attempts--) {
        now = outbox.backoff.not_before;
        struct buffer body = {0};
        outbox_compose(&outbox, (struct message_options){.format = WEBHOOK_DISCORD, .after = after},
                       &body);
        bool is_refused = strstr(buffer_string(&body), word);
        if (!is_refused)
            buffer_append_text(&shown, buffer_text(&body));
        buffer_free(&body);
        struct http_response response = {.status = is_refused ? 400 : 200, .error_code = 200000};
        size_t done = outbox_take_response(&outbox, WEBHOOK_DISCORD, &response, now);
        buffer_consume(&outbox.queue, done);
        after = done ? outbox.extent.last_seq : after;
    }
}

static const struct {
    const char *refused, *said;
} refusals[] = {
    {"rudeplayer", "**Breach** at **rudezone**: someone"},
    {"rude", "**Breach** at a zone whose name Discord refuses"},
    {"Breach", "refused a message from Picket (code 200000). It may have been an alarm"},
};

START_TEST(a_refused_line_is_told_as_far_as_it_can_be_and_holds_up_nothing)
{
    post(refusals[_i].refused, 10);
    ck_assert_uint_eq(outbox.queue.size, 0);
    const char *first = strstr(buffer_string(&shown), "**first**: polite");
    const char *second = first ? strstr(first, refusals[_i].said) : NULL;
    ck_assert_msg(second && strstr(second, "**third**: polite"), "%s", shown.data);
    ck_assert_double_le(now, 5);
}
END_TEST

START_TEST(a_channel_that_refuses_everything_loses_nothing_and_is_asked_seldom)
{
    size_t waiting = outbox.queue.size;
    post("content", 100 + (size_t)_i);
    ck_assert_uint_eq(outbox.queue.size, waiting);
    ck_assert_double_ge(now, 500);
    post("nothing", 4);
    ck_assert_uint_eq(outbox.queue.size, 0);
    ck_assert_ptr_nonnull(strstr(buffer_string(&shown), "rudeplayer"));
    ck_assert_ptr_nonnull(strstr(strstr(shown.data, "**Alarm**"), "**Breach**"));
}
END_TEST

TEST_CASE(outbox)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_TABLE_TEST(tests, a_refused_line_is_told_as_far_as_it_can_be_and_holds_up_nothing,
                   refusals);
    tcase_add_loop_test(tests, a_channel_that_refuses_everything_loses_nothing_and_is_asked_seldom,
                        0, 4);
}
