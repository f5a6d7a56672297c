#include "proto/clients/c/channel.h"

#include <stdio.h>
#include <stdlib.h>

#include "proto/clients/c/cipher.h"
#include "proto/unpack.h"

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
                           CHANNEL_DEFAULT_ADDRESS);
    if (host.size == 0)
        host = TEXT(CHANNEL_DEFAULT_HOST);
    snprintf(endpoint->host, sizeof endpoint->host, "%.*s", TEXT_ARGS(host));
    snprintf(endpoint->port, sizeof endpoint->port, "%s", *rest ? rest + 1 : CHANNEL_DEFAULT_PORT);
    return true;
}

bool channel_check_address(const char *address, struct failure *failure)
{
    return split_address(address, &(struct endpoint){0}, failure);
}

bool channel_keep_refusal(struct channel *channel)
{
    return failure_set(&channel->failure, "%.*s: %.*s",
                       TEXT_ARGS(reply_error(&channel->message, "code")),
                       TEXT_ARGS(reply_error(&channel->message, "message")));
}

static bool say_hello(struct channel *channel, const char *token)
{
    struct pack_open request = channel_begin(channel, "hello");
    if (token)
        pack_string(pack_key(&request, "token"), token);
    const struct value *reply = channel_call(channel, &request);
    if (!reply) {
        struct failure cause = channel->failure;
        return failure_set(&channel->failure, "%s (is this Picket's TCP port%s?)", cause.text,
                           channel->cipher ? "" : ", and without TLS");
    }
    channel->hopeless = !reply_says_later(reply);
    if (!reply_is_ok(reply))
        return channel_keep_refusal(channel);
    uint64_t protocol = 0;
    if (!value_natural(value_find(reply, "protocol"), &protocol) || protocol != PROTOCOL)
        return failure_set(&channel->failure, "the daemon does not speak protocol %d", PROTOCOL);
    snprintf(channel->version, sizeof channel->version, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "version"))));
    snprintf(channel->journal, sizeof channel->journal, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "journal"))));
    snprintf(channel->kernel, sizeof channel->kernel, "%.*s",
             TEXT_ARGS(value_text(value_find(reply, "kernel"))));
    channel->greeted = true;
    channel->hopeless = false;
    return true;
}

static bool establish(struct channel *channel, const struct channel_options *options)
{
    struct failure *failure = &channel->failure;
    struct endpoint endpoint;
    if (!split_address(options->address, &endpoint, failure) ||
        (options->tls && !(channel->cipher = cipher_new(options->ca_file, failure)))) {
        channel->hopeless = true;
        return false;
    }
    channel->socket =
        platform_connect(endpoint.host, endpoint.port, CONNECT_SECONDS, channel->waker, failure);
    channel->is_open = channel->socket != PLATFORM_NO_SOCKET;
    return channel->is_open &&
           (!channel->cipher ||
            cipher_shake_hands(channel->cipher, channel->socket, endpoint.host, channel->waker,
                               platform_seconds() + CONNECT_SECONDS, failure)) &&
           say_hello(channel, options->token);
}

bool channel_open(struct channel *channel, const struct channel_options *options)
{
    *channel = (struct channel){.waker = options->waker, .silence_seconds = HELLO_SECONDS};
    if (!establish(channel, options)) {
        channel_close(channel);
        return false;
    }
    channel->silence_seconds = SILENCE_SECONDS;
    return true;
}

void channel_close(struct channel *channel)
{
    cipher_free(channel->cipher);
    if (channel->is_open)
        platform_close(channel->socket);
    buffer_free(&channel->in);
    buffer_free(&channel->out);
    arena_free(&channel->arena);
    *channel = (struct channel){.failure = channel->failure, .hopeless = channel->hopeless};
}

struct pack_open channel_begin(struct channel *channel, const char *op)
{
    frame_begin(&channel->out);
    struct pack_open request = pack_open_map(&channel->out);
    pack_string(pack_key(&request, "op"), op);
    return request;
}

void channel_end(struct channel *channel, const struct pack_open *request)
{
    pack_close(request);
    frame_end(&channel->out, request->start - FRAME_HEADER_BYTES);
    if (channel->unanswered++ == 0 && !channel->subscribed)
        channel->heard_at = platform_seconds();
}

/* A failure to send is left for the reader to find, after the daemon's last words. */
void channel_flush(struct channel *channel)
{
    struct buffer *out = &channel->out;
    while (channel->out_used < out->size) {
        const char *data = out->data + channel->out_used;
        size_t size = out->size - channel->out_used;
        ptrdiff_t count = channel->cipher
                              ? cipher_send(channel->cipher, data, size, &channel->failure)
                              : platform_send(channel->socket, data, size, &channel->failure);
        if (count == TRANSFER_LATER)
            break;
        channel->out_used += count > 0 ? (size_t)count : size;
    }
    if (channel->out_used >= out->size / 2) {
        buffer_consume(out, channel->out_used);
        channel->out_used = 0;
    }
}

static ptrdiff_t receive_some(struct channel *channel)
{
    buffer_consume(&channel->in, channel->in_used);
    channel->in_used = 0;
    char *room = buffer_reserve(&channel->in, CHUNK_BYTES);
    ptrdiff_t count = channel->cipher
                          ? cipher_receive(channel->cipher, room, CHUNK_BYTES, &channel->failure)
                          : platform_receive(channel->socket, room, CHUNK_BYTES, &channel->failure);
    if (count > 0) {
        channel->in.size += (size_t)count;
        channel->heard_at = platform_seconds();
    } else if (count == TRANSFER_CLOSED) {
        failure_set(&channel->failure, "the daemon closed the connection");
    }
    return count;
}

static enum channel_result reject_frame(struct channel *channel)
{
    failure_set(&channel->failure, "the answer is not in Picket's protocol");
    return CHANNEL_LOST;
}

/* CHANNEL_IDLE while no whole frame has come. */
static enum channel_result take_frame(struct channel *channel)
{
    size_t held = channel->in.size - channel->in_used;
    if (held < FRAME_HEADER_BYTES)
        return CHANNEL_IDLE;
    const char *header = channel->in.data + channel->in_used;
    struct text body = {header + FRAME_HEADER_BYTES, frame_body_size(header)};
    if (body.size > (channel->greeted ? REPLY_BYTES_MAX : HELLO_BYTES_MAX))
        return reject_frame(channel);
    if (held - FRAME_HEADER_BYTES < body.size)
        return CHANNEL_IDLE;
    channel->in_used += FRAME_HEADER_BYTES + body.size;
    arena_clear(&channel->arena);
    struct value *message = &channel->message;
    if (unpack_value(&body, SIZE_MAX, &channel->arena, message) != UNPACK_OK ||
        message->type != VALUE_MAP)
        return reject_frame(channel);
    if (!value_find(message, "ok"))
        return CHANNEL_PUSH;
    if (channel->unanswered == 0 || text_is(reply_error(message, "code"), "lagging")) {
        channel_keep_refusal(channel);
        return CHANNEL_LOST;
    }
    channel->unanswered--;
    return CHANNEL_REPLY;
}

enum channel_result channel_read(struct channel *channel, double deadline)
{
    for (;;) {
        channel_flush(channel);
        enum channel_result result = take_frame(channel);
        if (result != CHANNEL_IDLE)
            return result;
        ptrdiff_t count = receive_some(channel);
        if (count > 0)
            continue;
        if (count != TRANSFER_LATER)
            return CHANNEL_LOST;

        /* Judged only after a read that found nothing, so a stall of our own loses no contact. */
        bool expecting = channel->unanswered > 0 || channel->subscribed;
        double given_up_at = expecting ? channel->heard_at + channel->silence_seconds : INFINITY;
        double now = platform_seconds();
        if (now >= given_up_at) {
            failure_set(&channel->failure, "no answer for %g seconds", channel->silence_seconds);
            return CHANNEL_LOST;
        }
        unsigned wanted = WAIT_READ | (channel->out.size ? WAIT_WRITE : 0);
        if (now >= deadline || platform_wait(channel->socket, wanted, channel->waker,
                                             fmin(deadline, given_up_at)) == WAIT_WOKEN)
            return CHANNEL_IDLE;
    }
}

const struct value *channel_call(struct channel *channel, const struct pack_open *request)
{
    channel_end(channel, request);
    while (!waker_is_stopped(channel->waker)) {
        enum channel_result result = channel_read(channel, INFINITY);
        if (result == CHANNEL_REPLY || result == CHANNEL_LOST)
            return result == CHANNEL_REPLY ? &channel->message : NULL;
    }
    failure_set(&channel->failure, "stopped");
    return NULL;
}

double channel_backoff_seconds(unsigned failures)
{
    double longest = fmin(ldexp(0.1, failures < 10 ? (int)failures : 10), 5);
    return longest * (1 - fmod(platform_seconds() * 1e4, 1) / 2);
}
