/* A world's exported edits, cut into the parts that two nodes can change without a conflict: the
 * run, each named value, and each field of a zone or relation, lasting and transient apart. */
#ifndef DAEMON_FLEET_EDIT_PARTS_H
#define DAEMON_FLEET_EDIT_PARTS_H

#include "lib/base/buffer.h"
#include "lib/base/memory.h"
#include "lib/base/value.h"

/* These numbers go into the ids, which are stored. */
enum part_kind { PART_RUN, PART_LASTING, PART_TRANSIENT, PART_WAITING, PART_VALUE };

struct edit_part {
    uint64_t id;         /* the same in every copy of the edits */
    uint64_t digest;     /* of what it says */
    uint64_t lasting_id; /* for a transient part, of the one that it lies over */
    enum part_kind kind;
    struct text group;          /* the field, or the name of those that go together */
    bool is_blank;              /* a transient part that leaves the lasting one in force */
    const struct value *record; /* see edit_record.h; NULL for the run */
};

/* The parts of one record are together. Their order is part of the bucket's format. */
struct edit_parts {
    ARRAY(struct edit_part) list;
    struct text run, previous_run;
    struct arena arena;
};

/* Borrows the bytes. Those that cannot be read have no parts. */
void edit_parts_read(struct edit_parts *parts, struct text exported);
void edit_parts_free(struct edit_parts *parts);

/* Of all the parts but the run, whatever their order. */
uint64_t edit_parts_digest(const struct edit_parts *parts);

/* The same for all records about one zone, relation or named value. */
uint64_t edit_subject_of(const struct value *record);

/* The group of a patch's key. A shape goes with its holes, and a list with the changes to it. */
struct text edit_group_of(const struct value *key);

#endif
