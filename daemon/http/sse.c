#include "daemon/http/sse.h"

#include <stdlib.h>

#include "daemon/http/api.h"
#include "daemon/http/sse_request.h"
#include "daemon/http/to_json.h"
#include "daemon/net/subscription.h"
#include "daemon/ops/dispatch.h"
#include "daemon/util/clock.h"
#include "daemon/util/socket.h"
#include "lib/codec/json.h"
#include "lib/codec/unpack.h"

enum { BLOCK_BYTES = 16 << 10 };

static const char content_type[] = "text/event-stream";
static const double reader_check_seconds = 1;
static const double closing_seconds = 2;

/* It holds one page at most, and turns it into text only as fast as the reader takes it. */
struct sse {
    struct http_task task;
    struct http_connection *connection;
    struct buffer page, text;
    size_t page_used, text_used;
    double next_reader_check;
};

static struct sse *sse_of(struct connection *base)
{
    return CONTAINER_OF(http_connection_of(base)->task, struct sse, task);
}

/* A stream that is ending has no feed. */
static bool is_ending(const struct sse *sse)
{
    return !sse->connection->base.feed;
}

static void release(struct http_task *task)
{
    struct sse *sse = CONTAINER_OF(task, struct sse, task);
    buffer_free(&sse->page);
    buffer_free(&sse->text);
    free(sse);
}

static void count_buffers(struct sse *sse)
{
    sse->task.bytes = sse->page.size + sse->text.size;
    http_connection_count_buffers(sse->connection);
}

static void write_id(struct sse *sse, uint64_t seq)
{
    buffer_format(&sse->text,
                  "id: %s:%ju\ndata: ", sse->connection->base.net->ops->journal->journal_name,
                  (uintmax_t)seq);
}

static void drop_page(struct sse *sse)
{
    buffer_free(&sse->page);
    sse->page_used = 0;
}

/* The last message is named for the refusal's code. There is none if `refusal` is NULL. */
static void end(struct connection *base, const struct refusal *refusal)
{
    struct sse *sse = sse_of(base);
    if (is_ending(sse))
        return;
    subscription_stop(base);
    drop_page(sse);
    if (refusal) {
        connection_note_refusal(base, refusal);
        buffer_format(&sse->text, "event: %s\ndata: ", code_name(refusal->code));
        to_json_refusal(&sse->text, refusal);
        buffer_append_text(&sse->text, TEXT("\n\n"));
    }
    sse->connection->deadline = clock_seconds() + closing_seconds;
    http_connection_resume(sse->connection);
}

static void write_events(struct sse *sse)
{
    struct arena *arena = &sse->connection->shared->reply_arena;
    while (sse->page_used < sse->page.size && sse->text.size < BLOCK_BYTES) {
        struct text rest = {sse->page.data + sse->page_used, sse->page.size - sse->page_used};
        struct value event;
        uint64_t seq = 0;
        if (unpack_value(&rest, SIZE_MAX, arena, &event) != UNPACK_OK ||
            !value_natural(value_find(&event, "seq"), &seq)) {
            struct refusal refusal;
            refuse(&refusal, CODE_STORAGE, "the journal cannot be read");
            end(&sse->connection->base, &refusal);
            return;
        }
        write_id(sse, seq);
        json_append(&sse->text, &event);
        buffer_append_text(&sse->text, TEXT("\n\n"));
        arena_clear(arena);
        sse->page_used = sse->page.size - rest.size;
    }
}

/* Its id lets a reader with a narrow filter resume from here, rather than from its last event. */
static void write_heartbeat(struct sse *sse, uint64_t next)
{
    buffer_append_text(&sse->text, TEXT("event: heartbeat\n"));
    write_id(sse, next);
    buffer_format(&sse->text, "{\"next\":%ju}\n\n", (uintmax_t)next);
}

static bool send_page(struct connection *base, const struct event_page *page)
{
    struct sse *sse = sse_of(base);
    buffer_append_text(&sse->page, buffer_text(&page->events));
    if (page->count == 0)
        write_heartbeat(sse, page->next);
    count_buffers(sse);
    http_connection_resume(sse->connection);
    return false;
}

/* Only a suspended stream is sure to have sent all that its feed has passed. */
static bool send_heartbeat(struct connection *base, uint64_t next)
{
    struct sse *sse = sse_of(base);
    if (!sse->connection->is_suspended)
        return false;
    write_heartbeat(sse, next);
    http_connection_resume(sse->connection);
    return true;
}

static void refill(struct sse *sse)
{
    buffer_free(&sse->text);
    sse->text_used = 0;
    if (!is_ending(sse) && sse->page_used == sse->page.size) {
        drop_page(sse);
        subscription_resume(&sse->connection->base);
    }
    write_events(sse);
    count_buffers(sse);
}

/* The library does not watch the socket of a connection that it has just resumed, so if the body
 * ends by closing it, nothing wakes the library to free it. It does visit those with a timeout. */
static ssize_t end_body(struct sse *sse, ssize_t how)
{
    MHD_set_connection_option(sse->connection->library, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)closing_seconds);
    http_shared_wake(sse->connection->shared);
    return how;
}

static ssize_t on_room(void *context, uint64_t position, char *room, size_t room_bytes)
{
    (void)position;
    struct sse *sse = context;
    if (sse->connection->phase == PHASE_CLOSING)
        return end_body(sse, MHD_CONTENT_READER_END_WITH_ERROR);
    if (sse->text_used == sse->text.size)
        refill(sse);
    size_t size = sse->text.size - sse->text_used;
    if (size == 0) {
        if (is_ending(sse))
            return end_body(sse, MHD_CONTENT_READER_END_OF_STREAM);
        http_connection_suspend(sse->connection);
        return 0;
    }
    size = size < room_bytes ? size : room_bytes;
    memcpy(room, sse->text.data + sse->text_used, size);
    sse->text_used += size;
    return (ssize_t)size;
}

/* The library does not watch a socket while it is suspended, so this looks for its end. */
static void sweep(struct connection *base, double now)
{
    struct sse *sse = sse_of(base);
    if (sse->connection->is_suspended && now >= sse->next_reader_check) {
        sse->next_reader_check = now + reader_check_seconds;
        if (socket_has_peer_gone(sse->connection->descriptor))
            http_connection_close(sse->connection);
    }
    http_connection_type.sweep(base, now);
}

static void evict(struct connection *base, const struct refusal *refusal)
{
    http_connection_type.evict(base, refusal);
}

static void open_stream(struct http_connection *connection)
{
    /* It holds one page at most, so it has no buffers to shed. */
    static const struct connection_type type = {.evict = evict,
                                                .end = end,
                                                .sweep = sweep,
                                                .send_page = send_page,
                                                .send_heartbeat = send_heartbeat};
    struct call *call = connection->call;
    struct sse *sse = memory_new(1, sizeof *sse);
    *sse = (struct sse){.task = {.release = release, .is_endless = true}, .connection = connection};
    connection->task = &sse->task;
    connection->base.type = &type;
    subscription_start(&connection->base, call);

    struct text reply = buffer_text(&call->bytes);
    buffer_append_text(&sse->text, TEXT("retry: 1000\nevent: subscribed\n"));
    write_id(sse, call->after);
    to_json_value(&sse->text, &reply, &connection->shared->reply_arena);
    buffer_append_text(&sse->text, TEXT("\n\n"));
    buffer_free(&call->bytes);

    connection->is_last = true;
    http_connection_answer(
        connection, MHD_HTTP_OK,
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, on_room, sse, NULL),
        content_type);
    /* Or nginx, in front, would hold events back until it had a block of them. */
    MHD_add_response_header(connection->response, "X-Accel-Buffering", "no");
    count_buffers(sse);
}

/* The right is checked again, for a reload may have taken it away while the reply waited. */
static void on_reply(void *context)
{
    struct http_connection *connection = context;
    if (!connection->call->is_subscription)
        api_answer(connection);
    else if (connection->is_head) /* the library would end even this one's chunks */
        http_connection_answer_bytes(connection, MHD_HTTP_OK, &(struct buffer){0}, content_type);
    else if (http_connection_require(connection, RIGHT_WATCH) &&
             subscription_admit(&connection->base, connection->call))
        open_stream(connection);
}

void sse_serve(struct http_connection *connection)
{
    static const struct transport transport = {.on_reply = on_reply, .can_subscribe = true};
    struct arena *arena = &connection->shared->request_arena;
    struct value request;
    struct refusal refusal;
    if (sse_request_read(connection, arena, &request, &refusal)) {
        connection->call =
            call_new(connection->base.net->ops, &transport, &connection->base.client, connection);
        dispatch_request(connection->call, TEXT("subscribe"), &request, arena, NULL);
    } else {
        http_connection_refuse(connection, &refusal);
    }
    arena_clear(arena);
}
