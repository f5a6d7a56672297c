/* `picket health`: asks /healthz, for a container's health check. */
#include <curl/curl.h>
#include <stdlib.h>

#include "daemon/cli/command.h"
#include "daemon/cli/print.h"
#include "daemon/util/environment.h"

enum { TIMEOUT_SECONDS = 5, BODY_BYTES_MAX = 1000, HTTP_OK = 200 };

static size_t keep_body(char *data, size_t size, size_t count, void *context)
{
    struct buffer *body = context;
    if (body->size < BODY_BYTES_MAX)
        buffer_append(body, data, size * count);
    return size * count;
}

/* An address to listen on, such as 0.0.0.0:7421, is reached by loopback. */
static char *health_url(const char *address)
{
    const char *port = strrchr(address, ':');
    struct text host = {address, port ? (size_t)(port - address) : 0};
    if (port && (host.size == 0 || text_is(host, "0.0.0.0")))
        return memory_format("http://127.0.0.1%s/healthz", port);
    if (text_is(host, "[::]"))
        return memory_format("http://[::1]%s/healthz", port);
    return memory_format("http://%s/healthz", address);
}

static enum exit_status run(const struct arguments *arguments)
{
    const char *address = argument_text(arguments, "http");
    address = address ? address : environment_get("PICKET_HTTP");
    if (address && strcmp(address, "off") == 0)
        return command_fail("HTTP is off, so there is no /healthz to ask");
    CURL *curl = curl_easy_init();
    if (!curl)
        return command_fail("cannot start libcurl");
    char *url = health_url(address && *address ? address : ":7421");
    struct buffer body = {0};
    long code = 0;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &body);
    CURLcode result = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
    int line = (int)strcspn(buffer_string(&body), "\r\n");
    enum exit_status status = EXIT_DONE;
    if (result != CURLE_OK)
        status = command_fail("%s: %s", url, curl_easy_strerror(result));
    else if (code != HTTP_OK)
        status = command_fail("%s: %ld %.*s", url, code, line, buffer_string(&body));
    else
        puts("Healthy.");
    curl_easy_cleanup(curl);
    buffer_free(&body);
    free(url);
    return status;
}

const struct command health_command = {
    .name = "health",
    .group = GROUP_ASK,
    .usage = "",
    .summary = "succeed if the daemon is healthy, as for a container's health check",
    .details = "It asks /healthz over plain HTTP, and needs no token.",
    .options =
        (const struct command_option[]){
            {"http", "HOST:PORT",
             "the daemon's HTTP port (default PICKET_HTTP, or 127.0.0.1:7421)"},
            {0},
        },
    .run = run,
};
