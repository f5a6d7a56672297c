#include "daemon/recorder/write_queue.h"

#include <stdlib.h>

#include "lib/recording/segment.h"

/* A zone file that no chunk uses is kept this long, for the segments that begin later. */
enum { ZONES_KEPT_MS = 600 * 1000 };

struct shared_zones {
    struct link link;
    uint64_t digest, used_at;
    size_t users;
    struct buffer source, frame; /* the worker turns one into the other */
};

struct write_job {
    struct job job;
    struct write_queue *queue;
    struct link chunks;
    size_t bytes;
    double days, megabytes;
    uint64_t at;
};

void write_queue_init(struct write_queue *queue, uv_loop_t *loop, const char *root)
{
    *queue = (struct write_queue){.worker = worker_new(loop),
                                  .root = memory_copy_string(root),
                                  .store = segment_store_new(root)};
    list_init(&queue->chunks);
    list_init(&queue->zones);
}

static void free_chunk(struct chunk *chunk)
{
    if (chunk->zones)
        chunk->zones->users--;
    buffer_free(&chunk->entries);
    free(chunk);
}

static void free_unused_zones(struct write_queue *queue, uint64_t at)
{
    LIST_EACH(link, &queue->zones) {
        struct shared_zones *zones = CONTAINER_OF(link, struct shared_zones, link);
        if (zones->users > 0 || zones->used_at + ZONES_KEPT_MS > at)
            continue;
        list_remove(link);
        buffer_free(&zones->source);
        buffer_free(&zones->frame);
        free(zones);
    }
}

void write_queue_free(struct write_queue *queue)
{
    worker_free(queue->worker);
    LIST_EACH(link, &queue->chunks)
        free_chunk(CONTAINER_OF(link, struct chunk, link));
    free_unused_zones(queue, UINT64_MAX);
    segment_store_free(queue->store);
    segment_compressor_free(queue->compressor);
    free(queue->root);
}

struct chunk *write_queue_add(struct write_queue *queue, const char *world,
                              const struct segment_target *target, uint64_t at)
{
    struct chunk *chunk = memory_new(1, sizeof *chunk);
    chunk->target = *target;
    chunk->first_at = at;
    snprintf(chunk->world, sizeof chunk->world, "%s", world);
    list_insert(&queue->chunks, &chunk->link);
    return chunk;
}

void write_queue_add_zones(struct write_queue *queue, struct chunk *chunk,
                           const struct zone_file *file)
{
    uint64_t digest = file ? file->digest : 0;
    LIST_EACH(link, &queue->zones)
        if (CONTAINER_OF(link, struct shared_zones, link)->digest == digest)
            chunk->zones = CONTAINER_OF(link, struct shared_zones, link);
    if (!chunk->zones) {
        chunk->zones = memory_new(1, sizeof *chunk->zones);
        chunk->zones->digest = digest;
        buffer_append_text(&chunk->zones->source, file ? file->source : TEXT("zones: []"));
        list_insert(&queue->zones, &chunk->zones->link);
    }
    chunk->zones->users++;
    chunk->zones->used_at = chunk->first_at;
}

static struct text zones_frame(struct write_queue *queue, struct shared_zones *zones)
{
    if (zones->frame.size == 0) {
        struct buffer entry = {0};
        segment_write_zones(buffer_text(&zones->source), &entry);
        segment_compress(&queue->compressor, buffer_text(&entry), &zones->frame);
        buffer_free(&entry);
        buffer_free(&zones->source);
    }
    return buffer_text(&zones->frame);
}

static void write_chunks(struct job *job)
{
    struct write_job *write = CONTAINER_OF(job, struct write_job, job);
    struct write_queue *queue = write->queue;
    struct buffer frames = {0};
    segment_store_prune(queue->store, write->days, write->megabytes, write->at);
    LIST_EACH(link, &write->chunks) {
        struct chunk *chunk = CONTAINER_OF(link, struct chunk, link);
        frames.size = 0;
        if (chunk->entries.size)
            segment_compress(&queue->compressor, buffer_text(&chunk->entries), &frames);
        if (chunk->zones)
            buffer_append_text(&frames, zones_frame(queue, chunk->zones));
        chunk->error = segment_store_append(queue->store, &chunk->target, buffer_text(&frames));
    }
    if (!list_is_empty(&write->chunks))
        segment_store_prune(queue->store, write->days, write->megabytes, write->at);
    buffer_free(&frames);
}

static void on_written(struct job *job)
{
    struct write_job *write = CONTAINER_OF(job, struct write_job, job);
    struct write_queue *queue = write->queue;
    queue->sent_bytes -= write->bytes;
    LIST_EACH(link, &write->chunks) {
        struct chunk *chunk = CONTAINER_OF(link, struct chunk, link);
        if (chunk->error)
            queue->on_lost(queue, chunk);
        free_chunk(chunk);
    }
    free_unused_zones(queue, write->at);
    free(write);
}

void write_queue_flush(struct write_queue *queue, uint64_t at)
{
    struct write_job *write = memory_new(1, sizeof *write);
    *write = (struct write_job){.job = {.run = write_chunks, .done = on_written},
                                .queue = queue,
                                .bytes = queue->unsent_bytes,
                                .days = queue->days,
                                .megabytes = queue->megabytes,
                                .at = at};
    list_init(&write->chunks);
    if (!list_is_empty(&queue->chunks))
        list_move_all(&write->chunks, queue->chunks.next, queue->chunks.previous);
    queue->sent_bytes += queue->unsent_bytes;
    queue->unsent_bytes = 0;
    queue->flushes++;
    worker_submit(queue->worker, &write->job);
}

struct rename_job {
    struct job job;
    struct write_queue *queue;
    struct world_folder folder;
    struct id_renaming names;
    struct arena arena;
    bool is_listed, has_matched;
    struct segment_list left;
    int error;
    void (*done)(void *context, int error, bool has_matched);
    void *context;
};

static void rename_in_next(struct job *job)
{
    struct rename_job *rename = CONTAINER_OF(job, struct rename_job, job);
    struct write_queue *queue = rename->queue;
    int error = rename->is_listed
                    ? segment_store_rename(queue->store, &rename->folder,
                                           &rename->left.files.items[--rename->left.files.count],
                                           &rename->names, &rename->has_matched)
                    : segment_list_read(&rename->left, queue->root, &rename->folder);
    rename->is_listed = true;
    rename->error = rename->error ? rename->error : error;
}

static void on_renamed(struct job *job)
{
    struct rename_job *rename = CONTAINER_OF(job, struct rename_job, job);
    if (rename->left.files.count > 0) {
        worker_submit(rename->queue->worker, job);
        return;
    }
    rename->done(rename->context, rename->error, rename->has_matched);
    arena_free(&rename->arena);
    free(rename->left.files.items);
    free(rename);
}

void write_queue_rename(struct write_queue *queue, const char *world,
                        const struct id_renaming *names,
                        void (*done)(void *context, int error, bool has_matched), void *context)
{
    struct rename_job *rename = memory_new(1, sizeof *rename);
    *rename = (struct rename_job){.job = {.run = rename_in_next, .done = on_renamed},
                                  .queue = queue,
                                  .folder = world_folder_of(world),
                                  .done = done,
                                  .context = context};
    rename->names =
        (struct id_renaming){arena_copy(&rename->arena, names->id),
                             arena_copy(&rename->arena, names->alias), names->includes_faction};
    worker_submit(queue->worker, &rename->job);
}
