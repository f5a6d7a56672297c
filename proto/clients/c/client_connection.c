#include "proto/clients/c/client_connection.h"

#include <stdio.h>
#include <stdlib.h>

#include "lib/codec/unpack.h"
#include "proto/clients/c/tls_session.h"

enum {
    PROTOCOL = 1,
    CONNECT_SECONDS = 5,
    HELLO_SECONDS = 10,
    SILENCE_SECONDS = 25, /* two heartbeats and a half */
    CHUNK_BYTES = 64 << 10,
    /* Until `hello` is answered, a long frame means that some other service is speaking. */
    HELLO_BYTES_MAX = 64 << 10,
    REPLY_BYTES_MAX = 1 << 30,
};

struct endpoint {
    char host[256], port[6];
};

static bool is_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    long number = strtol(text, NULL, 10);
    return digits <= 5 && text[digits] == '\0' && number >= 1 && number <= 65535;
}

static bool split_address(const char *address, struct endpoint *endpoint, struct failure *failure)
{
    bool bracketed = address[0] == '[';
    struct text host = {address + bracketed, strcspn(address + bracketed, bracketed ? "]" : ":")};
    const char *rest = host.data + host.size;
    bool closed = !bracketed || *rest == ']';
    rest += bracketed && closed;
    if (!*address || !closed || host.size >= sizeof endpoint->host ||
        (*rest && (*rest != ':' || !is_port(rest + 1))))
        return failure_set(failure, "\"%s\" is no address: write HOST:PORT, such as %s", address,
                           CLIENT_CONNECTION_DEFAULT_ADDRESS);
    if (host.size == 0)
        host = TEXT(CLIENT_CONNECTION_DEFAULT_HOST);
    snprintf(endpoint->host, sizeof endpoint->host, "%.*s", TEXT_ARGS(host));
    snprintf(endpoint->port, sizeof endpoint->port, "%s",
             *rest ? rest + 1 : CLIENT_CONNECTION_DEFAULT_PORT);
    return true;
}

bool client_connection_check_address(const char *address, struct failure *failure)
{
    return split_address(address, &(struct endpoint){0}, failure);
}

bool client_connection_keep_refusal(struct client_connection *connection)
{
    return failure_set(&connection->failure, "%.*s: %.*s",
                       TEXT_ARGS(reply_error(&connection->message, "code")),
                       TEXT_ARGS(reply_error(&connection->message, "message")));
}

static bool say_hello(struct client_connection *connection, const char *token)
{
    struct pack_open request = client_connection_begin(connection, "hello");
    if (token)
        pack_string(pack_key(&request, "token"), token);
    const struct value *reply = client_connection_call(connection, &request);
    if (!reply) {
        struct failure cause = connection->failure;
        return failure_set(&connection->failure, "%s (is this Picket's TCP port%s?)", cause.text,
                           connection->tls ? "" : ", and without TLS");
    }
    connection->is_fatal = !reply_says_later(reply);
    if (!reply_is_ok(reply))
        return client_connection_keep_refusal(connection);
    uint64_t protocol = 0;
    if (!value_natural(value_find(reply, "protocol"), &protocol) || protocol != PROTOCOL)
        return failure_set(&connection->failure, "the daemon does not speak protocol %d", PROTOCOL);
    snprintf(connection->version, sizeof connection->version, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "version"))));
    snprintf(connection->journal, sizeof connection->journal, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "journal"))));
    snprintf(connection->kernel, sizeof connection->kernel, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "kernel"))));
    connection->greeted = true;
    connection->is_fatal = false;
    return true;
}

static bool establish(struct client_connection *connection,
                      const struct client_connection_options *options)
{
    struct failure *failure = &connection->failure;
    struct endpoint endpoint;
    if (!split_address(options->address, &endpoint, failure) ||
        (options->tls && !(connection->tls = tls_session_new(options->ca_file, failure)))) {
        connection->is_fatal = true;
        return false;
    }
    connection->socket =
        platform_connect(endpoint.host, endpoint.port, CONNECT_SECONDS, connection->waker, failure);
    connection->is_open = connection->socket != PLATFORM_NO_SOCKET;
    return connection->is_open &&
           (!connection->tls ||
            tls_session_handshake(connection->tls, connection->socket, endpoint.host,
                                  connection->waker, platform_seconds() + CONNECT_SECONDS,
                                  failure)) &&
           say_hello(connection, options->token);
}

bool client_connection_open(struct client_connection *connection,
                            const struct client_connection_options *options)
{
    *connection =
        (struct client_connection){.waker = options->waker, .silence_seconds = HELLO_SECONDS};
    if (!establish(connection, options)) {
        client_connection_close(connection);
        return false;
    }
    connection->silence_seconds = SILENCE_SECONDS;
    return true;
}

void client_connection_close(struct client_connection *connection)
{
    tls_session_free(connection->tls);
    if (connection->is_open)
        platform_close(connection->socket);
    buffer_free(&connection->in);
    buffer_free(&connection->out);
    arena_free(&connection->arena);
    *connection = (struct client_connection){.failure = connection->failure,
                                             .is_fatal = connection->is_fatal};
}

struct pack_open client_connection_begin(struct client_connection *connection, const char *op)
{
    frame_begin(&connection->out);
    struct pack_open request = pack_open_map(&connection->out);
    pack_string(pack_key(&request, "op"), op);
    return request;
}

void client_connection_end(struct client_connection *connection, const struct pack_open *request)
{
    pack_close(request);
    frame_end(&connection->out, request->start - FRAME_HEADER_BYTES);
    if (connection->unanswered++ == 0 && !connection->subscribed)
        connection->heard_at = platform_seconds();
}

/* A failure to send is left for the reader to find, after the daemon's last words. */
void client_connection_flush(struct client_connection *connection)
{
    struct buffer *out = &connection->out;
    while (connection->out_used < out->size) {
        const char *data = out->data + connection->out_used;
        size_t size = out->size - connection->out_used;
        ptrdiff_t count = connection->tls
                              ? tls_session_send(connection->tls, data, size, &connection->failure)
                              : platform_send(connection->socket, data, size, &connection->failure);
        if (count == IO_LATER)
            break;
        connection->out_used += count > 0 ? (size_t)count : size;
    }
    if (connection->out_used >= out->size / 2) {
        buffer_consume(out, connection->out_used);
        connection->out_used = 0;
    }
}

static ptrdiff_t receive_some(struct client_connection *connection)
{
    buffer_consume(&connection->in, connection->in_used);
    connection->in_used = 0;
    char *room = buffer_reserve(&connection->in, CHUNK_BYTES);
    ptrdiff_t count =
        connection->tls
            ? tls_session_receive(connection->tls, room, CHUNK_BYTES, &connection->failure)
            : platform_receive(connection->socket, room, CHUNK_BYTES, &connection->failure);
    if (count > 0) {
        connection->in.size += (size_t)count;
        connection->heard_at = platform_seconds();
    } else if (count == IO_CLOSED) {
        failure_set(&connection->failure, "the daemon closed the connection");
    }
    return count;
}

static enum client_connection_result reject_frame(struct client_connection *connection)
{
    failure_set(&connection->failure, "the answer is not in Picket's protocol");
    return CLIENT_CONNECTION_LOST;
}

/* CLIENT_CONNECTION_IDLE while no whole frame has come. */
static enum client_connection_result take_frame(struct client_connection *connection)
{
    size_t held = connection->in.size - connection->in_used;
    if (held < FRAME_HEADER_BYTES)
        return CLIENT_CONNECTION_IDLE;
    const char *header = connection->in.data + connection->in_used;
    struct text body = {header + FRAME_HEADER_BYTES, frame_body_size(header)};
    if (body.size > (connection->greeted ? REPLY_BYTES_MAX : HELLO_BYTES_MAX))
        return reject_frame(connection);
    if (held - FRAME_HEADER_BYTES < body.size)
        return CLIENT_CONNECTION_IDLE;
    connection->in_used += FRAME_HEADER_BYTES + body.size;
    arena_clear(&connection->arena);
    struct value *message = &connection->message;
    if (unpack_value(&body, SIZE_MAX, &connection->arena, message) != UNPACK_OK ||
        message->type != VALUE_MAP)
        return reject_frame(connection);
    if (!value_find(message, "ok"))
        return CLIENT_CONNECTION_PUSH;
    if (connection->unanswered == 0 || text_is(reply_error(message, "code"), "lagging")) {
        client_connection_keep_refusal(connection);
        return CLIENT_CONNECTION_LOST;
    }
    connection->unanswered--;
    return CLIENT_CONNECTION_REPLY;
}

enum client_connection_result client_connection_read(struct client_connection *connection,
                                                     double deadline)
{
    for (;;) {
        client_connection_flush(connection);
        enum client_connection_result result = take_frame(connection);
        if (result != CLIENT_CONNECTION_IDLE)
            return result;
        ptrdiff_t count = receive_some(connection);
        if (count > 0)
            continue;
        if (count != IO_LATER)
            return CLIENT_CONNECTION_LOST;

        /* Judged only after a read that found nothing, so a stall of our own loses no contact. */
        bool expecting = connection->unanswered > 0 || connection->subscribed;
        double given_up_at =
            expecting ? connection->heard_at + connection->silence_seconds : INFINITY;
        double now = platform_seconds();
        if (now >= given_up_at) {
            failure_set(&connection->failure, "no answer for %g seconds",
                        connection->silence_seconds);
            return CLIENT_CONNECTION_LOST;
        }
        unsigned wanted = WAIT_READ | (connection->out.size ? WAIT_WRITE : 0);
        if (now >= deadline || platform_wait(connection->socket, wanted, connection->waker,
                                             fmin(deadline, given_up_at)) == WAIT_WOKEN)
            return CLIENT_CONNECTION_IDLE;
    }
}

const struct value *client_connection_call(struct client_connection *connection,
                                           const struct pack_open *request)
{
    client_connection_end(connection, request);
    while (!waker_is_stopped(connection->waker)) {
        enum client_connection_result result = client_connection_read(connection, INFINITY);
        if (result == CLIENT_CONNECTION_REPLY || result == CLIENT_CONNECTION_LOST)
            return result == CLIENT_CONNECTION_REPLY ? &connection->message : NULL;
    }
    failure_set(&connection->failure, "stopped");
    return NULL;
}

double client_connection_backoff_seconds(unsigned failures)
{
    double longest = fmin(ldexp(0.1, failures < 10 ? (int)failures : 10), 5);
    return longest * (1 - fmod(platform_seconds() * 1e4, 1) / 2);
}
