/* What nodes tell each other about a world, as msgpack. Both structs borrow their text. */
#ifndef DAEMON_FLEET_DEED_H
#define DAEMON_FLEET_DEED_H

#include <stdint.h>

#include "lib/base/buffer.h"

/* How a world's game stands at one node. */
struct pulse {
    bool is_online, has_time;
    double time;
    struct text run, previous_run;
    double silence; /* seconds since its last batch */
    double pace;    /* seconds between its batches, at the most of late */
};

/* A world's entry in the bucket. One value holds both its node and its edits, so that one
 * compare-and-set orders every claim and every edit. Zeroed, it is that of an unknown world. */
struct deed {
    struct text node;
    uint64_t epoch;
    struct pulse pulse;
    uint64_t pulse_at_ms;
    struct text edits; /* from transfer_export() */
    uint64_t edition;
    struct text editor; /* the node that wrote this edition */
};

void pulse_pack(struct buffer *out, const struct pulse *pulse);
void deed_pack(struct buffer *out, const struct deed *deed);

/* What is missing or damaged reads as zero. */
struct pulse pulse_unpack(struct text bytes);
struct deed deed_unpack(struct text bytes);

#endif
