#include <pthread.h>

#include "proto/clients/c/channel.h"
#include "tests/client/puppet.h"
#include "tests/support/suite.h"

static struct puppet puppet;
static struct channel channel;

static void *greet(void *unused)
{
    puppet_greet(&puppet);
    return unused;
}

static void set_up(void)
{
    puppet_open(&puppet);
    puppet_listen(&puppet);
    pthread_t greeter;
    pthread_create(&greeter, NULL, greet, NULL);
    ck_assert(channel_open(&channel, &(struct channel_options){.address = puppet.address}));
    pthread_join(greeter, NULL);
}

static void tear_down(void)
{
    channel_close(&channel);
    puppet_close(&puppet);
}

static const struct {
    const char *address;
    bool valid;
} addresses[] = {
    {"example.org:7420", true}, {"example.org", true},  {":7420", true},
    {"[::1]:7420", true},       {"[::1]", true},        {"", false},
    {"host:", false},           {"host:0", false},      {"host:65536", false},
    {"host:12x", false},        {"::1:7420", false},    {"[::1", false},
    {"[::1]7420", false},       {"http://host", false},
};

START_TEST(addresses_are_checked)
{
    ck_assert_msg(channel_check_address(addresses[_i].address, &(struct failure){0}) ==
                      addresses[_i].valid,
                  "%s", addresses[_i].address);
}
END_TEST

START_TEST(a_frame_may_come_byte_by_byte)
{
    struct text frame = TEXT("\0\0\0\x07\x81\xa4next\x09");
    for (size_t i = 0; i < frame.size; i++) {
        ck_assert_int_eq(channel_read(&channel, 0), CHANNEL_IDLE);
        puppet_write(&puppet, (struct text){frame.data + i, 1});
    }
    ck_assert_int_eq(channel_read(&channel, INFINITY), CHANNEL_PUSH);
    ck_assert_uint_eq(value_find(&channel.message, "next")->natural, 9);
}
END_TEST

START_TEST(missing_heartbeats_lose_contact)
{
    channel.heard_at -= 3600;
    ck_assert_int_eq(channel_read(&channel, 0), CHANNEL_IDLE);
    channel.subscribed = true;
    puppet_say(&puppet, "{'events':[],'next':1}");
    platform_wait(channel.socket, WAIT_READ, NULL, INFINITY);
    ck_assert_int_eq(channel_read(&channel, 0), CHANNEL_PUSH);
    ck_assert_int_eq(channel_read(&channel, 0), CHANNEL_IDLE);
    channel.heard_at -= 26;
    ck_assert_int_eq(channel_read(&channel, 0), CHANNEL_LOST);
    ck_assert_str_eq(channel.failure.text, "no answer for 25 seconds");
}
END_TEST

START_TEST(lagging_is_no_reply)
{
    struct pack_open request = channel_begin(&channel, "ping");
    puppet_say(&puppet, "{'ok':false,'error':{'code':'lagging','message':'too slow'}}");
    ck_assert_ptr_null(channel_call(&channel, &request));
    ck_assert_str_eq(channel.failure.text, "lagging: too slow");
}
END_TEST

static const struct text nonsense[] = {{"HTTP/1.1 400 Bad Request", 24},
                                       {"\0\0\0\0", 4},
                                       {"\0\0\0\1\7", 5},
                                       {"\0\0\0\5\xdd\xff\xff\xff\xff", 9}};

START_TEST(nonsense_loses_contact)
{
    puppet_write(&puppet, nonsense[_i]);
    ck_assert_int_eq(channel_read(&channel, INFINITY), CHANNEL_LOST);
    ck_assert_ptr_nonnull(strstr(channel.failure.text, "not in Picket's protocol"));
}
END_TEST

TEST_CASE(channel)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_TABLE_TEST(tests, addresses_are_checked, addresses);
    tcase_add_test(tests, a_frame_may_come_byte_by_byte);
    tcase_add_test(tests, missing_heartbeats_lose_contact);
    tcase_add_test(tests, lagging_is_no_reply);
    ADD_TABLE_TEST(tests, nonsense_loses_contact, nonsense);
}
