/* Stands for fleet_watch.c in a build without NATS. */
#include "daemon/cli/fleet_watch.h"

bool fleet_watch(const struct subscriber *subscriber, double deadline)
{
    (void)subscriber, (void)deadline;
    command_fail("this build of Picket has no fleet, so it cannot watch NATS");
    return false;
}
