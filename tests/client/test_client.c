#include <sched.h>
#include <stdlib.h>

#include "proto/clients/c/queues.h"
#include "tests/client/fake_daemon.h"
#include "tests/support/suite.h"

#define OK "{'ok':true}"

static struct fake_daemon fake;
static struct picket_client *client;
static struct buffer heard;

static void set_up(void)
{
    fake_daemon_open(&fake);
}

static void tear_down(void)
{
    picket_client_close(client, 0);
    client = NULL;
    fake_daemon_close(&fake);
    buffer_free(&heard);
}

static void open_client(unsigned flags)
{
    struct picket_client_options options = {
        .world = "w", .addresses = fake.address, .flags = flags};
    client = picket_client_open(&options, NULL, 0);
    ck_assert_ptr_nonnull(client);
}

static void start(unsigned flags)
{
    fake_daemon_listen(&fake);
    open_client(flags);
    fake_daemon_greet(&fake);
}

static void start_subscribed(void)
{
    start(0);
    fake_daemon_expect(&fake, "{'op':'subscribe','worlds':['w'],'after':null}");
    fake_daemon_say(&fake, "{'ok':true,'seq':10,'journal':'j','worlds':[]}");
}

static void add(const char *id, double x, unsigned marks)
{
    ck_assert(picket_client_add(
        client, &(struct picket_client_entity){.id = id, .pos = {x}, .marks = marks}));
}

static void note(const struct picket_message *message, void *context)
{
    static const char *const fields[] = {
        "type", "op", "code", "zone", "entity", "meta.channel", "reply.tokens.0.name"};
    (void)context;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (picket_message_text(message, fields[i]))
            buffer_format(&heard, "%s%s", i ? " " : "", picket_message_text(message, fields[i]));
    if (!isnan(picket_message_number(message, "pos.1")))
        buffer_format(&heard, " %g", picket_message_number(message, "pos.1"));
    buffer_format(&heard, ";");
}

static void expect_messages(const char *wanted)
{
    heard.size = 0;
    while (heard.size < strlen(wanted) && !strncmp(buffer_string(&heard), wanted, heard.size)) {
        picket_client_poll(client, note, NULL);
        sched_yield();
    }
    ck_assert_msg(strcmp(buffer_string(&heard), wanted) == 0, "heard %.500s", heard.data);
}

START_TEST(a_batch_has_time_run_full_and_details)
{
    start(PICKET_CLIENT_SEND_ONLY);
    picket_client_add(client,
                      &(struct picket_client_entity){
                          "a", "red", "heli", "Ann", {1, 2, 3}, PICKET_CLIENT_RESPAWNED, 90.5F});
    add("b", 4, PICKET_CLIENT_TELEPORTED | PICKET_CLIENT_NO_HEIGHT);
    ck_assert(!picket_client_add(client, &(struct picket_client_entity){.id = ""}));
    ck_assert(picket_client_send(client, 2.5));
    const struct value *request = fake_daemon_expect(
        &fake, "{'op':'positions','world':'w','time':2.5,'full':true,'gone':['a'],"
               "'teleported':['b'],'entities':[['a','red',1.0,2.0,3.0,{'kind':'heli',"
               "'label':'Ann','heading':90.5}],['b',null,4.0,0.0]]}");
    ck_assert_uint_gt(value_text(value_find(request, "run")).size, 0);
    ck_assert(!picket_client_send(client, NAN));
}
END_TEST

static struct text run_of_next_batch(double time)
{
    picket_client_send(client, time);
    return value_text(value_find(fake_daemon_expect(&fake, "{'op':'positions'}"), "run"));
}

START_TEST(a_run_ends_when_asked_or_when_time_goes_back)
{
    start(PICKET_CLIENT_SEND_ONLY);
    struct text first = run_of_next_batch(5);
    ck_assert(text_equal(run_of_next_batch(5), first));
    struct text second = run_of_next_batch(1);
    ck_assert(!text_equal(second, first));
    picket_client_new_run(client);
    struct text third = run_of_next_batch(9);
    ck_assert(!text_equal(third, first) && !text_equal(third, second));
}
END_TEST

START_TEST(while_away_only_the_newest_batch_is_kept_with_its_marks)
{
    open_client(PICKET_CLIENT_SEND_ONLY);
    expect_messages("disconnected;");
    for (int tick = 0; tick < 100; tick++) {
        add("steady", tick, 0);
        add("marked", tick, tick == 3 ? PICKET_CLIENT_RESPAWNED : 0);
        add("jumped", tick, tick == 4 ? PICKET_CLIENT_TELEPORTED : 0);
        if (tick != 5)
            add("died", tick, 0);
        picket_client_send(client, tick);
    }
    fake_daemon_listen(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'time':99.0,'gone':['marked','died'],'teleported':['jumped']}");
    fake_daemon_say(&fake, OK);
    add("marked", 0, 0);
    picket_client_send(client, 100);
    fake_daemon_expect(&fake, "{'time':100.0,'gone':[]}");
}
END_TEST

START_TEST(what_went_unanswered_is_sent_again)
{
    start(PICKET_CLIENT_SEND_ONLY);
    add("a", 0, PICKET_CLIENT_RESPAWNED);
    picket_client_send(client, 1);
    fake_daemon_expect(&fake, "{'time':1.0}");
    picket_client_set_owner(client, "fort", "red", false);
    fake_daemon_expect(&fake, "{'op':'zone.set'}");
    add("a", 1, 0);
    picket_client_send(client, 2);
    fake_daemon_expect(&fake, "{'time':2.0,'gone':[]}");
    if (_i == 0)
        fake_daemon_hang_up(&fake);
    else
        fake_daemon_say(&fake, "{'ok':false,'error':{'code':'storage','message':'full'}}");
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'op':'zone.set','zone':{'id':'fort','owner':'red'}}");
    fake_daemon_expect(&fake, "{'time':2.0,'gone':['a']}");
    expect_messages("connected;disconnected;connected;");
}
END_TEST

START_TEST(a_daemon_that_never_answers_blocks_nothing_and_costs_a_bounded_queue)
{
    start(PICKET_CLIENT_SEND_ONLY);
    expect_messages("connected;");
    for (int tick = 0; tick <= 2000; tick++) {
        add("a", tick, 0);
        picket_client_send(client, tick);
    }
    size_t batches = 0;
    for (double time = 0; time < 2000; batches++) {
        value_number(value_find(fake_daemon_expect(&fake, "{}"), "time"), &time);
        fake_daemon_say(&fake, OK);
    }
    ck_assert_uint_le(batches, 64);
}
END_TEST

START_TEST(events_resume_from_the_cursor)
{
    start_subscribed();
    fake_daemon_say(&fake, "{'events':[{'type':'alarm','zone':'fort','entity':'7','pos':[1,2.5,3],"
                           "'meta':{'channel':'north'}}],'next':11}");
    fake_daemon_say(&fake, "{'events':[],'next':15}");
    fake_daemon_hang_up(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'op':'subscribe','after':15,'journal':'j'}");
    fake_daemon_say(&fake, "{'ok':true,'seq':20,'journal':'j'}");
    fake_daemon_hang_up(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'op':'subscribe','after':15}");
    expect_messages(
        "connected;alarm fort 7 north 2.5;disconnected;connected;disconnected;connected;");
}
END_TEST

START_TEST(a_gap_is_told_and_followed_by_the_open_alarms)
{
    start_subscribed();
    fake_daemon_hang_up(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'after':10}");
    if (_i == 0) {
        fake_daemon_say(&fake, "{'ok':true,'gap':true,'seq':90,'journal':'j'}");
        fake_daemon_say(&fake, "{'events':[{'type':'clear','zone':'old'}],'next':50}");
        fake_daemon_expect(&fake, "{'op':'subscribe','after':null}");
    }
    char *reply = memory_format("{'ok':true,'gap':%s,'seq':90,'journal':'k','worlds':[{'zones':["
                                "{'zone':'a','status':'clear'},{'zone':'b','status':'breach'}]}]}",
                                _i == 0 ? "false" : "true");
    fake_daemon_say(&fake, reply);
    free(reply);
    expect_messages("connected;disconnected;connected;gap;standing b;");
    fake_daemon_hang_up(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'after':90,'journal':'k'}");
}
END_TEST

START_TEST(events_wait_in_the_daemon_while_the_game_does_not_poll)
{
    start_subscribed();
    expect_messages("connected;");
    struct buffer push = {0};
    buffer_format(&push, "{'next':5000,'events':[{}");
    for (int i = 1; i < QUEUES_MESSAGES_MAX; i++)
        buffer_format(&push, ",{}");
    buffer_format(&push, "]}");
    picket_client_send(client, 1);
    fake_daemon_expect(&fake, "{'op':'positions'}");
    picket_client_set_owner(client, "port", "red", true);
    picket_client_set_owner(client, "fort", "red", true);
    fake_daemon_expect(&fake, "{'op':'zone.set'}");
    fake_daemon_say(&fake, buffer_string(&push));
    buffer_free(&push);
    fake_daemon_say(&fake, "{'events':[{'type':'alarm'}],'next':5001}");
    /* The second edit waits for these replies, so it shows that both pushes were read. */
    fake_daemon_say(&fake, OK);
    fake_daemon_say(&fake, OK);
    fake_daemon_expect(&fake, "{'op':'zone.set'}");
    ck_assert_uint_eq(picket_client_poll(client, note, NULL), QUEUES_MESSAGES_MAX);
    fake_daemon_expect(&fake, "{'op':'subscribe','after':5000}");
}
END_TEST

START_TEST(a_transient_edit_names_its_run_and_follows_the_batches_of_the_last)
{
    open_client(PICKET_CLIENT_SEND_ONLY);
    expect_messages("disconnected;");
    picket_client_set_owner(client, "stale", "red", true);
    picket_client_send(client, 50);
    picket_client_new_run(client);
    picket_client_set_owner(client, "fort", "red", true);
    picket_client_set_owner(client, "fort", "blue", true);
    fake_daemon_listen(&fake);
    fake_daemon_greet(&fake);
    fake_daemon_expect(&fake, "{'time':50.0}");
    const struct value *edit = fake_daemon_expect(
        &fake,
        "{'op':'zone.set','world':'w','transient':true,'zone':{'id':'fort','owner':'blue'}}");
    ck_assert(text_equal(run_of_next_batch(0), value_text(value_find(edit, "run"))));
}
END_TEST

START_TEST(any_edit_is_made_and_its_reply_told)
{
    start(PICKET_CLIENT_SEND_ONLY);
    struct picket_request *request = picket_request_new("zone.set");
    picket_request_begin_map(request, "zone");
    picket_request_text(request, "name", NULL);
    picket_request_begin_list(request, "height");
    picket_request_number(request, NULL, 0.5);
    picket_request_end(request);
    picket_request_bool(request, "armed", false);
    picket_request_end(request);
    ck_assert_uint_eq(picket_client_edit(client, request, false), 1);
    ck_assert_uint_eq(picket_client_edit(client, picket_request_new("tokens"), false), 2);
    fake_daemon_expect(&fake, "{'world':'w','zone':{'name':null,'height':[0.5],'armed':false}}");
    fake_daemon_say(&fake, "{'ok':false,'error':{'code':'conflict','message':'no'}}");
    fake_daemon_expect(&fake, "{'op':'tokens'}");
    fake_daemon_say(&fake, "{'ok':true,'tokens':[{'name':'wolves'}]}");
    expect_messages("connected;refused zone.set conflict;done tokens wolves;");
}
END_TEST

START_TEST(a_malformed_request_is_not_sent)
{
    open_client(PICKET_CLIENT_SEND_ONLY);
    struct picket_request *request = picket_request_new(_i == 0 ? NULL : "zone.set");
    if (_i == 1)
        picket_request_text(request, NULL, "an item with no list");
    if (_i == 2)
        picket_request_end(request);
    for (int depth = 0; _i == 3 && depth < 100; depth++)
        picket_request_begin_map(request, "deep");
    ck_assert_uint_eq(picket_client_edit(client, request, false), 0);
}
END_TEST

START_TEST(an_edit_that_is_put_off_holds_up_later_edits_but_no_batch)
{
    start(PICKET_CLIENT_SEND_ONLY);
    picket_client_set_owner(client, "first", "red", false);
    picket_client_set_owner(client, "second", "red", false);
    fake_daemon_expect(&fake, "{'zone':{'id':'first','owner':'red'}}");
    picket_client_send(client, 1);
    fake_daemon_say(&fake, "{'ok':false,'error':{'code':'storage','message':'no NATS'}}");
    fake_daemon_expect(&fake, "{'op':'positions'}");
    fake_daemon_say(&fake, OK);
    fake_daemon_expect(&fake, "{'zone':{'id':'first','owner':'red'}}");
    expect_messages("connected;delayed zone.set storage first;");
}
END_TEST

START_TEST(a_fresh_start_hides_the_last_matchs_alarms_unless_they_go_on)
{
    start(PICKET_CLIENT_FRESH_START);
    fake_daemon_expect(&fake, "{'op':'subscribe','alarmed':true}");
    fake_daemon_say(&fake, "{'ok':true,'seq':9,'journal':'j','worlds':[{'zones':["
                           "{'zone':'a','status':'breach'},{'zone':'b','status':'alarm'}]}]}");
    fake_daemon_say(&fake, "{'next':12,'events':[{'type':'clear','zone':'a','episode':1},"
                           "{'type':'breach','zone':'b','episode':2},"
                           "{'type':'alarm','zone':'a','episode':12}]}");
    expect_messages("connected;standing b;breach b;alarm a;");
}
END_TEST

START_TEST(refusals_are_told_and_a_lasting_one_only_once)
{
    start(0);
    fake_daemon_expect(&fake, "{'op':'subscribe'}");
    fake_daemon_say(&fake, "{'ok':false,'error':{'code':'forbidden','message':'no'}}");
    for (int tick = 0; tick < 3; tick++) {
        add("good", 0, 0);
        add("bad", NAN, 0);
        picket_client_send(client, tick);
        fake_daemon_expect(&fake, "{'op':'positions'}");
        fake_daemon_say(&fake, "{'ok':true,'rejected':[{'index':1,'error':'NaN'}]}");
    }
    picket_client_set_owner(client, "nowhere", NULL, false);
    fake_daemon_expect(&fake, "{'transient':null,'zone':{'id':'nowhere','owner':null}}");
    fake_daemon_say(&fake, "{'ok':false,'error':{'code':'bad_request','message':'no shape'}}");
    expect_messages("connected;refused subscribe forbidden;refused positions bad_row bad;"
                    "refused zone.set bad_request nowhere;");
}
END_TEST

START_TEST(the_next_address_is_tried_with_the_token)
{
    struct fake_daemon absent;
    fake_daemon_open(&absent);
    fake_daemon_listen(&fake);
    char *addresses = memory_format("%s, %s", absent.address, fake.address);
    client = picket_client_open(
        &(struct picket_client_options){
            .world = "w", .addresses = addresses, .token = "secret", .types = "alarm, clear"},
        NULL, 0);
    free(addresses);
    fake_daemon_accept(&fake);
    fake_daemon_expect(&fake, "{'op':'hello','token':'secret'}");
    fake_daemon_say(&fake, "{'ok':true,'protocol':1}");
    fake_daemon_expect(&fake, "{'op':'subscribe','types':['alarm','clear']}");
    expect_messages("disconnected;connected;");
    fake_daemon_close(&absent);
}
END_TEST

START_TEST(options_that_cannot_work_are_refused)
{
    char error[200];
    ck_assert_ptr_null(picket_client_open(&(struct picket_client_options){0}, error, sizeof error));
    ck_assert_ptr_nonnull(strstr(error, "world"));
    struct picket_client_options options = {.world = "w", .addresses = "host:port"};
    ck_assert_ptr_null(picket_client_open(&options, error, sizeof error));
    ck_assert_ptr_nonnull(strstr(error, "\"host:port\" is no address"));
}
END_TEST

TEST_CASE(client)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_batch_has_time_run_full_and_details);
    tcase_add_test(tests, a_run_ends_when_asked_or_when_time_goes_back);
    tcase_add_test(tests, while_away_only_the_newest_batch_is_kept_with_its_marks);
    tcase_add_loop_test(tests, what_went_unanswered_is_sent_again, 0, 2);
    tcase_add_test(tests, a_daemon_that_never_answers_blocks_nothing_and_costs_a_bounded_queue);
    tcase_add_test(tests, events_resume_from_the_cursor);
    tcase_add_loop_test(tests, a_gap_is_told_and_followed_by_the_open_alarms, 0, 2);
    tcase_add_test(tests, events_wait_in_the_daemon_while_the_game_does_not_poll);
    tcase_add_test(tests, a_transient_edit_names_its_run_and_follows_the_batches_of_the_last);
    tcase_add_test(tests, any_edit_is_made_and_its_reply_told);
    tcase_add_loop_test(tests, a_malformed_request_is_not_sent, 0, 4);
    tcase_add_test(tests, an_edit_that_is_put_off_holds_up_later_edits_but_no_batch);
    tcase_add_test(tests, a_fresh_start_hides_the_last_matchs_alarms_unless_they_go_on);
    tcase_add_test(tests, refusals_are_told_and_a_lasting_one_only_once);
    tcase_add_test(tests, the_next_address_is_tried_with_the_token);
    tcase_add_test(tests, options_that_cannot_work_are_refused);
}
