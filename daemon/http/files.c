#include "daemon/http/files.h"

#include <stdlib.h>

#include "daemon/util/log.h"
#include "daemon/web/assets.h"
#include "lib/base/file.h"

enum { BACKGROUND_BYTES_MAX = 64 << 20, IMAGE_READS_MAX = 8 };

struct image_read {
    struct job job;
    struct http_task task;
    struct http_shared *shared;
    struct http_connection *connection; /* NULL once it has gone */
    char *path;
    const char *content_type;
    struct buffer image;
    struct problems problems;
};

/* The page's address may hold a token, which must not leave in a Referer. */
static void add_page_headers(struct http_connection *connection)
{
    MHD_add_response_header(connection->response, "Content-Security-Policy", page_security_policy);
    MHD_add_response_header(connection->response, "Referrer-Policy", "no-referrer");
}

void files_serve_page(struct http_connection *connection)
{
    struct asset file = {0};
    assets_find(connection->path, &file);
    http_connection_answer(connection, MHD_HTTP_OK,
                           MHD_create_response_from_buffer(file.body.size, (void *)file.body.data,
                                                           MHD_RESPMEM_PERSISTENT),
                           file.content_type);
    add_page_headers(connection);
}

static void read_image(struct job *job)
{
    struct image_read *image_read = CONTAINER_OF(job, struct image_read, job);
    file_read(image_read->path, BACKGROUND_BYTES_MAX, &image_read->image, &image_read->problems);
}

static void answer_with_image(struct http_connection *connection, struct image_read *image_read)
{
    connection->task = NULL;
    if (image_read->problems.errors) {
        struct refusal refusal;
        log_problems(&image_read->problems);
        refuse(&refusal, CODE_STORAGE, "the image cannot be read; the daemon's log says why");
        http_connection_refuse(connection, &refusal);
        return;
    }
    http_connection_answer_bytes(connection, MHD_HTTP_OK, &image_read->image,
                                 image_read->content_type);
    add_page_headers(connection);
}

static void on_image_read(struct job *job)
{
    struct image_read *image_read = CONTAINER_OF(job, struct image_read, job);
    if (image_read->connection)
        answer_with_image(image_read->connection, image_read);
    image_read->shared->image_reads--;
    buffer_free(&image_read->image);
    problems_free(&image_read->problems);
    free(image_read->path);
    free(image_read);
}

static void abandon(struct http_task *task)
{
    CONTAINER_OF(task, struct image_read, task)->connection = NULL;
}

static bool find_background(const struct http_connection *connection,
                            struct page_background *background, struct refusal *refusal)
{
    const char *world = http_connection_parameter(connection, "world");
    if (!text_is_name(text_of(world)))
        return refuse(refusal, CODE_BAD_REQUEST, "give a world's name as ?world=");
    if (!access_require_world(&connection->base.client.access, world, refusal))
        return false;
    if (!assets_find_background(net_settings(connection->base.net), world, background))
        return refuse(refusal, CODE_UNKNOWN_WORLD, "world \"%s\" has no background", world);
    return (connection->shared->image_reads < IMAGE_READS_MAX &&
            http_connection_has_room(connection)) ||
           buffer_budget_refuse(refusal);
}

void files_serve_background(struct http_connection *connection)
{
    struct page_background background = {0};
    struct refusal refusal;
    if (!http_connection_require(connection, RIGHT_WATCH))
        return;
    if (!find_background(connection, &background, &refusal)) {
        http_connection_refuse(connection, &refusal);
        return;
    }
    struct image_read *image_read = memory_new(1, sizeof *image_read);
    connection->task = &image_read->task;
    *image_read = (struct image_read){.job = {.run = read_image, .done = on_image_read},
                                      .task = {.release = abandon},
                                      .shared = connection->shared,
                                      .connection = connection,
                                      .path = memory_copy_string(background.path),
                                      .content_type = background.content_type};
    connection->shared->image_reads++;
    worker_submit(connection->base.net->ops->background_worker, &image_read->job);
}
