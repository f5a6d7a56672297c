/* A segment is one file of a daemon's recording: a world's zones and state, and then what the
 * engine was given, in order. It needs no other file.
 *
 * It is a series of zstd frames with checksums, each holding whole entries. An entry is a byte for
 * its type, its `at` and the bits of its `now` as differences from the entry before, and then a
 * batch (see batch_delta.h), a msgpack map, or nothing. */
#ifndef LIB_RECORDING_SEGMENT_H
#define LIB_RECORDING_SEGMENT_H

#include "lib/base/value.h"
#include "lib/recording/batch_delta.h"

#define SEGMENT_FORMAT 1
#define SEGMENT_FRAME_BYTES_MAX (512 << 20)

/* The numbers are stored. Each comment gives the keys of the entry's map. */
enum entry_type {
    ENTRY_BEGIN,   /* format, world. The first entry of every format */
    ENTRY_ZONES,   /* file: the zone file for the next state or reload */
    ENTRY_STATE,   /* why, state: the world's snapshot, which replaces all that went before */
    ENTRY_EDIT,    /* a request that was accepted, with op and by */
    ENTRY_EVENT,   /* event: one that no entry gives, such as a restart's. A state follows later */
    ENTRY_REFUSED, /* message: why a batch was */
    ENTRY_POSITIONS,
    ENTRY_TICK,
    ENTRY_OFFLINE, /* the tick in which the world's silence became too long */
    ENTRY_RELOAD,
    ENTRY_STOP, /* the daemon stopped here, so nothing is lost before its next start */
    ENTRY_TYPE_COUNT,
};

/* A state's `why`. */
#define STATE_AT_START "start"      /* the daemon or its recorder had started */
#define STATE_AFTER_GAP "gap"       /* entries before it were lost */
#define STATE_CONTINUED "continued" /* the entries before it lead to this very state */
#define STATE_CHANGED "changed"     /* by something that has no entry */

struct entry {
    enum entry_type type;
    uint64_t at; /* Unix milliseconds, which are also the date for schedules */
    double now;  /* the engine's */
    struct value map;
    struct batch batch;
};

static inline bool entry_has_map(enum entry_type type)
{
    return type < ENTRY_POSITIONS;
}

/* Empty when zeroed. */
struct segment_writer {
    struct batch_delta batches;
    uint64_t at, now_bits;
};

/* Leaves it empty and usable, for another segment. */
void segment_writer_free(struct segment_writer *writer);

/* Appends an entry's type and times. The caller appends its map or batch, if it has one. */
void segment_write_head(struct segment_writer *writer, enum entry_type type, uint64_t at,
                        double now, struct buffer *out);

void segment_write(struct segment_writer *writer, const struct entry *entry, struct buffer *out);

/* Appends the ENTRY_ZONES for the text of a valid zone file, without its comments. It takes the
 * times of the entry before it, so the same bytes serve in any segment. */
void segment_write_zones(struct text source, struct buffer *out);

/* Appends whole entries as one frame. `*context` is NULL at first, and is kept for reuse. */
struct ZSTD_CCtx_s;
void segment_compress(struct ZSTD_CCtx_s **context, struct text entries, struct buffer *out);
void segment_compressor_free(struct ZSTD_CCtx_s *context);

/* Start one as `(struct segment_reader){.frames = ...}`, with bytes that outlast it. */
struct segment_reader {
    struct text frames;
    const char *fault; /* why it stopped early, as a phrase; NULL if it did not */
    bool is_newer;     /* the fault is a later format */

    struct ZSTD_DCtx_s *context;
    struct buffer frame;
    struct byte_reader in;
    struct batch_delta batches;
    struct arena arena;
    uint64_t at, now_bits, count;
};

/* The entry lasts until the next call. Returns false at the end, or with a fault. A last frame
 * that is cut short is no fault: it is being written, or a crash ended it. */
bool segment_read(struct segment_reader *reader, struct entry *entry);

void segment_reader_free(struct segment_reader *reader);

#endif
