#include "daemon/notify/poster.h"

#include <assert.h>
#include <curl/curl.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/notify/digest.h"
#include "lib/base/list.h"
#include "lib/formats/json.h"

enum { REPLY_BYTES_MAX = 64 << 10 };

struct poster {
    CURLM *multi;
    uv_timer_t timer;
    struct link watches;
};

struct watch {
    uv_poll_t poll;
    struct link link;
    struct poster *poster;
    curl_socket_t socket;
};

struct transfer {
    struct poster *poster;
    CURL *easy;
    struct curl_slist *headers;
    struct buffer reply;
    answer_fn *done;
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

static double retry_after_seconds(const struct transfer *transfer, long status)
{
    curl_off_t whole = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &whole);
    double seconds = (double)whole;
    /* Discord rounds the header up, and gives the exact time in the body. */
    struct arena arena = {0};
    struct value body;
    struct json_error error;
    if (status == 429 && transfer->reply.size &&
        json_parse(buffer_text(&transfer->reply), &arena, &body, &error))
        value_number(value_find(&body, "retry_after"), &seconds);
    arena_free(&arena);
    return seconds;
}

/* Once a status has come it is the answer, whatever became of the body after it. */
static struct answer read_answer(const struct transfer *transfer, CURLcode result)
{
    struct answer answer = {0};
    CURL *easy = transfer->easy;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &answer.status);
    if (answer.status < 200) {
        /* libcurl's longer message would name the host. */
        snprintf(answer.description, sizeof answer.description, "%s", curl_easy_strerror(result));
        answer.status = 0;
        return answer;
    }
    snprintf(answer.description, sizeof answer.description, "HTTP %ld%s", answer.status,
             answer.status / 100 == 3 ? ", a redirect, which is never followed" : "");
    if (!answer_accepts(&answer))
        answer.asked_seconds = retry_after_seconds(transfer, answer.status);
    if (header_number(easy, "X-RateLimit-Remaining") == 0)
        answer.asked_seconds =
            fmax(answer.asked_seconds, header_number(easy, "X-RateLimit-Reset-After"));
    return answer;
}

static void drive(struct poster *poster, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(poster->multi, socket, events, &count);
    for (CURLMsg *news; (news = curl_multi_info_read(poster->multi, &count));) {
        char *owner = NULL;
        curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &owner);
        struct transfer *transfer = (void *)owner;
        struct answer answer = read_answer(transfer, news->data.result);
        answer_fn *done = transfer->done;
        void *context = transfer->context;
        poster_cancel(transfer);
        done(context, &answer);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    struct watch *watch = OWNER_OF(poll, struct watch, poll);
    int ready = (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0);
    /* An endpoint that answers and then resets the connection has left something to read. */
    drive(watch->poster, watch->socket, status < 0 ? CURL_CSELECT_IN | CURL_CSELECT_OUT : ready);
}

static void free_watch(uv_handle_t *handle)
{
    free(OWNER_OF(handle, struct watch, poll));
}

static void close_watch(struct watch *watch)
{
    list_remove(&watch->link);
    uv_close((uv_handle_t *)&watch->poll, free_watch);
}

static struct watch *open_watch(struct poster *poster, curl_socket_t socket)
{
    struct watch *watch = memory_new(1, sizeof *watch);
    *watch = (struct watch){.poster = poster, .socket = socket};
    if (uv_poll_init_socket(poster->timer.loop, &watch->poll, socket) != 0) {
        free(watch);
        return NULL;
    }
    list_insert(&poster->watches, &watch->link);
    curl_multi_assign(poster->multi, socket, watch);
    return watch;
}

/* A socket that cannot be watched is left to time out: an error here would end every transfer. */
static int on_socket(CURL *easy, curl_socket_t socket, int wish, void *poster, void *known)
{
    (void)easy;
    if (wish == CURL_POLL_REMOVE) {
        if (known)
            close_watch(known);
        return 0;
    }
    struct watch *watch = known ? known : open_watch(poster, socket);
    int events = (wish & CURL_POLL_IN ? UV_READABLE : 0) | (wish & CURL_POLL_OUT ? UV_WRITABLE : 0);
    if (watch)
        uv_poll_start(&watch->poll, events, on_ready);
    return 0;
}

static void on_timer(uv_timer_t *timer)
{
    drive(OWNER_OF(timer, struct poster, timer), CURL_SOCKET_TIMEOUT, 0);
}

static int on_new_timeout(CURLM *multi, long timeout_ms, void *context)
{
    (void)multi;
    struct poster *poster = context;
    if (timeout_ms < 0) {
        uv_timer_stop(&poster->timer);
        return 0;
    }
    /* A timer of zero that is set again from its own callback would starve the loop. */
    uv_update_time(poster->timer.loop);
    uv_timer_start(&poster->timer, on_timer, (uint64_t)timeout_ms + 1, 0);
    return 0;
}

struct poster *poster_new(uv_loop_t *loop)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    struct poster *poster = memory_new(1, sizeof *poster);
    poster->multi = curl_multi_init();
    assert(poster->multi);
    list_init(&poster->watches);
    uv_timer_init(loop, &poster->timer);
    curl_multi_setopt(poster->multi, CURLMOPT_SOCKETFUNCTION, on_socket);
    curl_multi_setopt(poster->multi, CURLMOPT_SOCKETDATA, poster);
    curl_multi_setopt(poster->multi, CURLMOPT_TIMERFUNCTION, on_new_timeout);
    curl_multi_setopt(poster->multi, CURLMOPT_TIMERDATA, poster);
    return poster;
}

static void free_poster(uv_handle_t *timer)
{
    free(OWNER_OF(timer, struct poster, timer));
}

void poster_free(struct poster *poster)
{
    if (!poster)
        return;
    curl_multi_setopt(poster->multi, CURLMOPT_SOCKETFUNCTION, NULL);
    LIST_EACH(link, &poster->watches)
        close_watch(OWNER_OF(link, struct watch, link));
    curl_multi_cleanup(poster->multi);
    curl_global_cleanup();
    uv_close((uv_handle_t *)&poster->timer, free_poster);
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

static struct curl_slist *headers_for(const char *secret, struct text body)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    if (!secret)
        return headers;
    char *signature = memory_format("X-Picket-Signature: sha256=%s", digest_of(secret, body).hex);
    headers = curl_slist_append(headers, signature);
    free(signature);
    return headers;
}

struct transfer *poster_send(struct poster *poster, const struct webhook_settings *webhook,
                             struct text body, answer_fn *done, void *context)
{
    CURL *easy = curl_easy_init();
    assert(easy);
    struct transfer *transfer = memory_new(1, sizeof *transfer);
    *transfer = (struct transfer){.poster = poster,
                                  .easy = easy,
                                  .headers = headers_for(webhook->secret, body),
                                  .done = done,
                                  .context = context};
    char *target = target_of(webhook);
    curl_easy_setopt(easy, CURLOPT_URL, target);
    free(target);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, (long)POSTER_TIMEOUT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Otherwise ending a transfer waits, on the loop, for the thread that looks up its host. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "Picket");
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.size);
    curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, body.data);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_reply);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer->reply);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(poster->multi, easy);
    return transfer;
}

void poster_cancel(struct transfer *transfer)
{
    if (!transfer)
        return;
    curl_multi_remove_handle(transfer->poster->multi, transfer->easy);
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->headers);
    buffer_free(&transfer->reply);
    free(transfer);
}
