#include "daemon/http/http_connection.h"

#include <stdlib.h>

#include "daemon/http/to_json.h"
#include "daemon/net/eviction.h"
#include "daemon/net/login.h"
#include "daemon/net/subscription.h"
#include "daemon/net/tls.h"
#include "daemon/util/clock.h"
#include "daemon/util/socket.h"

static const double keep_alive_seconds = 120;
static const double penalty_seconds = 1;
static const double stall_seconds = 5;
static const double slowest_reader_bytes_a_second = 32 << 10;

static double request_deadline(const struct http_connection *connection)
{
    return clock_seconds() + net_settings(connection->base.net)->limits.request_seconds;
}

struct http_connection *http_connection_new(struct http_shared *shared, uv_os_sock_t descriptor,
                                            const struct sockaddr_storage *peer)
{
    struct http_connection *connection = memory_new(1, sizeof *connection);
    connection_open(&connection->base, shared->net, &http_connection_type);
    connection->base.client.address = *peer;
    connection->base.client.is_http = true;
    connection->shared = shared;
    connection->descriptor = descriptor;
    connection->deadline = request_deadline(connection);
    list_insert(&shared->connections, &connection->link);
    if (eviction_admit(&connection->base))
        return connection;
    connection->may_be_sending = true;
    http_connection_free(connection);
    return NULL;
}

void http_connection_free(struct http_connection *connection)
{
    struct http_shared *shared = connection->shared;
    connection->phase = PHASE_CLOSING;
    http_connection_end_exchange(connection);
    if (connection->may_be_sending && !shared->is_stopping)
        linger_add(&shared->lingerers, shared->net->loop, connection->descriptor);
    connection_release(&connection->base);
    list_remove(&connection->link);
    free(connection);
}

void http_connection_begin_exchange(struct http_connection *connection)
{
    if (connection->phase == PHASE_CLOSING)
        return;
    connection->phase = PHASE_HEADERS;
    connection->busy_since = clock_seconds();
    connection->deadline = request_deadline(connection);
    connection->base.client.access = access_initial(net_settings(connection->base.net));
}

void http_connection_end_exchange(struct http_connection *connection)
{
    if (connection->phase != PHASE_CLOSING) {
        connection->phase = PHASE_IDLE;
        connection->deadline = connection->base.client.access.rights
                                   ? clock_seconds() + keep_alive_seconds
                                   : request_deadline(connection);
    }
    subscription_stop(&connection->base);
    if (connection->task)
        connection->task->release(connection->task);
    call_free(connection->call);
    buffer_free(&connection->body);
    if (connection->response)
        MHD_destroy_response(connection->response);
    connection->base.type = &http_connection_type;
    connection->task = NULL;
    connection->call = NULL;
    connection->response = NULL;
    connection->response_bytes = 0;
    connection->base.client.access = (struct access){0};
    connection->has_token = connection->is_last = false;
    http_connection_count_buffers(connection);
}

const char *http_connection_header(const struct http_connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection->library, MHD_HEADER_KIND, name);
}

const char *http_connection_parameter(const struct http_connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection->library, MHD_GET_ARGUMENT_KIND, name);
}

void http_connection_count_buffers(struct http_connection *connection)
{
    connection_charge(&connection->base, connection->body.size + connection->response_bytes +
                                             (connection->task ? connection->task->bytes : 0));
}

bool http_connection_has_room(const struct http_connection *connection)
{
    const struct connection *base = &connection->base;
    return base->net->ops->buffers.used_bytes - base->charged_bytes <= eviction_buffer_limit(base);
}

void http_connection_suspend(struct http_connection *connection)
{
    if (!connection->is_suspended)
        MHD_suspend_connection(connection->library);
    connection->is_suspended = true;
}

void http_connection_resume(struct http_connection *connection)
{
    if (!connection->is_suspended)
        return;
    connection->is_suspended = false;
    MHD_resume_connection(connection->library);
    http_shared_wake(connection->shared);
}

void http_connection_answer(struct http_connection *connection, unsigned status,
                            struct MHD_Response *response, const char *content_type)
{
    connection->response = response;
    connection->status = status;
    MHD_add_response_header(response, "Content-Type", content_type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (connection->phase == PHASE_CLOSING)
        return;
    connection->may_be_sending = connection->phase == PHASE_HEADERS;
    connection->phase = PHASE_ANSWERED;
    http_connection_resume(connection);
}

void http_connection_answer_bytes(struct http_connection *connection, unsigned status,
                                  struct buffer *body, const char *content_type)
{
    connection->response_bytes = body->size;
    http_connection_answer(
        connection, status,
        MHD_create_response_from_buffer(body->size, body->data, MHD_RESPMEM_MUST_FREE),
        content_type);
    *body = (struct buffer){0};
    http_connection_count_buffers(connection);
}

static unsigned status_for(const struct http_connection *connection, enum code code)
{
    bool wants_ok = text_is(text_of(http_connection_parameter(connection, "status")), "200");
    return wants_ok ? MHD_HTTP_OK : code_http_status(code);
}

void http_connection_answer_json(struct http_connection *connection, enum code code,
                                 struct buffer *json)
{
    buffer_append_text(json, TEXT("\n"));
    http_connection_answer_bytes(connection, status_for(connection, code), json,
                                 "application/json");
    if (code == CODE_UNAUTHORIZED)
        MHD_add_response_header(connection->response, "WWW-Authenticate", "Bearer");
    if (code == CODE_BUSY || code == CODE_STORAGE)
        MHD_add_response_header(connection->response, "Retry-After", "1");
}

bool http_connection_refuse(struct http_connection *connection, const struct refusal *refusal)
{
    struct buffer json = {0};
    connection_note_refusal(&connection->base, refusal);
    to_json_refusal(&json, refusal);
    http_connection_answer_json(connection, refusal->code, &json);
    return false;
}

bool http_connection_log_in(struct http_connection *connection, struct text secret)
{
    connection->has_token = true;
    struct refusal refusal;
    if (login_attempt(&connection->base, secret, &refusal) == LOGIN_RIGHT)
        return true;
    http_connection_refuse(connection, &refusal);
    connection->phase = PHASE_PENALTY;
    connection->deadline = clock_seconds() + penalty_seconds;
    connection->is_last = true;
    return false;
}

bool http_connection_require(struct http_connection *connection, enum right right)
{
    struct refusal refusal;
    return access_require(&connection->base.client.access, right, &refusal) ||
           http_connection_refuse(connection, &refusal);
}

static enum MHD_Result send_answer(struct http_connection *connection)
{
    connection->phase = PHASE_SENDING;
    connection->busy_since = clock_seconds();
    connection->deadline = connection->task && connection->task->is_endless
                               ? 0
                               : request_deadline(connection) + (double)connection->response_bytes /
                                                                    slowest_reader_bytes_a_second;
    if (connection->is_last || connection->shared->is_stopping)
        MHD_add_response_header(connection->response, "Connection", "close");
    return MHD_queue_response(connection->library, connection->status, connection->response);
}

enum MHD_Result http_connection_proceed(struct http_connection *connection)
{
    if (connection->phase == PHASE_ANSWERED)
        return send_answer(connection);
    if (connection->phase == PHASE_WORKING || connection->phase == PHASE_PENALTY)
        http_connection_suspend(connection);
    return connection->phase == PHASE_CLOSING ? MHD_NO : MHD_YES;
}

void http_connection_close(struct http_connection *connection)
{
    connection->phase = PHASE_CLOSING;
    connection->deadline = 0;
    connection->may_be_sending = false;
    socket_watch_shut_down(connection->shared->watch, connection->descriptor);
    http_connection_resume(connection);
}

/* A whole response, to be written without the library. */
static void format_refusal(struct buffer *out, unsigned status, const struct refusal *refusal)
{
    struct buffer json = {0};
    to_json_refusal(&json, refusal);
    buffer_format(out,
                  "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: application/json\r\n"
                  "Content-Length: %zu\r\n\r\n%s\n",
                  status, MHD_get_reason_phrase_for(status), json.size + 1, buffer_string(&json));
    buffer_free(&json);
}

void http_connection_cut_off(struct http_connection *connection, const struct refusal *refusal)
{
    struct buffer response = {0};
    connection_note_refusal(&connection->base, refusal);
    format_refusal(&response, status_for(connection, refusal->code), refusal);
    const union MHD_ConnectionInfo *tls =
        MHD_get_connection_info(connection->library, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    if (tls)
        tls_send_on_session(tls->tls_session, buffer_text(&response));
    else
        send(connection->descriptor, response.data, response.size, 0);
    buffer_free(&response);
    connection->phase = PHASE_CLOSING;
    connection->may_be_sending = true;
}

static void evict(struct connection *base, const struct refusal *refusal)
{
    struct http_connection *connection = http_connection_of(base);
    connection_note_refusal(base, refusal);
    /* With TLS, telling it would take a handshake. */
    if (connection->phase <= PHASE_BODY && !base->net->requires_tls) {
        struct buffer response = {0};
        format_refusal(&response, code_http_status(refusal->code), refusal);
        send(connection->descriptor, response.data, response.size, 0);
        buffer_free(&response);
    }
    if (connection->library)
        http_connection_close(connection);
}

/* A request that has lost its token is refused when it is served, as any other without one. */
static void end(struct connection *base, const struct refusal *refusal)
{
    (void)base;
    (void)refusal;
}

static void shed_if_stalled(struct connection *base, double now)
{
    struct http_connection *connection = http_connection_of(base);
    if (connection->body.size + connection->response_bytes <= BUFFER_BUDGET_SMALL_BYTES ||
        now < connection->busy_since + stall_seconds ||
        (connection->phase != PHASE_BODY && connection->phase != PHASE_SENDING))
        return;
    if (connection->phase == PHASE_BODY) {
        struct refusal refusal;
        buffer_budget_refuse(&refusal);
        http_connection_cut_off(connection, &refusal);
    }
    http_connection_close(connection);
}

static void sweep(struct connection *base, double now)
{
    struct http_connection *connection = http_connection_of(base);
    if (!connection->deadline || now < connection->deadline)
        return;
    if (connection->phase == PHASE_PENALTY) {
        connection->phase = PHASE_ANSWERED;
        connection->deadline = 0;
        http_connection_resume(connection);
        return;
    }
    if (connection->phase == PHASE_HEADERS || connection->phase == PHASE_BODY) {
        struct refusal refusal;
        refuse(&refusal, CODE_BAD_REQUEST, "the request was left unfinished for too long");
        http_connection_cut_off(connection, &refusal);
    }
    http_connection_close(connection);
}

const struct connection_type http_connection_type = {
    .evict = evict, .end = end, .shed_if_stalled = shed_if_stalled, .sweep = sweep};
