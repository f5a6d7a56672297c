/* Keeps this node in touch with the bucket: connects, reports that the node is alive, and reads
 * every change in order.
 *
 * It polls by sequence rather than watch. A poll that finds nothing is one small request, needs no
 * consumer on the server, and so cannot fall silent when a server dies. */
#ifndef DAEMON_FLEET_SCOUT_H
#define DAEMON_FLEET_SCOUT_H

#include "daemon/fleet/fleet.h"

/* Begins at once. Release with scout_free() when the loop has ended, which closes the broker. */
struct scout *scout_new(struct fleet *fleet);
void scout_free(struct scout *scout);

void scout_tick(struct scout *scout);

/* What the node has to report has changed. */
void scout_report_soon(struct scout *scout);

#endif
