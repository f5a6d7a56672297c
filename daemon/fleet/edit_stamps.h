/* Who wrote each part of a copy of a world's edits, and which changes that copy has seen.
 *
 * A copy that has seen a part's stamp, and lacks the part, has removed it. One that has not seen
 * the stamp has yet to learn of it. So a removal needs no record of its own, and an old copy cannot
 * undo it. */
#ifndef DAEMON_FLEET_EDIT_STAMPS_H
#define DAEMON_FLEET_EDIT_STAMPS_H

#include "daemon/fleet/edit_parts.h"

/* The writer of edits that release 0.1.0 stored, without stamps. Its time is their version. */
#define STAMP_UNKNOWN_WRITER 0

struct stamp {
    uint64_t writer; /* a digest of a journal's name */
    uint64_t time;   /* Unix milliseconds, and later than that writer's stamp before */
};

struct stamped_part {
    uint64_t id; /* first, for it is the key */
    uint64_t digest;
    struct stamp stamp;
    uint64_t replaced; /* the digest that it last had from the unknown writer, or 0 */
};

/* Empty when zeroed. */
struct edit_stamps {
    ARRAY(struct stamp) seen; /* the latest of each writer */
    ARRAY(struct stamped_part) parts;

    /* Only in a node's own copy. */
    uint64_t keeper;        /* the writer that stored them */
    uint64_t backup_writer; /* 0, or that of the edits of a backup made outside any fleet */
};

void edit_stamps_free(struct edit_stamps *stamps);

uint64_t stamp_writer_of(const char *journal, uint64_t seed);

/* The latest time of that writer that they have seen, or 0. */
uint64_t edit_stamps_latest(const struct edit_stamps *stamps, uint64_t writer);
void edit_stamps_see(struct edit_stamps *stamps, struct stamp stamp);

static inline bool edit_stamps_have_seen(const struct edit_stamps *stamps, struct stamp stamp)
{
    return stamp.time <= edit_stamps_latest(stamps, stamp.writer);
}

/* Whether they have seen all that `other` has. */
bool edit_stamps_cover(const struct edit_stamps *stamps, const struct edit_stamps *other);

/* Makes them those of `parts`, in that order. Returns whether any part differs. If so, that is the
 * change of `stamp`; with a time of 0, it is nobody's, and the parts keep the stamps they had. */
bool edit_stamps_update(struct edit_stamps *stamps, const struct edit_parts *parts,
                        struct stamp stamp);

/* Adds the parts of that writer's latest change in `from`. At the next update they go before any
 * others of the same ids. */
void edit_stamps_take_latest(struct edit_stamps *stamps, const struct edit_stamps *from,
                             uint64_t writer);

/* As a node stores them. Unpacking gives none for damaged bytes. */
void edit_stamps_pack_own(struct buffer *out, const struct edit_stamps *stamps);
struct edit_stamps edit_stamps_unpack_own(struct text bytes);

/* As the bucket stores them, beside the edits whose parts they are. Where the bytes are not those
 * parts' stamps, unpacking gives the unknown writer's at `version`. */
void edit_stamps_pack_shared(struct buffer *out, const struct edit_stamps *stamps);
struct edit_stamps edit_stamps_unpack_shared(struct text bytes, const struct edit_parts *parts,
                                             uint64_t version);

/* Just `seen`, from either form, which is much quicker. No bytes give the unknown writer's
 * `version`. */
struct edit_stamps edit_stamps_unpack_seen(struct text bytes, uint64_t version);

#endif
