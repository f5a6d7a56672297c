/* Reads and writes one world's deed at the bucket's leader, off the loop. A tenancy has one errand
 * at a time, learns whatever deed it turns up, and advances afterwards. */
#ifndef DAEMON_FLEET_CLERK_H
#define DAEMON_FLEET_CLERK_H

#include "daemon/fleet/tenancy.h"

enum filing {
    FILING_STORED,
    FILING_NOT_STORED, /* another node wrote first, or it was never sent */
    FILING_UNKNOWN,    /* it was sent, and no answer came */
};

/* Is given the deed as it was sent. */
typedef void filing_fn(struct tenancy *tenancy, enum filing filing, const struct deed *deed);

/* Replaces the deed that the tenancy knows, by compare-and-set. `done` may be NULL. */
void clerk_write(struct tenancy *tenancy, const struct deed *deed, filing_fn *done);

/* Sets `read_at` if it succeeds. */
void clerk_read(struct tenancy *tenancy);

/* The most bytes of edits that a deed can hold. */
size_t clerk_edit_bytes_max(const struct fleet *fleet);

#endif
