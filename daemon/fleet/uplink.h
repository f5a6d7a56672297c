/* Relays the journal to the fleet's stream, from a stored cursor, as JSON.
 *
 * After a failure it sends everything again from the first event that was not acknowledged. It does
 * not ask NATS to drop duplicates: that would keep an event which overtook a lost one out of order
 * for good, whereas this way the stream always gets a copy in order. */
#ifndef DAEMON_FLEET_UPLINK_H
#define DAEMON_FLEET_UPLINK_H

#include "daemon/fleet/fleet.h"

/* Release with uplink_free() when the loop has ended and the connection is interrupted. */
struct uplink *uplink_new(struct fleet *fleet);
void uplink_free(struct uplink *uplink);

void uplink_tick(struct uplink *uplink);

/* Whether events are on their way. */
bool uplink_is_busy(const struct uplink *uplink);

/* The stream has every event up to this one. */
uint64_t uplink_relayed(const struct uplink *uplink);

#endif
