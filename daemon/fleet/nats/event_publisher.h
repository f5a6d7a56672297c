/* Relays the journal to the fleet's stream, from a stored cursor, as JSON.
 *
 * After a failure it sends everything again from the first event that was not acknowledged. It does
 * not ask NATS to drop duplicates: that would keep an event which overtook a lost one out of order
 * for good, whereas this way the stream always gets a copy in order. */
#ifndef DAEMON_FLEET_NATS_EVENT_PUBLISHER_H
#define DAEMON_FLEET_NATS_EVENT_PUBLISHER_H

#include "daemon/fleet/nats/session.h"

/* Release with event_publisher_free() when the loop has ended and the connection is interrupted. */
struct event_publisher *event_publisher_new(struct nats_session *session);
void event_publisher_free(struct event_publisher *publisher);

void event_publisher_tick(struct event_publisher *publisher);

/* Whether events are on their way. */
bool event_publisher_is_busy(const struct event_publisher *publisher);

#endif
