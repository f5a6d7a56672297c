#include "tests/client/puppet.h"

#include <check.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/formats/json.h"
#include "proto/pack.h"
#include "proto/unpack.h"

void puppet_open(struct puppet *puppet)
{
    *puppet = (struct puppet){.listener = socket(AF_INET, SOCK_STREAM, 0), .peer = -1};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    ck_assert_int_eq(bind(puppet->listener, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(puppet->listener, (struct sockaddr *)&address, &size), 0);
    snprintf(puppet->address, sizeof puppet->address, "127.0.0.1:%u", ntohs(address.sin_port));
}

void puppet_listen(struct puppet *puppet)
{
    ck_assert_int_eq(listen(puppet->listener, 8), 0);
}

void puppet_hang_up(struct puppet *puppet)
{
    if (puppet->peer >= 0)
        close(puppet->peer);
    puppet->peer = -1;
}

void puppet_close(struct puppet *puppet)
{
    puppet_hang_up(puppet);
    close(puppet->listener);
    arena_free(&puppet->arena);
}

void puppet_accept(struct puppet *puppet)
{
    int peer = accept(puppet->listener, NULL, NULL);
    ck_assert_int_ge(peer, 0);
    puppet_hang_up(puppet);
    puppet->peer = peer;
    setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
}

void puppet_greet(struct puppet *puppet)
{
    puppet_accept(puppet);
    puppet_expect(puppet, "{'op':'hello'}");
    puppet_say(puppet, "{'ok':true,'protocol':1}");
}

static struct value parse(struct puppet *puppet, const char *json)
{
    struct text source = arena_copy(&puppet->arena, text_of(json));
    for (char *quote = (char *)source.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    struct value value;
    ck_assert_msg(json_parse(source, &puppet->arena, &value, &(struct json_error){0}), "%s", json);
    return value;
}

static struct text receive(struct puppet *puppet, size_t size)
{
    char *data = arena_take(&puppet->arena, size, 1);
    ck_assert_int_eq(recv(puppet->peer, data, size, MSG_WAITALL), (ssize_t)size);
    return (struct text){data, size};
}

static const char *to_json(struct puppet *puppet, const struct value *value)
{
    struct buffer json = {0};
    json_append(&json, value ? value : &(struct value){0});
    const char *copy = arena_copy(&puppet->arena, buffer_text(&json)).data;
    buffer_free(&json);
    return copy;
}

const struct value *puppet_expect(struct puppet *puppet, const char *fields)
{
    struct text body = receive(puppet, frame_body_size(receive(puppet, FRAME_HEADER_BYTES).data));
    struct value *request = arena_take(&puppet->arena, 1, sizeof *request);
    ck_assert_int_eq(unpack_value(&body, SIZE_MAX, &puppet->arena, request), UNPACK_OK);
    struct value wanted = parse(puppet, fields);
    for (size_t i = 0; i < wanted.count; i++) {
        const char *key = arena_copy(&puppet->arena, value_text(&wanted.items[2 * i])).data;
        ck_assert_msg(strcmp(to_json(puppet, value_find(request, key)),
                             to_json(puppet, &wanted.items[2 * i + 1])) == 0,
                      "wanted %s, got %.500s", fields, to_json(puppet, request));
    }
    return request;
}

void puppet_write(struct puppet *puppet, struct text bytes)
{
    ck_assert_int_eq(send(puppet->peer, bytes.data, bytes.size, MSG_NOSIGNAL), (ssize_t)bytes.size);
}

void puppet_say(struct puppet *puppet, const char *frame)
{
    struct value value = parse(puppet, frame);
    struct buffer out = {0};
    size_t start = frame_begin(&out);
    pack_value(&out, &value);
    frame_end(&out, start);
    puppet_write(puppet, buffer_text(&out));
    buffer_free(&out);
}
