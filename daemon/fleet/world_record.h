/* What nodes tell each other about a world, as msgpack. Both structs borrow their text. */
#ifndef DAEMON_FLEET_WORLD_RECORD_H
#define DAEMON_FLEET_WORLD_RECORD_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* Of the bucket's values, as this release writes them. A value without `format` has format 1. */
#define FLEET_FORMAT 2

/* The most that a record takes without its edits and their stamps. */
#define WORLD_RECORD_HEAD_BYTES_MAX 1024

/* How a world's game stands at one node. */
struct game_status {
    bool is_online, has_time;
    double time;
    struct text run, previous_run;
    double silence;        /* seconds since its last batch */
    double batch_interval; /* the longest of the recent pauses between batches, in seconds */
};

/* A world's value in the bucket. It holds both the world's node and its edits, so that one
 * compare-and-set orders every claim and every edit. Zeroed, it is that of an unknown world. */
struct world_record {
    struct text node;
    struct text journal; /* that node's; empty if a node of format 1 wrote the record last */
    uint64_t epoch;
    bool is_open; /* the stream may have alarms of the world that nothing has ended yet */
    struct game_status status;
    uint64_t status_at_ms;
    struct text edits;  /* from engine_export_edits(); see compression.h */
    struct text stamps; /* theirs, likewise; empty if release 0.1.0 wrote the record last */
    uint64_t edits_version;
    struct text editor; /* the node that wrote this version of the edits */

    uint64_t format;
    struct text source; /* the bytes that it was read from, whose unknown keys are written again */
};

void game_status_pack(struct buffer *out, const struct game_status *status);
void world_record_pack(struct buffer *out, const struct world_record *record);

/* What is missing or damaged reads as zero. */
struct game_status game_status_unpack(struct text bytes);
struct world_record world_record_unpack(struct text bytes);

#endif
