/* Tells the fleet of the captures among the events that were not relayed before this start. The
 * bucket may not have those either. */
#ifndef DAEMON_FLEET_NATS_CAPTURE_SCAN_H
#define DAEMON_FLEET_NATS_CAPTURE_SCAN_H

#include "daemon/fleet/nats/session.h"

struct capture_scan {
    struct fleet *fleet;
    struct feed *feed; /* NULL once it is over */
    uint64_t last_seq;
};

/* The scan must not move afterwards. */
void capture_scan_start(struct capture_scan *scan, const struct nats_session *session,
                        uint64_t relayed_seq);

/* Ask until it is, or end it with capture_scan_stop(). */
bool capture_scan_is_over(struct capture_scan *scan);
void capture_scan_stop(struct capture_scan *scan);

#endif
