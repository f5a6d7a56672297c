#include "daemon/webhooks/discord.h"
#include "daemon/webhooks/hmac.h"
#include "daemon/webhooks/message.h"
#include "lib/codec/json.h"
#include "lib/codec/pack.h"
#include "proto/event_encode.h"
#include "tests/support/suite.h"

enum { AT_MS = 5000 };

static const struct zone airfield = {.id = "air", .name = "Airfield", .owner = "US"};
static struct arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

static struct event event_of(enum event_type type, uint64_t seq)
{
    return (struct event){.seq = seq,
                          .type = type,
                          .world = "everon",
                          .zone = type == EVENT_OFFLINE ? NULL : &airfield,
                          .entity = TEXT("42"),
                          .faction = TEXT("USSR"),
                          .episode = 1};
}

/* Takes a body's worth from the queue, and parses the body. */
static const struct value *compose(struct buffer *queue, struct message_options options)
{
    struct buffer body = {0};
    options.journal = "j";
    buffer_consume(queue, message_compose(&body, buffer_text(queue), &options).bytes);
    struct value *parsed = arena_take(&arena, 1, sizeof *parsed);
    struct json_error error;
    ck_assert(text_is_utf8(buffer_text(&body)));
    ck_assert(json_parse(arena_copy(&arena, buffer_text(&body)), &arena, parsed, &error));
    buffer_free(&body);
    if (queue->size == 0)
        buffer_free(queue);
    return parsed;
}

static const char *content(struct buffer *queue, struct message_options options)
{
    options.format = WEBHOOK_DISCORD;
    return arena_copy(&arena, value_text(value_find(compose(queue, options), "content"))).data;
}

static const char *line_of(const struct event *event, struct message_options options)
{
    struct buffer queue = {0};
    event_pack(&queue, event, AT_MS);
    return content(&queue, options);
}

START_TEST(an_alarm_says_where_who_and_when)
{
    struct event alarm = event_of(EVENT_ALARM, 1);
    alarm.label = TEXT("Hind 2");
    alarm.kind = TEXT("heli");
    alarm.distance = 119.2;
    alarm.intruders = 3;
    alarm.inside = 1;
    alarm.bearing = 44.6;
    ck_assert_str_eq(line_of(&alarm, (struct message_options){.now_ms = AT_MS}),
                     "🚨 **Alarm** at **Airfield** (US): Hind 2 (USSR, heli), 120 from the edge, "
                     "bearing 045°, 3 intruders in all, 1 inside · everon · <t:5:T>");
    ck_assert_str_eq(
        line_of(&alarm, (struct message_options){.now_ms = 3600000, .detail = DISCORD_ANONYMOUS}),
        "🚨 **Alarm** at **Airfield** (US): someone, 120 from the edge, bearing 045°, 3 intruders "
        "in all, 1 inside · "
        "everon · <t:5:T> (<t:5:R>)");
}
END_TEST

static const struct {
    enum event_type type;
    enum reason reason;
    const char *words;
} endings[] = {
    {EVENT_CLEAR, REASON_QUIET, "**All clear** at **Airfield**"},
    {EVENT_CLEAR, REASON_OFFLINE, "**Contact lost** at **Airfield**"},
    {EVENT_CLEAR, REASON_EDIT, "the zone was removed"},
    {EVENT_CLEAR, REASON_RESET, "the world was reset"},
    {EVENT_CLEAR, REASON_TIMEOUT, "**Alarm closed** at **Airfield** (US): timeout"},
    {EVENT_CLEAR, REASON_HANDOVER, "intruders may still be there"},
    {EVENT_CLEAR, REASON_DISARMED, "disarmed now, and intruders may still be there"},
    {EVENT_CLEAR, REASON_ANCHOR, "what the zone follows"},
    {EVENT_OFFLINE, REASON_NONE, "**Contact lost**: the game went silent"},
    {EVENT_OFFLINE, REASON_HANDOVER, "now reports to another node"},
};

START_TEST(only_quiet_is_all_clear)
{
    struct event event = event_of(endings[_i].type, 1);
    event.reason = endings[_i].reason;
    const char *line = line_of(&event, (struct message_options){0});
    ck_assert_msg(strstr(line, endings[_i].words), "%s", line);
    ck_assert_int_eq(strcasestr(line, "clear") != NULL, event.reason == REASON_QUIET);
}
END_TEST

START_TEST(a_raider_who_vanished_or_stayed_is_no_all_clear)
{
    struct event clear = event_of(EVENT_CLEAR, 1);
    clear.reason = REASON_QUIET;
    clear.has_vanished = true;
    const char *line = line_of(&clear, (struct message_options){0});
    ck_assert_msg(strstr(line, "logged out") && !strcasestr(line, "clear"), "%s", line);
    clear.has_vanished = false;
    clear.has_stayed = true;
    line = line_of(&clear, (struct message_options){0});
    ck_assert_msg(strstr(line, "still there") && !strcasestr(line, "clear"), "%s", line);
}
END_TEST

static const struct {
    enum event_type type;
    enum control control;
    const char *words;
    bool pings;
} live_events[] = {
    {EVENT_ALARM, 0, "**Alarm**", true},
    {EVENT_BREACH, 0, "**Breach**", true},
    {EVENT_ESCALATE, 0, "**More intruders** at **Airfield** (US): 42 (USSR) is inside", true},
    {EVENT_INBOUND, 0, "**Inbound** to **Airfield** (US): 42 (USSR), 12 s away, bearing 000°",
     false},
    {EVENT_CONTROL, CONTROL_CAPTURING, "**Capture begun** at **Airfield** (US), by USSR", false},
    {EVENT_CONTROL, CONTROL_CONTESTED, "**Contested**", false},
    {EVENT_CONTROL, CONTROL_CAPTURED, "is taken by USSR", false},
    {EVENT_CONTROL, CONTROL_HELD, "**Held**", false},
};

START_TEST(each_event_has_its_line_and_only_alarms_ping)
{
    struct event event = event_of(live_events[_i].type, 1);
    event.control = live_events[_i].control;
    event.eta = 11.2;
    event.bearing = 359.7;
    const char *line = line_of(&event, (struct message_options){.mention = {"77", true}});
    ck_assert_msg(strstr(line, live_events[_i].words), "%s", line);
    ck_assert_int_eq(strstr(line, "<@&77> ") == line, live_events[_i].pings);
    line = line_of(&event, (struct message_options){.detail = DISCORD_NAMELESS});
    ck_assert_msg(!strstr(line, "US") && !strstr(line, "Air") && !strstr(line, "everon"), "%s",
                  line);
}
END_TEST

static const struct {
    const char *typed, *shown;
} names[] = {
    {"@everyone", "@\u200beveryone"},
    {"<@&123>", "\\<@\u200b&123\\>"},
    {"**a**_~`||", "\\*\\*a\\*\\*\\_\\~\\`\\|\\|"},
    {"[a](http://b)", "\\[a\\](http\\:\\/\\/b)"},
    {"a\n# All clear", "a\\\\x0a# All clear"},
    {"a\\", "a\\\\"},
    {"\xff", "\\\\xff"},
    {"Žižka 🚁 \"2\"", "Žižka 🚁 \"2\""},
};

START_TEST(a_name_stays_text)
{
    struct event breach = event_of(EVENT_BREACH, 1);
    breach.label = text_of(names[_i].typed);
    char expected[200];
    snprintf(
        expected, sizeof expected,
        "🔴 **Breach** at **Airfield** (US): %s (USSR) is inside, bearing 000° · everon · <t:5:T>",
        names[_i].shown);
    ck_assert_str_eq(line_of(&breach, (struct message_options){0}), expected);
}
END_TEST

static const char *const fillers[] = {"a", "*", "@", "\n", "é", "🚁"};

START_TEST(a_burst_of_the_longest_names_is_split_within_the_limit)
{
    struct buffer name = {0}, queue = {0};
    while (name.size < TEXT_NAME_MAX)
        buffer_append_text(&name, text_of(fillers[_i]));
    char *longest = (char *)buffer_string(&name);
    const struct zone zone = {.id = longest, .owner = longest};
    struct event alarm = {.type = EVENT_ALARM, .world = longest, .zone = &zone, .distance = 3e9};
    alarm.entity = alarm.faction = alarm.kind = buffer_text(&name);
    for (alarm.seq = 1; alarm.seq <= 20; alarm.seq++)
        event_pack(&queue, &alarm, AT_MS);
    size_t lines = 0, messages = 0;
    for (; queue.size; messages++) {
        const char *text =
            content(&queue, (struct message_options){.mention = {"18446744073709551615", true}});
        ck_assert_uint_le(discord_length(text_of(text)), DISCORD_LENGTH_MAX);
        for (lines++; (text = strchr(text, '\n')); text++)
            lines++;
    }
    ck_assert_uint_eq(lines, 20);
    ck_assert_uint_le(messages, 10);
    ck_assert_uint_eq(discord_length(TEXT("aé€🚁")), 5);
    buffer_free(&name);
}
END_TEST

static void add_alarm(struct buffer *queue, uint64_t seq)
{
    struct event alarm = event_of(EVENT_ALARM, seq);
    event_pack(queue, &alarm, AT_MS);
}

START_TEST(a_gap_comes_before_the_events_of_its_body)
{
    struct buffer queue = {0};
    add_alarm(&queue, 3);
    pack_nil(&queue);
    add_alarm(&queue, 90);
    pack_nil(&queue);
    static const struct {
        uint64_t after, seq, events;
        bool has_gap;
    } bodies[] = {{2, 3, 1, false}, {3, 90, 1, true}, {90, 90, 0, true}};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const struct value *body =
            compose(&queue, (struct message_options){.after = bodies[i].after});
        ck_assert_uint_eq(value_find(body, "seq")->natural, bodies[i].seq);
        ck_assert_uint_eq(value_length(value_find(body, "events")), bodies[i].events);
        ck_assert_int_eq(value_is_true(value_find(body, "gap")), bodies[i].has_gap);
    }
    ck_assert_uint_eq(queue.size, 0);
    pack_nil(&queue);
    ck_assert_ptr_nonnull(strstr(content(&queue, (struct message_options){0}), "been missed"));
}
END_TEST

START_TEST(the_digest_is_hmac_sha_256)
{
    /* RFC 4231, test case 2. */
    struct hmac digest = hmac_sha256("Jefe", TEXT("what do ya want for nothing?"));
    ck_assert_str_eq(digest.hex,
                     "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
}
END_TEST

TEST_CASE(message)
{
    tcase_add_checked_fixture(tests, NULL, free_arena);
    tcase_add_test(tests, an_alarm_says_where_who_and_when);
    ADD_TABLE_TEST(tests, only_quiet_is_all_clear, endings);
    tcase_add_test(tests, a_raider_who_vanished_or_stayed_is_no_all_clear);
    ADD_TABLE_TEST(tests, each_event_has_its_line_and_only_alarms_ping, live_events);
    ADD_TABLE_TEST(tests, a_name_stays_text, names);
    ADD_TABLE_TEST(tests, a_burst_of_the_longest_names_is_split_within_the_limit, fillers);
    tcase_add_test(tests, a_gap_comes_before_the_events_of_its_body);
    tcase_add_test(tests, the_digest_is_hmac_sha_256);
}
