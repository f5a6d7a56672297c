#include "daemon/http/files.h"

#include <stdlib.h>

#include "daemon/os/log.h"
#include "daemon/web/page.h"
#include "lib/base/file.h"

enum { BACKGROUND_BYTES_MAX = 64 << 20, DOWNLOADS_MAX = 8 };

struct download {
    struct job job;
    struct http *http;
    struct client *client; /* NULL once it has gone */
    char *path;
    const char *content_type;
    struct buffer image;
    struct problems problems;
};

/* The page's address may hold a token, which must not leave in a Referer. */
static void add_page_headers(struct client *client)
{
    MHD_add_response_header(client->response, "Content-Security-Policy", page_security_policy);
    MHD_add_response_header(client->response, "Referrer-Policy", "no-referrer");
}

void files_serve_page(struct client *client)
{
    struct page_file file = {0};
    page_find(client->path, &file);
    client_answer(client, MHD_HTTP_OK,
                  MHD_create_response_from_buffer(file.body.size, (void *)file.body.data,
                                                  MHD_RESPMEM_PERSISTENT),
                  file.content_type);
    add_page_headers(client);
}

static void read_image(struct job *job)
{
    struct download *download = OWNER_OF(job, struct download, job);
    file_read(download->path, BACKGROUND_BYTES_MAX, &download->image, &download->problems);
}

static void answer_with_image(struct client *client, struct download *download)
{
    client->download = NULL;
    if (download->problems.errors) {
        struct refusal refusal;
        log_problems(&download->problems);
        refuse(&refusal, CODE_STORAGE, "the image cannot be read; the daemon's log says why");
        client_refuse(client, &refusal);
        return;
    }
    client_answer_bytes(client, MHD_HTTP_OK, &download->image, download->content_type);
    add_page_headers(client);
}

static void on_image_read(struct job *job)
{
    struct download *download = OWNER_OF(job, struct download, job);
    if (download->client)
        answer_with_image(download->client, download);
    download->http->downloads--;
    buffer_free(&download->image);
    problems_free(&download->problems);
    free(download->path);
    free(download);
}

void files_abandon(struct download *download)
{
    if (download)
        download->client = NULL;
}

static bool find_background(const struct client *client, struct page_background *background,
                            struct refusal *refusal)
{
    const char *world = client_parameter(client, "world");
    if (!text_is_name(text_of(world)))
        return refuse(refusal, CODE_BAD_REQUEST, "give a world's name as ?world=");
    if (!access_allows_world(&client->access, world))
        return refuse(refusal, CODE_FORBIDDEN, "this token is not for world \"%s\"", world);
    if (!page_find_background(client->http->server->settings, world, background))
        return refuse(refusal, CODE_UNKNOWN_WORLD, "world \"%s\" has no background", world);
    return (client->http->downloads < DOWNLOADS_MAX && client_has_room(client)) ||
           refuse(refusal, CODE_BUSY, "the daemon's buffers are full; try again");
}

void files_serve_background(struct client *client)
{
    struct page_background background = {0};
    struct refusal refusal;
    if (!client_require(client, RIGHT_WATCH, "watch"))
        return;
    if (!find_background(client, &background, &refusal)) {
        client_refuse(client, &refusal);
        return;
    }
    client->download = memory_new(1, sizeof *client->download);
    *client->download = (struct download){.job = {.run = read_image, .done = on_image_read},
                                          .http = client->http,
                                          .client = client,
                                          .path = memory_copy_string(background.path),
                                          .content_type = background.content_type};
    client->http->downloads++;
    worker_submit(client->http->server->draughtsman, &client->download->job);
}
