#include "tests/client/fake_daemon.h"

#include <check.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/codec/json.h"
#include "lib/codec/pack.h"
#include "lib/codec/unpack.h"

void fake_daemon_open(struct fake_daemon *fake)
{
    *fake = (struct fake_daemon){.listener = socket(AF_INET, SOCK_STREAM, 0), .peer = -1};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    ck_assert_int_eq(bind(fake->listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(fake->listener, (struct sockaddr *)&address, &size), 0);
    snprintf(fake->address, sizeof fake->address, "127.0.0.1:%u", ntohs(address.sin_port));
}

void fake_daemon_listen(struct fake_daemon *fake)
{
    ck_assert_int_eq(listen(fake->listener, 8), 0);
}

void fake_daemon_hang_up(struct fake_daemon *fake)
{
    if (fake->peer >= 0)
        close(fake->peer);
    fake->peer = -1;
}

void fake_daemon_close(struct fake_daemon *fake)
{
    fake_daemon_hang_up(fake);
    close(fake->listener);
    arena_free(&fake->arena);
}

void fake_daemon_accept(struct fake_daemon *fake)
{
    int peer = accept(fake->listener, NULL, NULL);
    ck_assert_int_ge(peer, 0);
    fake_daemon_hang_up(fake);
    fake->peer = peer;
    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void fake_daemon_greet(struct fake_daemon *fake)
{
    fake_daemon_accept(fake);
    fake_daemon_expect(fake, "{'op':'hello'}");
    fake_daemon_say(fake, "{'ok':true,'protocol':1}");
}

static struct value parse(struct fake_daemon *fake, const char *json)
{
    struct text source = arena_copy(&fake->arena, text_of(json));
    for (char *quote = (char *)source.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct value value;
    ck_assert_msg(json_parse(source, &fake->arena, &value, &(struct json_error){0}), "%s", json);
    return value;
}

static struct text receive(struct fake_daemon *fake, size_t size)
{
    char *data = arena_take(&fake->arena, size, 1);
    ck_assert_int_eq(recv(fake->peer, data, size, MSG_WAITALL), (ssize_t)size);
    return (struct text){data, size};
}

static const char *to_json(struct fake_daemon *fake, const struct value *value)
{
    struct buffer json = {0};
    json_append(&json, value ? value : &(struct value){0});
    const char *copy = arena_copy(&fake->arena, buffer_text(&json)).data;
    buffer_free(&json);
    return copy;
}

const struct value *fake_daemon_expect(struct fake_daemon *fake, const char *fields)
{
    struct text body = receive(fake, frame_body_size(receive(fake, FRAME_HEADER_BYTES).data));
    struct value *request = arena_take(&fake->arena, 1, sizeof *request);
    ck_assert_int_eq(unpack_value(&body, SIZE_MAX, &fake->arena, request), UNPACK_OK);
    struct value wanted = parse(fake, fields);
    for (size_t i = 0; i < wanted.count; i++) {
        const char *key = arena_copy(&fake->arena, value_text(&wanted.items[2 * i])).data;
        ck_assert_msg(strcmp(to_json(fake, value_find(request, key)),
                             to_json(fake, &wanted.items[2 * i + 1])) == 0,
                      "wanted %s, got %.500s", fields, to_json(fake, request));
    }
    return request;
}

void fake_daemon_write(struct fake_daemon *fake, struct text bytes)
{
    ck_assert_int_eq(send(fake->peer, bytes.data, bytes.size, MSG_NOSIGNAL), (ssize_t)bytes.size);
}

void fake_daemon_say(struct fake_daemon *fake, const char *frame)
{
    struct value value = parse(fake, frame);
    struct buffer out = {0};
    size_t start = frame_begin(&out);
    pack_value(&out, &value);
    frame_end(&out, start);
    fake_daemon_write(fake, buffer_text(&out));
    buffer_free(&out);
}
