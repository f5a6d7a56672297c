#include "daemon/webhooks/http_client.h"

#include <assert.h>
#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/webhooks/hmac.h"
#include "daemon/webhooks/verify_server.h"
#include "lib/base/list.h"
#include "lib/base/version.h"
#include "lib/codec/json.h"

enum { REPLY_BYTES_MAX = 64 << 10, TOKEN_BYTES_MIN = 6 };

struct http_client {
    CURLM *multi;
    uv_timer_t timer;
    struct link watches;
};

struct watch {
    uv_poll_t poll;
    struct link link;
    struct http_client *client;
    curl_socket_t socket;
};

struct http_request {
    struct http_client *client;
    CURL *easy;
    struct curl_slist *headers;
    struct buffer reply;
    char *discord_token; /* the last segment of its path; NULL unless it posts to Discord */
    response_fn *done;
    void *context;
};

/* NaN where there is none. */
static double header_number(CURL *easy, const char *name)
{
    struct curl_header *header = NULL;
    if (curl_easy_header(easy, name, 0, CURLH_HEADER, -1, &header) != CURLHE_OK)
        return NAN;
    return strtod(header->value, NULL);
}

static void describe_discord_error(const struct http_request *request, const struct value *body,
                                   struct http_response *response)
{
    struct buffer words = {0};
    if (value_natural(value_find(body, "code"), &response->error_code))
        buffer_format(&words, ", code %ju", (uintmax_t)response->error_code);
    size_t before_message = words.size;
    struct text message = value_text(value_find(body, "message"));
    if (message.size) {
        buffer_append_text(&words, TEXT(": "));
        text_append_printable(&words, message);
    }
    /* A server that only looks like Discord might quote the URL. */
    if (strlen(request->discord_token) >= TOKEN_BYTES_MIN &&
        strstr(buffer_string(&words), request->discord_token))
        words.size = before_message;
    size_t used = strlen(response->description);
    while (used + words.size >= sizeof response->description || !text_is_utf8(buffer_text(&words)))
        words.size--;
    memcpy(response->description + used, buffer_string(&words), words.size + 1);
    buffer_free(&words);
}

static void read_failure(const struct http_request *request, struct http_response *response)
{
    curl_off_t whole = 0;
    curl_easy_getinfo(request->easy, CURLINFO_RETRY_AFTER, &whole);
    response->asked_seconds = (double)whole;
    struct arena arena = {0};
    struct value body;
    struct json_error error;
    if (request->reply.size && json_parse(buffer_text(&request->reply), &arena, &body, &error)) {
        /* Discord rounds the header up, and gives the exact time in the body. */
        if (response->status == 429)
            value_number(value_find(&body, "retry_after"), &response->asked_seconds);
        if (request->discord_token)
            describe_discord_error(request, &body, response);
    }
    arena_free(&arena);
}

/* Once a status has come it is the response, whatever became of the body after it. */
static struct http_response read_response(const struct http_request *request, CURLcode result)
{
    struct http_response response = {0};
    CURL *easy = request->easy;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &response.status);
    if (response.status < 200) {
        /* libcurl's longer message would name the host. */
        snprintf(response.description, sizeof response.description, "%s",
                 curl_easy_strerror(result == CURLE_ABORTED_BY_CALLBACK /* by verify_server() */
                                        ? CURLE_PEER_FAILED_VERIFICATION
                                        : result));
        response.status = 0;
        return response;
    }
    snprintf(response.description, sizeof response.description, "HTTP %ld%s", response.status,
             response.status / 100 == 3 ? ", a redirect, which is never followed" : "");
    if (!response_is_ok(&response))
        read_failure(request, &response);
    if (header_number(easy, "X-RateLimit-Remaining") == 0)
        response.asked_seconds =
            fmax(response.asked_seconds, header_number(easy, "X-RateLimit-Reset-After"));
    return response;
}

static void drive(struct http_client *client, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(client->multi, socket, events, &count);
    for (CURLMsg *news; (news = curl_multi_info_read(client->multi, &count));) {
        char *owner = NULL;
        curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &owner);
        struct http_request *request = (void *)owner;
        struct http_response response = read_response(request, news->data.result);
        response_fn *done = request->done;
        void *context = request->context;
        http_client_cancel(request);
        done(context, &response);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct watch *watch = CONTAINER_OF(poll, struct watch, poll);
    int ready = (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0);
    /* An endpoint that answers and then resets the connection has left something to read. */
    drive(watch->client, watch->socket, status < 0 ? CURL_CSELECT_IN | CURL_CSELECT_OUT : ready);
}

static void free_watch(uv_handle_t *handle)
{
    free(CONTAINER_OF(handle, struct watch, poll));
}

static void close_watch(struct watch *watch)
{
    list_remove(&watch->link);
    uv_close((uv_handle_t *)&watch->poll, free_watch);
}

static struct watch *open_watch(struct http_client *client, curl_socket_t socket)
{
    struct watch *watch = memory_new(1, sizeof *watch);
    *watch = (struct watch){.client = client, .socket = socket};
    if (uv_poll_init_socket(client->timer.loop, &watch->poll, socket) != 0) {
        free(watch);
        return NULL;
    }
    list_insert(&client->watches, &watch->link);
    curl_multi_assign(client->multi, socket, watch);
    return watch;
}

/* A socket that cannot be watched is left to time out: an error here would end every request. */
static int on_socket(CURL *easy, curl_socket_t socket, int wish, void *client, void *known)
{
    (void)easy;
    if (wish == CURL_POLL_REMOVE) {
        if (known)
            close_watch(known);
        return 0;
    }
    struct watch *watch = known ? known : open_watch(client, socket);
    int events = (wish & CURL_POLL_IN ? UV_READABLE : 0) | (wish & CURL_POLL_OUT ? UV_WRITABLE : 0);
    if (watch)
        uv_poll_start(&watch->poll, events, on_ready);
    return 0;
}

static void on_timer(uv_timer_t *timer)
{
    drive(CONTAINER_OF(timer, struct http_client, timer), CURL_SOCKET_TIMEOUT, 0);
}

static int on_new_timeout(CURLM *multi, long timeout_ms, void *context)
{
    (void)multi;
    struct http_client *client = context;
    if (timeout_ms < 0) {
        uv_timer_stop(&client->timer);
        return 0;
    }
    /* A timer of zero that is set again from its own callback would starve the loop. */
    uv_update_time(client->timer.loop);
    uv_timer_start(&client->timer, on_timer, (uint64_t)timeout_ms + 1, 0);
    return 0;
}

struct http_client *http_client_new(uv_loop_t *loop)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    struct http_client *client = memory_new(1, sizeof *client);
    client->multi = curl_multi_init();
    assert(client->multi);
    list_init(&client->watches);
    uv_timer_init(loop, &client->timer);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_new_timeout);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    return client;
}

static void free_client(uv_handle_t *timer)
{
    free(CONTAINER_OF(timer, struct http_client, timer));
}

void http_client_free(struct http_client *client)
{
    if (!client)
        return;
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, NULL);
    LIST_EACH(link, &client->watches)
        close_watch(CONTAINER_OF(link, struct watch, link));
    curl_multi_cleanup(client->multi);
    curl_global_cleanup();
    uv_close((uv_handle_t *)&client->timer, free_client);
}

static size_t on_reply(char *data, size_t one, size_t size, void *context)
{
    (void)one;
    struct buffer *reply = context;
    if (reply->size + size > REPLY_BYTES_MAX)
        return CURL_WRITEFUNC_ERROR;
    buffer_append(reply, data, size);
    return size;
}

/* Unless it is asked to wait, Discord reports success for a message that it then fails to save. */
static char *target_of(const struct webhook_settings *webhook)
{
    const char *url = webhook->url;
    if (webhook->format != WEBHOOK_DISCORD || strstr(url, "?wait=") || strstr(url, "&wait="))
        return memory_copy_string(url);
    size_t size = strcspn(url, "#");
    return memory_format("%.*s%cwait=true", (int)size, url, memchr(url, '?', size) ? '&' : '?');
}

static char *copy_last_segment(const char *url)
{
    size_t end = strcspn(url, "?#"), start = end;
    while (start > 0 && url[start - 1] != '/')
        start--;
    return memory_copy(url + start, end - start);
}

/* Discord's API asks for this form. Picket has no home page to name in it. */
static char *user_agent_for(enum webhook_format format)
{
    return format == WEBHOOK_DISCORD
               ? memory_format("DiscordBot (https://picket.invalid, %s)", picket_version)
               : memory_format("Picket/%s", picket_version);
}

static struct curl_slist *headers_for(const char *secret, struct text body)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (!secret)
        return headers;
    char *signature = memory_format("X-Picket-Signature: sha256=%s", hmac_sha256(secret, body).hex);
    headers = curl_slist_append(headers, signature);
    free(signature);
    return headers;
}

struct http_request *http_client_send(struct http_client *client,
                                      const struct webhook_settings *webhook, struct text body,
                                      response_fn *done, void *context)
{
    CURL *easy = curl_easy_init();
    assert(easy);
    struct http_request *request = memory_new(1, sizeof *request);
    *request = (struct http_request){.client = client,
                                     .easy = easy,
                                     .headers = headers_for(webhook->secret, body),
                                     .done = done,
                                     .context = context};
    if (webhook->format == WEBHOOK_DISCORD)
        request->discord_token = copy_last_segment(webhook->url);
    char *target = target_of(webhook);
    curl_easy_setopt(easy, CURLOPT_URL, target);
    free(target);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    verify_server(easy);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, (long)HTTP_CLIENT_TIMEOUT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise ending a request waits, on the loop, for the thread that looks up its host. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    char *user_agent = user_agent_for(webhook->format);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, user_agent);
    free(user_agent);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, request->headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, body.data);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_reply);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &request->reply);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, request);
    curl_multi_add_handle(client->multi, easy);
    return request;
}

void http_client_cancel(struct http_request *request)
{
    if (!request)
        return;
    curl_multi_remove_handle(request->client->multi, request->easy);
    curl_easy_cleanup(request->easy);
    curl_slist_free_all(request->headers);
    buffer_free(&request->reply);
    free(request->discord_token);
    free(request);
}
