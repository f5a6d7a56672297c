#include "daemon/http/client.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>

#include "daemon/http/files.h"
#include "daemon/http/render.h"
#include "daemon/http/sse.h"
#include "daemon/net/gate.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static const double keep_alive_seconds = 120;
static const double penalty_seconds = 1;
static const double hoarding_seconds = 5;
static const double slowest_reader_bytes_a_second = 32 << 10;

static double request_deadline(const struct client *client)
{
    return clock_seconds() + client->http->server->settings->limits.request_seconds;
}

static void evict(struct newcomer *newcomer)
{
    struct client *client = OWNER_OF(newcomer, struct client, newcomer);
    if (client->phase <= PHASE_BODY)
        client_send_busy(client->http, client->descriptor);
    client_close(client);
}

struct client *client_new(struct http *http, int descriptor)
{
    struct client *client = memory_new(1, sizeof *client);
    client->http = http;
    client->descriptor = descriptor;
    client->deadline = request_deadline(client);
    client->newcomer.evict = evict;
    list_insert(&http->clients, &client->link);
    http->server->connections++;
    if (lobby_enter(http->server, &client->newcomer))
        return client;
    client_free(client);
    return NULL;
}

void client_free(struct client *client)
{
    struct http *http = client->http;
    client->phase = PHASE_CLOSING;
    client_end_exchange(client);
    if (client->may_be_sending && !http->is_stopping)
        linger_add(&http->lingerers, &http->server->loop, client->descriptor);
    http->server->connections--;
    lobby_leave(&client->newcomer);
    list_remove(&client->link);
    free(client);
}

void client_begin_exchange(struct client *client)
{
    if (client->phase == PHASE_CLOSING)
        return;
    client->phase = PHASE_HEADERS;
    client->busy_since = clock_seconds();
    client->deadline = request_deadline(client);
    client->access = access_initial(client->http->server->settings);
}

void client_end_exchange(struct client *client)
{
    if (client->phase != PHASE_CLOSING) {
        client->phase = PHASE_IDLE;
        client->deadline =
            client->access.rights ? clock_seconds() + keep_alive_seconds : request_deadline(client);
    }
    sse_free(client->sse);
    files_abandon(client->download);
    call_free(client->call);
    buffer_free(&client->body);
    if (client->response)
        MHD_destroy_response(client->response);
    client->sse = NULL;
    client->download = NULL;
    client->call = NULL;
    client->response = NULL;
    client->response_bytes = 0;
    client->access = (struct access){0};
    client->has_token = client->is_last = false;
    client_count_buffers(client);
}

const char *client_header(const struct client *client, const char *name)
{
    return MHD_lookup_connection_value(client->connection, MHD_HEADER_KIND, name);
}

const char *client_parameter(const struct client *client, const char *name)
{
    return MHD_lookup_connection_value(client->connection, MHD_GET_ARGUMENT_KIND, name);
}

void client_count_buffers(struct client *client)
{
    size_t bytes = client->body.size + client->response_bytes + sse_bytes(client->sse);
    client->http->server->buffered_bytes += bytes - client->counted_bytes;
    client->counted_bytes = bytes;
}

/* Clients that have shown no token yet share half of the buffers, so they cannot starve the rest.
 */
static size_t room_for(const struct client *client)
{
    return client->http->server->settings->limits.buffered_megabytes
           << (client->access.rights ? 20 : 19);
}

bool client_has_room(const struct client *client)
{
    return client->http->server->buffered_bytes - client->counted_bytes <= room_for(client);
}

void client_suspend(struct client *client)
{
    if (!client->is_suspended)
        MHD_suspend_connection(client->connection);
    client->is_suspended = true;
}

void client_resume(struct client *client)
{
    if (!client->is_suspended)
        return;
    client->is_suspended = false;
    MHD_resume_connection(client->connection);
    http_wake(client->http);
}

void client_answer(struct client *client, unsigned status, struct MHD_Response *response,
                   const char *content_type)
{
    client->response = response;
    client->status = status;
    MHD_add_response_header(response, "Content-Type", content_type);
    MHD_add_response_header(response, "Cache-Control", "no-store");
    MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    if (client->phase == PHASE_CLOSING)
        return;
    client->may_be_sending = client->phase == PHASE_HEADERS;
    client->phase = PHASE_ANSWERED;
    client_resume(client);
}

void client_answer_bytes(struct client *client, unsigned status, struct buffer *body,
                         const char *content_type)
{
    client->response_bytes = body->size;
    client_answer(client, status,
                  MHD_create_response_from_buffer(body->size, body->data, MHD_RESPMEM_MUST_FREE),
                  content_type);
    *body = (struct buffer){0};
    client_count_buffers(client);
}

static unsigned status_for(const struct client *client, enum code code)
{
    bool wants_ok = text_is(text_of(client_parameter(client, "status")), "200");
    return wants_ok ? MHD_HTTP_OK : code_http_status(code);
}

void client_answer_json(struct client *client, enum code code, struct buffer *json)
{
    buffer_append_text(json, TEXT("\n"));
    client_answer_bytes(client, status_for(client, code), json, "application/json");
    if (code == CODE_UNAUTHORIZED)
        MHD_add_response_header(client->response, "WWW-Authenticate", "Bearer");
    if (code == CODE_BUSY || code == CODE_STORAGE)
        MHD_add_response_header(client->response, "Retry-After", "1");
}

static void count_refusal(struct client *client, const struct refusal *refusal)
{
    client->http->server->tally.refusals[refusal->code]++;
    log_debug("refused over HTTP with %s: %s", code_name(refusal->code), refusal->message);
}

bool client_refuse(struct client *client, const struct refusal *refusal)
{
    struct buffer json = {0};
    count_refusal(client, refusal);
    render_refusal(&json, refusal);
    client_answer_json(client, refusal->code, &json);
    return false;
}

bool client_log_in(struct client *client, struct text secret)
{
    client->has_token = true;
    const struct sockaddr *peer =
        MHD_get_connection_info(client->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    enum gate_verdict verdict = gate_log_in(client->http->server, peer, secret, &client->access);
    if (verdict == GATE_RIGHT)
        return true;
    struct refusal refusal;
    if (verdict == GATE_WRONG)
        refuse(&refusal, CODE_UNAUTHORIZED, "the token is wrong");
    else
        refuse(&refusal, CODE_BUSY, "too many wrong tokens have come from this address; try again");
    client_refuse(client, &refusal);
    client->phase = PHASE_PENALTY;
    client->deadline = clock_seconds() + penalty_seconds;
    client->is_last = true;
    return false;
}

bool client_require(struct client *client, enum right right, const char *name)
{
    struct refusal refusal;
    if (client->access.rights & right)
        return true;
    if (client->access.rights)
        refuse(&refusal, CODE_FORBIDDEN, "this takes a token that can `%s`", name);
    else
        refuse(&refusal, CODE_UNAUTHORIZED, "this daemon needs a token");
    return client_refuse(client, &refusal);
}

static enum MHD_Result send_answer(struct client *client)
{
    client->phase = PHASE_SENDING;
    client->busy_since = clock_seconds();
    client->deadline = client->sse ? 0
                                   : request_deadline(client) + (double)client->response_bytes /
                                                                    slowest_reader_bytes_a_second;
    if (client->is_last || client->http->is_stopping)
        MHD_add_response_header(client->response, "Connection", "close");
    return MHD_queue_response(client->connection, client->status, client->response);
}

enum MHD_Result client_proceed(struct client *client)
{
    if (client->phase == PHASE_ANSWERED)
        return send_answer(client);
    if (client->phase == PHASE_WORKING || client->phase == PHASE_PENALTY)
        client_suspend(client);
    return client->phase == PHASE_CLOSING ? MHD_NO : MHD_YES;
}

void client_close(struct client *client)
{
    client->phase = PHASE_CLOSING;
    client->deadline = 0;
    client->may_be_sending = false;
    shutdown(client->descriptor, SHUT_RDWR);
    client_resume(client);
}

/* A whole response, to be written without the library. */
static void format_refusal(struct buffer *out, unsigned status, const struct refusal *refusal)
{
    struct buffer json = {0};
    render_refusal(&json, refusal);
    buffer_format(out,
                  "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: application/json\r\n"
                  "Content-Length: %zu\r\n\r\n%s\n",
                  status, MHD_get_reason_phrase_for(status), json.size + 1, buffer_string(&json));
    buffer_free(&json);
}

void client_send_busy(struct http *http, int descriptor)
{
    http->server->tally.refusals[CODE_BUSY]++;
    if (http->is_secure)
        return;
    struct refusal refusal;
    struct buffer response = {0};
    refuse(&refusal, CODE_BUSY, "the daemon has its limit of connections");
    format_refusal(&response, code_http_status(CODE_BUSY), &refusal);
    send(descriptor, response.data, response.size, MSG_NOSIGNAL);
    buffer_free(&response);
}

void client_cut_off(struct client *client, const struct refusal *refusal)
{
    struct buffer response = {0};
    count_refusal(client, refusal);
    format_refusal(&response, status_for(client, refusal->code), refusal);
    const union MHD_ConnectionInfo *tls =
        MHD_get_connection_info(client->connection, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    if (tls)
        gnutls_record_send(tls->tls_session, response.data, response.size);
    else
        send(client->descriptor, response.data, response.size, MSG_NOSIGNAL);
    buffer_free(&response);
    client->phase = PHASE_CLOSING;
    client->may_be_sending = true;
}

/* While the buffers are full, one that sits on them makes way for those that are working. */
static void stop_hoarding(struct client *client, double now)
{
    if (client->body.size + client->response_bytes <= CLIENT_SMALL_BYTES ||
        now < client->busy_since + hoarding_seconds ||
        client->http->server->buffered_bytes <= room_for(client))
        return;
    if (client->phase == PHASE_BODY) {
        struct refusal refusal;
        refuse(&refusal, CODE_BUSY, "the daemon's buffers are full; try again");
        client_cut_off(client, &refusal);
    }
    client_close(client);
}

void client_sweep(struct client *client, double now)
{
    if (client->sse && client->phase == PHASE_SENDING)
        sse_sweep(client->sse, now);
    if (client->phase == PHASE_BODY || client->phase == PHASE_SENDING)
        stop_hoarding(client, now);
    if (!client->deadline || now < client->deadline)
        return;
    if (client->phase == PHASE_PENALTY) {
        client->phase = PHASE_ANSWERED;
        client->deadline = 0;
        client_resume(client);
        return;
    }
    if (client->phase == PHASE_HEADERS || client->phase == PHASE_BODY) {
        struct refusal refusal;
        refuse(&refusal, CODE_BAD_REQUEST, "the request was left unfinished for too long");
        client_cut_off(client, &refusal);
    }
    client_close(client);
}
