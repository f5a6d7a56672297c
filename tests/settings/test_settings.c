#include <stdlib.h>

#include "daemon/settings/settings.h"
#include "lib/base/buffer.h"
#include "lib/base/share.h"
#include "lib/codec/json.h"
#include "tests/support/suite.h"

/* Every secret and URL here has "hush" in it, which no message may. */
#define SECRET "secret: hush-0123456789ab"
#define TOKEN(fields) "tokens: [{name: t, " fields "}]"
#define HOOK(fields) "webhooks: [{url: 'https://hush.test/a', " fields "}]"
#define PATH "tests/settings/d"

static struct settings *parse(const char *source)
{
    struct problems problems = {0};
    struct settings *settings = settings_parse(text_of(source), PATH, &problems);
    ck_assert_msg(problems.kept.count == 0, "%s", problems.kept.items[0].line);
    return settings;
}

static const struct {
    const char *source, *expected;
} faults[] = {
    {"", "d:1:1: the file is empty"},
    {"lisen: a:1", "d:1:1: unknown key \"lisen\" in a daemon file; did you mean \"listen\"?"},
    {"listen: 7420", "d:1:9: listen must be HOST:PORT"},
    {"listen: a:65536", "HOST:PORT"},
    {"listen: ::1:80", "HOST:PORT"},
    {"http: http://hush:80", "HOST:PORT"},
    {"listen: 127.0.0.1:7421", "each needs its own port"},
    {"data: ~/picket", "must be written out"},
    {"data: \"C:\\temp\\new\"", "d:1:7: data has a control character"},
    {"data: \"C:\\Games\"", "write / in a path"},
    {"data: \"C:\\Users\"", "write / in a path"},
    {"data: $CREDENTIALS_DIRECTORY/a", "which is not set"},
    {"retain: {days: -1}", "days must not be negative"},
    {"offline_after: 30s", "finite number"},
    {"log: loud", "log must be error, warn, info or debug"},
    {"limits: {worlds: 1.5}", "whole number"},
    {"limits: {connections: 0}", "must be from 1"},
    {"worlds: [{match: a}]", "a world needs zones"},
    {"worlds: {match: a}", "must be a list"},
    {"worlds: [{match: 'a*', zones: z}, {match: 'ab*', zones: z}]", "warning: \"ab*\" is never"},
    {"worlds: [{match: a, zones: z, background: {image: windows.token, bounds: [[0, 0], [0, 1]]}}]",
     "lower left and upper right"},
    {"tokens:\n", "tokens has no value"},
    {TOKEN("can: [send]"), "a token needs secret or secret_file"},
    {TOKEN(SECRET), "a token needs can"},
    {TOKEN(SECRET ", can: []"), "can is empty"},
    {TOKEN(SECRET ", can: [read]"), "a right must be send, watch, edit, manage or admin"},
    {TOKEN(SECRET ", can: [manage]"), "manage needs watch"},
    {TOKEN(SECRET ", can: send, limits: {entities: 0}"), "must be from 1"},
    {"record: perhaps", "record must be"},
    {"record: {day: 1}", "did you mean \"days\""},
    {"webhook_urls: ['https://*.hush.test/']", "the start of an address"},
    {"webhook_urls: [hush.test]", "the start of an address"},
    {TOKEN(SECRET ", can: send, secret_file: a"), "not both"},
    {TOKEN(SECRET ",hush-more, can: send"), "unknown key in a token"},
    {TOKEN("secret: hush-0123456789, can: send"), "d:1:28: secret must hold at least 16"},
    {TOKEN("secret: hush-éééééééé, can: send"), "at least 16"},
    {TOKEN("secret: \"hush-0123456789\\nab\", can: send"), "one line"},
    {TOKEN("secret: *hush-0123456789ab, can: send"), "in quotes"},
    {TOKEN("secret_file: hush-0123456789ab, can: send"), "cannot open secret_file"},
    {TOKEN("secret_file: ., can: send"), "not a plain file"},
    {TOKEN(SECRET ", can: admin, worlds: [a]"), "admin takes neither"},
    {TOKEN(SECRET ", can: [watch, send], owners: [a]"), "can only watch"},
    {TOKEN(SECRET ", can: watch, owners: []"), "owners is empty"},
    {TOKEN(SECRET ", can: watch, owners: null"), "owners has no value"},
    {TOKEN(SECRET ", can: send}, {name: u, can: send, " SECRET), "\"t\" has the same secret"},
    {TOKEN(SECRET ", can: send}, {name: t, can: send, " SECRET "c"), "repeated name"},
    {"tls: {cert: windows.token}", "tls needs key"},
    {"webhooks: [{url: 'file:///hush'}]", "http or https"},
    {"webhooks: [{url_file: 'https://hush.test/a'}]", "url_file must be a path"},
    {"webhooks: ['https://hush.test/a']", "a webhook must be a map"},
    {"webhooks: [{url: 'https://discord.com/api/webhooks/hush', format: json}]",
     "warning: Discord refuses"},
    {HOOK("types: [alarm, alram]"), "d:1:56: a type must be"},
    {HOOK("format: slack"), "json or discord"},
    {HOOK("name: a}, {name: a, url: 'http://hush'"), "the same name"},
    {"nats: {url: 'nats://hush', node: a.b}", "only letters"},
};

START_TEST(faults_are_located_and_tell_no_secret)
{
    unsetenv("CREDENTIALS_DIRECTORY");
    struct problems problems = {0};
    struct settings *settings = settings_parse(text_of(faults[_i].source), PATH, &problems);
    ck_assert_uint_eq(problems.kept.count, 1);
    const char *line = problems.kept.items[0].line;
    ck_assert_msg(strstr(line, faults[_i].expected) && strstr(line, PATH ":1:") == line, "%s",
                  line);
    ck_assert_ptr_null(strstr(line, "hush"));
    ck_assert((settings != NULL) == (strstr(line, "warning:") != NULL));
    settings_free(settings);
    problems_free(&problems);
}
END_TEST

START_TEST(what_is_left_out_has_its_default)
{
    struct settings *settings = parse("HTTP: Off\nlisten: '[::1]:0'\nretain: {days: 0.5}\n"
                                      "limits: {entities: 2e6}\nlog: Debug");
    ck_assert_str_eq(settings->listen, "[::1]:0");
    ck_assert(!settings->http && !settings->data && !settings->tls.cert && !settings->nats.url);
    ck_assert(settings->retain.days == 0.5 && settings->retain.megabytes == 1024);
    ck_assert(settings->limits.entities == 2000000 && settings->limits.presences == 4000000);
    ck_assert(settings->offline_after == 30 && settings->log == SETTINGS_LOG_DEBUG);
    settings_free(settings);
}
END_TEST

static const struct {
    const char *source;
    double days, megabytes;
} recordings[] = {{"log: info", 0, 0},
                  {"record: off", 0, 0},
                  {"record: true", 7, 1024},
                  {"record: {}", 7, 1024},
                  {"record: {days: 0.5}", 0.5, 1024}};

START_TEST(recording_is_off_until_asked_for)
{
    struct settings *settings = parse(recordings[_i].source);
    ck_assert(settings->record.days == recordings[_i].days);
    ck_assert(settings->record.megabytes == recordings[_i].megabytes);
    settings_free(settings);
}
END_TEST

START_TEST(webhook_urls_replace_discords)
{
    struct settings *usual = parse("log: info"), *none = parse("webhook_urls: []");
    struct settings *own = parse("webhook_urls: http://127.0.0.1:9/hooks/");
    ck_assert_str_eq(usual->webhook_urls.items[0], "https://discord.com/api/webhooks/");
    ck_assert(none->webhook_urls.count == 0 && own->webhook_urls.count == 1);
    settings_free(usual);
    settings_free(none);
    settings_free(own);
}
END_TEST

START_TEST(a_bounded_token_has_half_unless_it_is_given_a_share)
{
    struct settings *settings = parse(
        "limits: {entities: 100, connections: 10}\ntokens:\n"
        "- {name: a, secret: a123456789012345, can: send}\n"
        "- {name: b, secret: b123456789012345, can: send, worlds: w, limits: {connections: 99}}");
    struct share_settings whole = settings_share(&settings->tokens[0]);
    struct share_settings bounded = settings_share(&settings->tokens[1]);
    ck_assert(whole.entities == SHARE_ALL && bounded.entities == SHARE_HALF_OF_REST &&
              bounded.connections == 99);
    settings_free(settings);
}
END_TEST

START_TEST(worlds_match_in_order_and_paths_start_at_the_file)
{
    struct settings *settings =
        parse("worlds:\n- {match: 'a-*', zones: a.yaml}\n- {match: '*1', zones: /b.yaml,\n"
              "   background: {image: windows.token, bounds: [[-1, 0], [2, 3]]}}");
    ck_assert_str_eq(settings_find_world(settings, "a-1")->zones, "tests/settings/a.yaml");
    ck_assert_str_eq(settings_find_world(settings, "b-1")->zones, "/b.yaml");
    ck_assert_ptr_null(settings_find_world(settings, "b-2"));
    struct box bounds = settings->worlds[1].background.bounds;
    ck_assert(bounds.min.x == -1 && bounds.min.y == 0 && bounds.max.x == 2 && bounds.max.y == 3);
    settings_free(settings);
}
END_TEST

START_TEST(tokens_have_secrets_rights_and_bounds)
{
    setenv("CREDENTIALS_DIRECTORY", "tests/settings", 1);
    struct settings *settings = parse(
        "tokens:\n- {name: a, secret_file: $CREDENTIALS_DIRECTORY/windows.token, can: admin}\n"
        "- {name: b, secret: 0123456789012345, can: [Watch], owners: [NO], worlds: ['e*']}");
    const struct token_settings *a = &settings->tokens[0], *b = &settings->tokens[1];
    ck_assert_str_eq(a->secret, "hush-from-a-windows-file");
    ck_assert_uint_eq(a->rights,
                      RIGHT_SEND | RIGHT_WATCH | RIGHT_EDIT | RIGHT_MANAGE | RIGHT_ADMIN);
    ck_assert_str_eq(b->secret, "0123456789012345");
    ck_assert(b->rights == RIGHT_WATCH && b->owners.count == 1 && a->worlds.count == 0);
    ck_assert_str_eq(b->owners.items[0], "NO");
    ck_assert_str_eq(b->worlds.items[0], "e*");
    settings_free(settings);
}
END_TEST

START_TEST(webhooks_have_filters_as_requests_do)
{
    struct settings *settings =
        parse(HOOK("format: discord, owners: [US]}, {url: 'http://b', secret: s, types: Enter"));
    struct buffer out = {0};
    for (size_t i = 0; i < settings->webhook_count; i++)
        json_append(&out, &settings->webhooks[i].filters);
    ck_assert_str_eq(
        buffer_string(&out),
        "{\"owners\":[\"US\"],\"types\":[\"alarm\",\"breach\",\"escalate\",\"clear\",\"offline\"]}"
        "{\"types\":[\"enter\"]}");
    ck_assert(settings->webhooks[0].format == WEBHOOK_DISCORD && !settings->webhooks[0].secret);
    ck_assert_str_eq(settings->webhooks[1].name, "webhook-2");
    buffer_free(&out);
    settings_free(settings);
}
END_TEST

TEST_CASE(settings)
{
    ADD_TABLE_TEST(tests, faults_are_located_and_tell_no_secret, faults);
    tcase_add_test(tests, what_is_left_out_has_its_default);
    ADD_TABLE_TEST(tests, recording_is_off_until_asked_for, recordings);
    tcase_add_test(tests, webhook_urls_replace_discords);
    tcase_add_test(tests, a_bounded_token_has_half_unless_it_is_given_a_share);
    tcase_add_test(tests, worlds_match_in_order_and_paths_start_at_the_file);
    tcase_add_test(tests, tokens_have_secrets_rights_and_bounds);
    tcase_add_test(tests, webhooks_have_filters_as_requests_do);
}
