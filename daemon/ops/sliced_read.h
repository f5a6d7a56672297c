/* Lets a question about many worlds, or large ones, give way to everyone else.
 *
 * It is tried for one slice of time. If that is not enough, it begins again in a queue, whose first
 * read gets a slice in each turn of the loop. A read pauses between worlds, and within one only if
 * that is large. That world's steps then wait until the read is over. */
#ifndef DAEMON_OPS_SLICED_READ_H
#define DAEMON_OPS_SLICED_READ_H

#include "daemon/journal/event_filter.h"
#include "daemon/ops/newest_event_seqs.h"
#include "daemon/ops/step_slices.h"
#include "lib/engine/query.h"

/* A read does not pause within a world that has no more entities and zones than this. */
enum { SLICED_READ_SMALL_WORLD_ITEMS = 8192 };

struct sliced_read;

/* What has been read of one world. */
struct world_part {
    char *name;
    struct buffer bytes; /* for the reader, as is `count` */
    size_t count;
    uint64_t seq; /* the newest event when it was read */
    unsigned pass;
};

struct sliced_read_type {
    /* Goes on from where it paused, if it did. Returns false if sliced_read_pauses() said to. */
    bool (*read_world)(struct sliced_read *read, const struct world_view *world,
                       struct world_part *part);
    /* Drops what it has of the world that it paused in, or of one that is to be read again. */
    void (*drop_world)(struct sliced_read *read, struct world_part *part);
    /* Drops all that it has read. */
    void (*drop_all)(struct sliced_read *read);
    /* Worlds are read again until all are as of the newest event. */
    bool is_of_one_moment;
};

/* It begins its owner's struct, which is allocated, and otherwise zeroed. */
struct sliced_read {
    const struct sliced_read_type *type;
    struct filter *filter;              /* its own; it says which worlds to read, */
    char only_world[TEXT_NAME_MAX + 1]; /* unless this names one */

    struct read_queue *queue;
    struct link link;
    void (*done)(void *context);
    void *context;
    const bool *is_abandoned;
    uint64_t reloads; /* the queue's, when it was tried */
    struct map parts;
    struct world_part *paused_in; /* may be NULL */
    uint64_t revision;            /* of that world */
    size_t items;                 /* read of the present world */
    unsigned pass, restarts;
    bool has_paused; /* in this pass */
};

struct read_queue {
    struct slices *slices;
    const struct world_seqs *seqs;
    uint64_t reloads; /* add one when a reload begins */
    bool is_held;     /* set it while the reload lasts; then call read_queue_wake() */

    uv_idle_t *idle;
    struct link reads;
    double began, rests_until; /* `began` is 0 unless the first read is under way */
};

void read_queue_init(struct read_queue *queue, uv_loop_t *loop, struct slices *slices,
                     const struct world_seqs *seqs);

/* Requires an idle loop, which must then be run once more. */
void read_queue_close(struct read_queue *queue);

void read_queue_wake(struct read_queue *queue);

/* Returns whether the read is complete. If not, pass it to read_queue_add(). */
bool read_queue_try(struct read_queue *queue, struct sliced_read *read);

/* Calls `done` in the turn in which the read is complete, abandoned or outdated. */
void read_queue_add(struct sliced_read *read, const bool *is_abandoned, void (*done)(void *context),
                    void *context);

/* Whether a reload has come since the read was tried, so that it is of no use. */
bool sliced_read_is_outdated(const struct sliced_read *read);

/* For `read_world` to ask before each entity or zone. With NULL it never pauses. */
bool sliced_read_pauses(struct sliced_read *read);

/* NULL for a world that the filter leaves out. */
const struct world_part *sliced_read_part(const struct sliced_read *read, const char *world);

/* Frees its owner too. Accepts NULL. */
void sliced_read_free(struct sliced_read *read);

#endif
