#include <pthread.h>

#include "proto/clients/c/client_connection.h"
#include "tests/client/fake_daemon.h"
#include "tests/support/suite.h"

static struct fake_daemon fake;
static struct client_connection connection;

static void *greet(void *unused)
{
    fake_daemon_greet(&fake);
    return unused;
}

static void set_up(void)
{
    fake_daemon_open(&fake);
    fake_daemon_listen(&fake);
    pthread_t greeter;
    pthread_create(&greeter, NULL, greet, NULL);
    ck_assert(client_connection_open(&connection,
                                     &(struct client_connection_options){.address = fake.address}));
    pthread_join(greeter, NULL);
}

static void tear_down(void)
{
    client_connection_close(&connection);
    fake_daemon_close(&fake);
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
    ck_assert_msg(client_connection_check_address(addresses[_i].address, &(struct failure){0}) ==
                      addresses[_i].valid,
                  "%s", addresses[_i].address);
}
END_TEST

START_TEST(a_frame_may_come_byte_by_byte)
{
    struct text frame = TEXT("\0\0\0\x07\x81\xa4next\x09");
    for (size_t i = 0; i < frame.size; i++) {
        ck_assert_int_eq(client_connection_read(&connection, 0), CLIENT_CONNECTION_IDLE);
        fake_daemon_write(&fake, (struct text){frame.data + i, 1});
    }
    ck_assert_int_eq(client_connection_read(&connection, INFINITY), CLIENT_CONNECTION_PUSH);
    ck_assert_uint_eq(value_find(&connection.message, "next")->natural, 9);
}
END_TEST

START_TEST(missing_heartbeats_lose_contact)
{
    connection.heard_at -= 3600;
    ck_assert_int_eq(client_connection_read(&connection, 0), CLIENT_CONNECTION_IDLE);
    connection.subscribed = true;
    fake_daemon_say(&fake, "{'events':[],'next':1}");
    platform_wait(connection.socket, WAIT_READ, NULL, INFINITY);
    ck_assert_int_eq(client_connection_read(&connection, 0), CLIENT_CONNECTION_PUSH);
    ck_assert_int_eq(client_connection_read(&connection, 0), CLIENT_CONNECTION_IDLE);
    connection.heard_at -= 26;
    ck_assert_int_eq(client_connection_read(&connection, 0), CLIENT_CONNECTION_LOST);
    ck_assert_str_eq(connection.failure.text, "no answer for 25 seconds");
}
END_TEST

START_TEST(lagging_is_no_reply)
{
    struct pack_open request = client_connection_begin(&connection, "ping");
    fake_daemon_say(&fake, "{'ok':false,'error':{'code':'lagging','message':'too slow'}}");
    ck_assert_ptr_null(client_connection_call(&connection, &request));
    ck_assert_str_eq(connection.failure.text, "lagging: too slow");
}
END_TEST

static const struct text nonsense[] = {{"HTTP/1.1 400 Bad Request", 24},
                                       {"\0\0\0\0", 4},
                                       {"\0\0\0\1\7", 5},
                                       {"\0\0\0\5\xdd\xff\xff\xff\xff", 9}};

START_TEST(nonsense_loses_contact)
{
    fake_daemon_write(&fake, nonsense[_i]);
    ck_assert_int_eq(client_connection_read(&connection, INFINITY), CLIENT_CONNECTION_LOST);
    ck_assert_ptr_nonnull(strstr(connection.failure.text, "not in Picket's protocol"));
}
END_TEST

TEST_CASE(client_connection)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    ADD_TABLE_TEST(tests, addresses_are_checked, addresses);
    tcase_add_test(tests, a_frame_may_come_byte_by_byte);
    tcase_add_test(tests, missing_heartbeats_lose_contact);
    tcase_add_test(tests, lagging_is_no_reply);
    ADD_TABLE_TEST(tests, nonsense_loses_contact, nonsense);
}
