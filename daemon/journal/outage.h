/* Stretches of time in which no game could be heard, so that a quiet history is not taken for a
 * quiet night. */
#ifndef DAEMON_JOURNAL_OUTAGE_H
#define DAEMON_JOURNAL_OUTAGE_H

#include <stdint.h>

#include "lib/base/buffer.h"
#include "lib/base/memory.h"

/* Only the newest are kept. */
#define OUTAGES_MAX 1000

/* These numbers are stored. */
enum outage_reason { OUTAGE_STOPPED, OUTAGE_CRASHED, OUTAGE_RESTORED, OUTAGE_STORAGE };

struct outage {
    uint64_t from_ms, to_ms;
    enum outage_reason reason;
};

/* Oldest first, and empty when zeroed. Release with free(items). */
typedef ARRAY(struct outage) outage_list;

void outages_add(outage_list *outages, struct outage outage);

/* Appends a msgpack list of {from, to, reason} for those that touch the time given. */
void outages_pack(const outage_list *outages, uint64_t since_ms, uint64_t until_ms,
                  struct buffer *out);

#endif
