#include "daemon/http/sse.h"

#include <poll.h>
#include <stdlib.h>

#include "daemon/http/api.h"
#include "daemon/http/render.h"
#include "daemon/http/sse_request.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"
#include "lib/formats/json.h"
#include "proto/unpack.h"

enum { BLOCK_BYTES = 16 << 10 };

static const char content_type[] = "text/event-stream";
static const double heartbeat_seconds = 10;
static const double presence_check_seconds = 1;
static const double leaving_seconds = 2;

/* It holds one page at most, and turns it into text only as fast as the reader takes it. */
struct sse {
    struct client *client;
    struct feed *feed; /* NULL once the stream is ending */
    size_t filter_bytes;
    struct buffer page, text;
    size_t page_used, text_used;
    uint64_t written_seq;
    double next_heartbeat, next_presence_check;
};

void sse_free(struct sse *sse)
{
    if (!sse)
        return;
    feed_free(sse->feed);
    buffer_free(&sse->page);
    buffer_free(&sse->text);
    free(sse);
}

size_t sse_bytes(const struct sse *sse)
{
    return sse ? sse->filter_bytes + sse->page.size + sse->text.size : 0;
}

const struct feed *sse_feed(const struct sse *sse)
{
    return sse ? sse->feed : NULL;
}

static void write_id(struct sse *sse, uint64_t seq)
{
    sse->written_seq = seq;
    buffer_format(&sse->text, "id: %s:%ju\ndata: ", sse->client->http->server->store.journal_name,
                  (uintmax_t)seq);
}

static void write_events(struct sse *sse)
{
    struct arena *arena = &sse->client->http->reply_arena;
    while (sse->page_used < sse->page.size && sse->text.size < BLOCK_BYTES) {
        struct text rest = {sse->page.data + sse->page_used, sse->page.size - sse->page_used};
        struct value event;
        uint64_t seq = 0;
        if (unpack_value(&rest, SIZE_MAX, arena, &event) != UNPACK_OK ||
            !value_natural(value_find(&event, "seq"), &seq)) {
            struct refusal refusal;
            refuse(&refusal, CODE_STORAGE, "the journal cannot be read");
            sse_end(sse, &refusal);
            return;
        }
        write_id(sse, seq);
        json_append(&sse->text, &event);
        buffer_append_text(&sse->text, TEXT("\n\n"));
        arena_clear(arena);
        sse->page_used = sse->page.size - rest.size;
    }
}

static void drop_page(struct sse *sse)
{
    buffer_free(&sse->page);
    sse->page_used = 0;
}

void sse_end(struct sse *sse, const struct refusal *refusal)
{
    if (!sse->feed)
        return;
    feed_free(sse->feed);
    sse->feed = NULL;
    drop_page(sse);
    if (refusal) {
        sse->client->http->server->tally.refusals[refusal->code]++;
        buffer_format(&sse->text, "event: %s\ndata: ", code_name(refusal->code));
        render_refusal(&sse->text, refusal);
        buffer_append_text(&sse->text, TEXT("\n\n"));
    }
    sse->client->deadline = clock_seconds() + leaving_seconds;
    client_resume(sse->client);
}

static void end_lagging(struct sse *sse)
{
    struct refusal refusal;
    refuse(&refusal, CODE_LAGGING, "the events after %ju can no longer be read; subscribe again",
           (uintmax_t)sse->written_seq);
    log_warn("disconnecting a stream: %s", refusal.message);
    sse->client->http->server->tally.lagging_disconnections++;
    sse_end(sse, &refusal);
}

static bool deliver(void *context, const struct page *page)
{
    struct sse *sse = context;
    if (page->has_gap || page->is_broken)
        end_lagging(sse);
    else
        buffer_append_text(&sse->page, buffer_text(&page->events));
    client_count_buffers(sse->client);
    client_resume(sse->client);
    return false;
}

static void refill(struct sse *sse)
{
    buffer_free(&sse->text);
    sse->text_used = 0;
    if (sse->feed && sse->page_used == sse->page.size) {
        drop_page(sse);
        feed_resume(sse->feed);
    }
    write_events(sse);
    client_count_buffers(sse->client);
}

/* The library does not watch the socket of a connection that it has just resumed, so if the body
 * ends by closing it, nothing wakes the library to free it. It does visit those with a timeout. */
static ssize_t end_body(struct sse *sse, ssize_t how)
{
    MHD_set_connection_option(sse->client->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)leaving_seconds);
    http_wake(sse->client->http);
    return how;
}

static ssize_t on_room(void *context, uint64_t position, char *room, size_t room_bytes)
{
    (void)position;
    struct sse *sse = context;
    if (sse->client->phase == PHASE_CLOSING)
        return end_body(sse, MHD_CONTENT_READER_END_WITH_ERROR);
    if (sse->text_used == sse->text.size)
        refill(sse);
    size_t size = sse->text.size - sse->text_used;
    if (size == 0) {
        if (!sse->feed)
            return end_body(sse, MHD_CONTENT_READER_END_OF_STREAM);
        client_suspend(sse->client);
        return 0;
    }
    size = size < room_bytes ? size : room_bytes;
    memcpy(room, sse->text.data + sse->text_used, size);
    sse->text_used += size;
    return (ssize_t)size;
}

/* The library does not watch a socket while it is suspended. */
static bool has_reader_gone(const struct sse *sse)
{
    struct pollfd socket = {.fd = sse->client->descriptor, .events = POLLRDHUP};
    return poll(&socket, 1, 0) > 0;
}

/* Its id lets a reader with a narrow filter resume from here, rather than from its last event. */
static void write_heartbeat(struct sse *sse)
{
    buffer_append_text(&sse->text, TEXT("event: heartbeat\n"));
    write_id(sse, feed_cursor(sse->feed));
    buffer_format(&sse->text, "{\"next\":%ju}\n\n", (uintmax_t)sse->written_seq);
    client_resume(sse->client);
}

void sse_sweep(struct sse *sse, double now)
{
    if (sse->feed && feed_is_overtaken(sse->feed))
        end_lagging(sse);
    /* Only a suspended stream is sure to have sent all that its feed has passed. */
    if (!sse->feed || !sse->client->is_suspended || now < sse->next_presence_check)
        return;
    sse->next_presence_check = now + presence_check_seconds;
    if (has_reader_gone(sse)) {
        client_close(sse->client);
    } else if (now >= sse->next_heartbeat) {
        sse->next_heartbeat = now + heartbeat_seconds;
        write_heartbeat(sse);
    }
}

static void open_stream(struct client *client)
{
    struct call *call = client->call;
    struct sse *sse = client->sse = memory_new(1, sizeof *sse);
    sse->client = client;
    sse->next_heartbeat = clock_seconds() + heartbeat_seconds;
    sse->filter_bytes = filter_bytes(call->filter);
    sse->feed = feed_new(&client->http->server->store, call->filter, call->after, deliver, sse);
    call->filter = NULL;

    struct text reply = buffer_text(&call->bytes);
    buffer_append_text(&sse->text, TEXT("retry: 1000\nevent: subscribed\n"));
    write_id(sse, call->after);
    render_value(&sse->text, &reply, &client->http->reply_arena);
    buffer_append_text(&sse->text, TEXT("\n\n"));
    buffer_free(&call->bytes);

    client->is_last = true;
    client_answer(
        client, MHD_HTTP_OK,
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, on_room, sse, NULL),
        content_type);
    /* Or nginx, in front, would hold events back until it had a block of them. */
    MHD_add_response_header(client->response, "X-Accel-Buffering", "no");
    client_count_buffers(client);
}

/* The right is checked again, for a reload may have taken it away while the reply waited. */
static void on_reply(void *context)
{
    struct client *client = context;
    if (!client->call->is_subscription)
        api_answer(client);
    else if (client->is_head) /* the library would end even this one's chunks */
        client_answer_bytes(client, MHD_HTTP_OK, &(struct buffer){0}, content_type);
    else if (client_require(client, RIGHT_WATCH, "watch"))
        open_stream(client);
}

void sse_serve(struct client *client)
{
    static const struct transport transport = {.on_reply = on_reply, .can_subscribe = true};
    struct arena *arena = &client->http->request_arena;
    struct value request;
    struct refusal refusal;
    if (sse_request_read(client, arena, &request, &refusal)) {
        client->call = call_new(client->http->server, &transport, &client->access, client);
        call_start(client->call, TEXT("subscribe"), &request, arena);
    } else {
        client_refuse(client, &refusal);
    }
    arena_clear(arena);
}
