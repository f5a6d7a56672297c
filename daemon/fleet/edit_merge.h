/* Joins two copies of a world's edits, each of which has changes that the other has not seen. */
#ifndef DAEMON_FLEET_EDIT_MERGE_H
#define DAEMON_FLEET_EDIT_MERGE_H

#include "daemon/fleet/edit_stamps.h"

/* The stamps are those of the parts, in their order. */
struct edit_copy {
    struct edit_parts parts;
    struct edit_stamps stamps;
};

void edit_copy_free(struct edit_copy *copy);

struct merged_edits {
    struct buffer exported;
    struct edit_stamps stamps; /* in no order, so update them */
    size_t overruled;          /* how many of our lasting changes gave way to theirs */
};

/* Where both have changed a part, the later change stands. Transient edits go with the run that
 * stands, which is ours if `keeps_run`. The caller frees what is returned. */
struct merged_edits edit_merge(const struct edit_copy *ours, const struct edit_copy *theirs,
                               bool keeps_run);

#endif
