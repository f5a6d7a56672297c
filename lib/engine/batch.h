/* A batch of positions, as codecs and recordings hand it to the engine. All of it is borrowed. */
#ifndef LIB_ENGINE_BATCH_H
#define LIB_ENGINE_BATCH_H

#include <stdint.h>

#include "lib/base/text.h"

#define BATCH_ROWS_MAX 200000

enum row_fault {
    ROW_VALID,
    ROW_BAD_SHAPE,
    ROW_BAD_ID,
    ROW_BAD_FACTION,
    ROW_BAD_POSITION,
    ROW_BAD_DETAIL, /* its kind or label */
    ROW_OVER_ENTITIES,
    ROW_OVER_PRESENCES,
    ROW_OVER_EVENTS,
    ROW_OVER_WORK,
    ROW_FAULT_COUNT,
};

/* One word for a metric's label, and a sentence for the sender. */
const char *row_fault_name(enum row_fault fault);
const char *row_fault_message(enum row_fault fault);

/* Whoever makes a row checks only its shape and that each text fits TEXT_NAME_MAX. The engine
 * checks the values, and need not do so again while they stay the same. */
struct row {
    double pos[3]; /* in the game's axes; without a height, two ground coordinates and 0 */
    union {
        uint64_t number; /* where `id_size` is 0 */
        const char *id;
    };
    const char *faction, *kind, *label; /* a size of 0 is none */
    uint8_t id_size, faction_size, kind_size, label_size;
    bool has_height;
    uint8_t fault; /* an enum row_fault */
};

struct batch {
    bool has_time;
    double time;
    struct text run; /* absent where there is none */
    bool full;
    const struct row *rows;
    size_t row_count;
    const struct text *gone, *teleported;
    size_t gone_count, teleported_count;
};

#endif
