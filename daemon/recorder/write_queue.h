/* Carries entries from the loop to the recorder's worker, which compresses and stores them. */
#ifndef DAEMON_RECORDER_WRITE_QUEUE_H
#define DAEMON_RECORDER_WRITE_QUEUE_H

#include "daemon/recorder/segment_store.h"
#include "daemon/util/worker.h"
#include "lib/config/zone_file.h"

/* Entries of one segment that will be one frame. */
struct chunk {
    struct link link;
    struct segment_target target;
    char world[TEXT_NAME_MAX + 1];
    uint64_t first_at;
    struct buffer entries;
    struct shared_zones *zones; /* follow the entries; see write_queue_add_zones() */
    int error;
};

struct write_queue {
    /* Whoever owns it sets these. */
    double days, megabytes;
    size_t unsent_bytes; /* of the chunks not yet flushed */
    /* A chunk could not be stored, so its segment has ended. */
    void (*on_lost)(struct write_queue *queue, const struct chunk *chunk);

    uint64_t serials; /* of the newest segment */
    uint64_t flushes; /* a chunk may be added to until this changes */
    size_t sent_bytes;
    struct link chunks, zones;
    struct worker *worker;
    /* The worker's own. */
    char *root;
    struct segment_store *store;
    struct ZSTD_CCtx_s *compressor;
};

void write_queue_init(struct write_queue *queue, uv_loop_t *loop, const char *root);

/* Requires that the worker is idle. */
void write_queue_free(struct write_queue *queue);

struct chunk *write_queue_add(struct write_queue *queue, const char *world,
                              const struct segment_target *target, uint64_t at);

/* Ends the chunk with the ENTRY_ZONES of the file, or for NULL of no zones. Worlds share one copy,
 * which is compressed once. */
void write_queue_add_zones(struct write_queue *queue, struct chunk *chunk,
                           const struct zone_file *file);

/* Hands every chunk to the worker, which also prunes as of `at`. */
void write_queue_flush(struct write_queue *queue, uint64_t at);

/* Rewrites the world's segments that have been flushed by now, one at a time between flushes, then
 * calls `done` on the loop with 0 or the first error. Nothing more may be added to them. */
void write_queue_rename(struct write_queue *queue, const char *world,
                        const struct id_renaming *names,
                        void (*done)(void *context, int error, bool has_matched), void *context);

#endif
