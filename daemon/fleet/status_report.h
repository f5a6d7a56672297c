/* What a node tells of its fleet, in `state` and in the metrics. */
#ifndef DAEMON_FLEET_STATUS_REPORT_H
#define DAEMON_FLEET_STATUS_REPORT_H

#include "daemon/journal/event_filter.h"
#include "lib/base/buffer.h"

struct fleet;

struct fleet_health {
    bool is_connected;
    uint64_t unrelayed_events;
    size_t silent_nodes;
};

struct fleet_health fleet_measure_health(const struct fleet *fleet, uint64_t stored_seq);

/* Appends the map `fleet` of the reply to `state`, for the worlds that pass the filter. A token
 * that `is_bounded` is told nothing of the other nodes. */
void fleet_describe(const struct fleet *fleet, const struct filter *filter, bool is_bounded,
                    struct buffer *out);

#endif
