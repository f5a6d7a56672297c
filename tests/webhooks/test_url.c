#include "daemon/settings/webhooks.h"
#include "daemon/settings/webhooks_url.h"
#include "lib/base/memory.h"
#include "tests/support/suite.h"

#define HOOKS "https://chat.test/api/webhooks/"

static const char *const prefixes[] = {HOOKS, "http://127.0.0.1:9000/hook"};

/* Nothing here is connected to: the addresses are only compared. */
static const struct {
    const char *typed, *posted;
} urls[] = {
    {HOOKS "1/a-B_c?thread_id=7", HOOKS "1/a-B_c?thread_id=7"},
    {"HTTPS://Chat.TEST:443/api/./x/../web%68ooks/1#part", HOOKS "1"},
    {"http://127.0.0.1:9000/hook", "http://127.0.0.1:9000/hook"},
    {"http://127.0.0.1:9000/hook/wolves", "http://127.0.0.1:9000/hook/wolves"},
    {"http://127.0.0.1:9000/hooks", NULL},
    {"http://127.0.0.1:90001/hook", NULL},
    {"http://127.0.0.1/hook", NULL},
    {"https://127.0.0.1:9000/hook", NULL},
    {"http://chat.test:443/api/webhooks/1", NULL},
    {"https://chat.test:8443/api/webhooks/1", NULL},
    {"https://chat.test.other.test/api/webhooks/1", NULL},
    {"https://otherchat.test/api/webhooks/1", NULL},
    {"https://chat.test@other.test/api/webhooks/1", NULL},
    {"https://other.test@chat.test/api/webhooks/1", NULL},
    {"https://:@chat.test/api/webhooks/1", NULL},
    {"https://other.test\\@chat.test/api/webhooks/1", NULL},
    {"https://other.test#@chat.test/api/webhooks/1", NULL},
    {"https://other.test?" HOOKS, NULL},
    {"https://other.test/" HOOKS, NULL},
    {"https://chat.test%2eother.test/api/webhooks/1", NULL},
    {"https://ch\u0430t.test/api/webhooks/1", NULL},
    {"https://chat.test/API/webhooks/1", NULL},
    {"https://chat.test/api/webhooks", NULL},
    {HOOKS "..", NULL},
    {HOOKS "../users", NULL},
    {HOOKS "1/../../users?/api/webhooks/", NULL},
    {HOOKS "%2e%2E/users", NULL},
    {HOOKS ".%2e", NULL},
    {HOOKS "..%2fusers", NULL},
    {HOOKS "%252e%252e/users", NULL},
    {HOOKS "..%5cusers", NULL},
    {HOOKS "..\\users", NULL},
    {HOOKS "..;/users", NULL},
    {HOOKS "/../users", HOOKS "users"},
    {HOOKS "/users", NULL},
    {HOOKS "..%00/users", NULL},
    {HOOKS "..%20/users", NULL},
    {HOOKS "..%3f", NULL},
    {HOOKS "%c0%ae%c0%ae/users", NULL},
    {HOOKS "1\r\nHost: other.test", NULL},
    {HOOKS ".\t./users", NULL},
    {"chat.test/api/webhooks/1", NULL},
    {"ftp://chat.test:443/api/webhooks/1", NULL},
    {"file:///api/webhooks/1", NULL},
    {"", NULL},
};

START_TEST(only_what_lies_under_a_prefix_is_posted_to)
{
    struct arena arena = {0};
    const char *posted = webhook_url_within(urls[_i].typed, prefixes, COUNT_OF(prefixes), &arena);
    ck_assert_pstr_eq(posted, urls[_i].posted);
    if (posted)
        ck_assert_pstr_eq(webhook_url_within(posted, prefixes, COUNT_OF(prefixes), &arena), posted);
    ck_assert_ptr_null(webhook_url_within(urls[_i].typed, prefixes, 0, &arena));
    arena_free(&arena);
}
END_TEST

START_TEST(a_prefix_is_a_plain_address)
{
    ck_assert(webhook_url_is_valid_prefix("https://chat.test"));
    ck_assert(webhook_url_is_valid_prefix("http://[::1]:9000/"));
    ck_assert(!webhook_url_is_valid_prefix("https://*.chat.test/"));
    ck_assert(!webhook_url_is_valid_prefix("https://me@chat.test/"));
    ck_assert(!webhook_url_is_valid_prefix("chat.test"));
}
END_TEST

START_TEST(a_discord_url_needs_no_format)
{
    struct arena arena = {0};
    struct value map = value_new_map(&arena);
    value_put(&map, "url",
              value_of_text(text_of(_i ? "https://discord.com/api/webhooks/1/a" : HOOKS)));
    struct webhook_settings webhook;
    ck_assert(webhook_settings_read(&map, &arena, &webhook, &(struct problems){0}));
    ck_assert_int_eq(webhook.format, _i ? WEBHOOK_DISCORD : WEBHOOK_JSON);
    arena_free(&arena);
}
END_TEST

TEST_CASE(url)
{
    ADD_TABLE_TEST(tests, only_what_lies_under_a_prefix_is_posted_to, urls);
    tcase_add_loop_test(tests, a_discord_url_needs_no_format, 0, 2);
    tcase_add_test(tests, a_prefix_is_a_plain_address);
}
