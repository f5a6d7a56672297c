#include <sched.h>
#include <stdlib.h>

#include "proto/clients/c/mailbox.h"
#include "tests/client/puppet.h"
#include "tests/support/suite.h"

#define OK "{'ok':true}"

static struct puppet puppet;
static struct picket_client *client;
static struct buffer heard;

static void set_up(void)
{
    puppet_open(&puppet);
}

static void tear_down(void)
{
    picket_client_close(client, 0);
    client = NULL;
    puppet_close(&puppet);
    buffer_free(&heard);
}

static void open_client(unsigned flags)
{
    struct picket_client_options options = {
        .world = "w", .addresses = puppet.address, .flags = flags};
    client = picket_client_open(&options, NULL, 0);
    ck_assert_ptr_nonnull(client);
}

static void start(unsigned flags)
{
    puppet_listen(&puppet);
    open_client(flags);
    puppet_greet(&puppet);
}

static void start_subscribed(void)
{
    start(0);
    puppet_expect(&puppet, "{'op':'subscribe','worlds':['w'],'after':null}");
    puppet_say(&puppet, "{'ok':true,'seq':10,'journal':'j','worlds':[]}");
}

static void add(const char *id, double x, unsigned marks)
{
    ck_assert(picket_client_add(
        client, &(struct picket_client_entity){.id = id, .pos = {x}, .marks = marks}));
}

static void note(const struct picket_message *message, void *context)
{
    static const char *const fields[] = {"type", "op", "code", "zone", "entity", "meta.channel"};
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
    picket_client_add(client, &(struct picket_client_entity){
                                  "a", "red", "heli", "Ann", {1, 2, 3}, PICKET_CLIENT_RESPAWNED});
    add("b", 4, PICKET_CLIENT_TELEPORTED | PICKET_CLIENT_NO_HEIGHT);
    ck_assert(!picket_client_add(client, &(struct picket_client_entity){.id = ""}));
    ck_assert(picket_client_send(client, 2.5));
    const struct value *request = puppet_expect(
        &puppet, "{'op':'positions','world':'w','time':2.5,'full':true,'gone':['a'],"
                 "'teleported':['b'],'entities':[['a','red',1.0,2.0,3.0,{'kind':'heli',"
                 "'label':'Ann'}],['b',null,4.0,0.0]]}");
    ck_assert_uint_gt(value_text(value_find(request, "run")).size, 0);
    ck_assert(!picket_client_send(client, NAN));
}
END_TEST

static struct text run_of_next_batch(double time)
{
    picket_client_send(client, time);
    return value_text(value_find(puppet_expect(&puppet, "{'op':'positions'}"), "run"));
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
    puppet_listen(&puppet);
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'time':99.0,'gone':['marked','died'],'teleported':['jumped']}");
    puppet_say(&puppet, OK);
    add("marked", 0, 0);
    picket_client_send(client, 100);
    puppet_expect(&puppet, "{'time':100.0,'gone':[]}");
}
END_TEST

START_TEST(what_went_unanswered_is_sent_again)
{
    start(PICKET_CLIENT_SEND_ONLY);
    add("a", 0, PICKET_CLIENT_RESPAWNED);
    picket_client_send(client, 1);
    puppet_expect(&puppet, "{'time':1.0}");
    picket_client_set_owner(client, "fort", "red", false);
    puppet_expect(&puppet, "{'op':'zone.set'}");
    add("a", 1, 0);
    picket_client_send(client, 2);
    puppet_expect(&puppet, "{'time':2.0,'gone':[]}");
    if (_i == 0)
        puppet_hang_up(&puppet);
    else
        puppet_say(&puppet, "{'ok':false,'error':{'code':'storage','message':'full'}}");
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'op':'zone.set','zone':{'id':'fort','owner':'red'}}");
    puppet_expect(&puppet, "{'time':2.0,'gone':['a']}");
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
        value_number(value_find(puppet_expect(&puppet, "{}"), "time"), &time);
        puppet_say(&puppet, OK);
    }
    ck_assert_uint_le(batches, 64);
}
END_TEST

START_TEST(events_resume_from_the_cursor)
{
    start_subscribed();
    puppet_say(&puppet, "{'events':[{'type':'alarm','zone':'fort','entity':'7','pos':[1,2.5,3],"
                        "'meta':{'channel':'north'}}],'next':11}");
    puppet_say(&puppet, "{'events':[],'next':15}");
    puppet_hang_up(&puppet);
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'op':'subscribe','after':15,'journal':'j'}");
    puppet_say(&puppet, "{'ok':true,'seq':20,'journal':'j'}");
    puppet_hang_up(&puppet);
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'op':'subscribe','after':15}");
    expect_messages(
        "connected;alarm fort 7 north 2.5;disconnected;connected;disconnected;connected;");
}
END_TEST

START_TEST(a_gap_is_told_and_followed_by_the_open_alarms)
{
    start_subscribed();
    puppet_hang_up(&puppet);
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'after':10}");
    if (_i == 0) {
        puppet_say(&puppet, "{'ok':true,'gap':true,'seq':90,'journal':'j'}");
        puppet_say(&puppet, "{'events':[{'type':'clear','zone':'old'}],'next':50}");
        puppet_expect(&puppet, "{'op':'subscribe','after':null}");
    }
    char *reply = memory_format("{'ok':true,'gap':%s,'seq':90,'journal':'k','worlds':[{'zones':["
                                "{'zone':'a','status':'clear'},{'zone':'b','status':'breach'}]}]}",
                                _i == 0 ? "false" : "true");
    puppet_say(&puppet, reply);
    free(reply);
    expect_messages("connected;disconnected;connected;gap;standing b;");
    puppet_hang_up(&puppet);
    puppet_greet(&puppet);
    puppet_expect(&puppet, "{'after':90,'journal':'k'}");
}
END_TEST

START_TEST(events_wait_in_the_daemon_while_the_game_does_not_poll)
{
    start_subscribed();
    expect_messages("connected;");
    struct buffer push = {0};
    buffer_format(&push, "{'next':5000,'events':[{}");
    for (int i = 1; i < MAILBOX_MESSAGES_MAX; i++)
        buffer_format(&push, ",{}");
    buffer_format(&push, "]}");
    picket_client_send(client, 1);
    puppet_expect(&puppet, "{'op':'positions'}");
    picket_client_set_owner(client, "fort", "red", true);
    puppet_say(&puppet, buffer_string(&push));
    buffer_free(&push);
    puppet_say(&puppet, "{'events':[{'type':'alarm'}],'next':5001}");
    /* The change of owner waits for this reply, so it shows that both pushes were read. */
    puppet_say(&puppet, OK);
    puppet_expect(&puppet, "{'op':'zone.set'}");
    ck_assert_uint_eq(picket_client_poll(client, note, NULL), MAILBOX_MESSAGES_MAX);
    puppet_expect(&puppet, "{'op':'subscribe','after':5000}");
}
END_TEST

START_TEST(a_transient_owner_follows_the_first_batch_of_its_run)
{
    start(PICKET_CLIENT_SEND_ONLY);
    picket_client_set_owner(client, "stale", "red", true);
    picket_client_new_run(client);
    picket_client_set_owner(client, "fort", "red", true);
    picket_client_set_owner(client, "fort", "blue", true);
    picket_client_send(client, 0);
    puppet_expect(&puppet, "{'op':'positions'}");
    puppet_say(&puppet, OK);
    puppet_expect(&puppet, "{'op':'zone.set','world':'w','transient':true,"
                           "'zone':{'id':'fort','owner':'blue'}}");
    picket_client_send(client, 1);
    puppet_expect(&puppet, "{'op':'positions'}");
}
END_TEST

START_TEST(refusals_are_told_and_a_lasting_one_only_once)
{
    start(0);
    puppet_expect(&puppet, "{'op':'subscribe'}");
    puppet_say(&puppet, "{'ok':false,'error':{'code':'forbidden','message':'no'}}");
    for (int tick = 0; tick < 3; tick++) {
        add("good", 0, 0);
        add("bad", NAN, 0);
        picket_client_send(client, tick);
        puppet_expect(&puppet, "{'op':'positions'}");
        puppet_say(&puppet, "{'ok':true,'rejected':[{'index':1,'error':'NaN'}]}");
    }
    picket_client_set_owner(client, "nowhere", NULL, false);
    puppet_expect(&puppet, "{'transient':false,'zone':{'id':'nowhere','owner':null}}");
    puppet_say(&puppet, "{'ok':false,'error':{'code':'bad_request','message':'no shape'}}");
    expect_messages("connected;refused subscribe forbidden;refused positions bad_row bad;"
                    "refused zone.set bad_request nowhere;");
}
END_TEST

START_TEST(the_next_address_is_tried_with_the_token)
{
    struct puppet absent;
    puppet_open(&absent);
    puppet_listen(&puppet);
    char *addresses = memory_format("%s, %s", absent.address, puppet.address);
    client = picket_client_open(
        &(struct picket_client_options){
            .world = "w", .addresses = addresses, .token = "secret", .types = "alarm, clear"},
        NULL, 0);
    free(addresses);
    puppet_accept(&puppet);
    puppet_expect(&puppet, "{'op':'hello','token':'secret'}");
    puppet_say(&puppet, "{'ok':true,'protocol':1}");
    puppet_expect(&puppet, "{'op':'subscribe','types':['alarm','clear']}");
    expect_messages("disconnected;connected;");
    puppet_close(&absent);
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
    tcase_add_test(tests, a_transient_owner_follows_the_first_batch_of_its_run);
    tcase_add_test(tests, refusals_are_told_and_a_lasting_one_only_once);
    tcase_add_test(tests, the_next_address_is_tried_with_the_token);
    tcase_add_test(tests, options_that_cannot_work_are_refused);
}
