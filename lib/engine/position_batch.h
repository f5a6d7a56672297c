/* A batch of positions, as codecs and recordings hand it to the engine. All of it is borrowed. */
#ifndef LIB_ENGINE_POSITION_BATCH_H
#define LIB_ENGINE_POSITION_BATCH_H

#include <stdint.h>

#include "lib/base/text.h"

#define BATCH_ROWS_MAX 200000

enum row_fault {
    ROW_VALID,
    ROW_BAD_SHAPE,
    ROW_BAD_ID,
    ROW_BAD_FACTION,
    ROW_BAD_POSITION,
    ROW_BAD_DETAIL, /* its kind */
    ROW_OVER_ENTITIES,
    ROW_OVER_PRESENCES,
    ROW_OVER_EVENTS,
    ROW_OVER_SHARE,
    ROW_FAULT_COUNT,
};

/* One word for a metric's label, and a sentence for the sender. */
const char *row_fault_name(enum row_fault fault);
const char *row_fault_message(enum row_fault fault);

/* Whoever makes a row checks only its shape and that its id, faction and kind fit TEXT_NAME_MAX.
 * The engine checks the values, and need not do so again while they stay the same. */
struct row {
    double pos[3]; /* in the game's axes; without a height, two ground coordinates and 0 */
    union {
        uint64_t number; /* where `id_size` is 0 */
        const char *id;
    };
    const char *faction, *kind, *label; /* a size of 0 is none */
    float heading; /* degrees clockwise; 0 if absent. One that is not finite counts as 0 */
    uint8_t id_size, faction_size, kind_size, label_size;
    bool has_height;
    uint8_t fault; /* an enum row_fault */
};

/* Takes a label of any length and any bytes. The engine repairs it and cuts it to fit. */
static inline void row_set_label(struct row *row, struct text label)
{
    enum { KEPT_MAX = TEXT_NAME_MAX + 3 }; /* to the end of a character that begins in the limit */
    row->label = label.data;
    row->label_size = (uint8_t)(label.size < KEPT_MAX ? label.size : KEPT_MAX);
}

enum { ROW_DIGITS_MAX = 20 };

/* The row's id, which may be written in `digits`. Absent for a row whose fault is ROW_BAD_ID. */
struct text row_id(const struct row *row, char digits[ROW_DIGITS_MAX]);

/* Whose batch it is, and their shares (see lib/base/share.h) of the engine's limits. An online
 * world counts against the sender of its last batch. The share of presences is in step with
 * `entities`. */
struct sender {
    struct text name; /* absent for nobody in particular */
    size_t entities, worlds;
};

struct batch {
    bool has_time, has_date;
    double time;
    double date;     /* Unix seconds, finite, at which the world reads its schedules from now on */
    struct text run; /* absent where there is none */
    bool full;
    const struct row *rows;
    size_t row_count;
    const struct text *gone, *teleported;
    size_t gone_count, teleported_count;
    struct sender sender;
};

#endif
