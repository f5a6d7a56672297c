#include "daemon/fleet/node_state.h"

#include <stdio.h>

#include "daemon/util/log.h"

void fleet_set_link_up(struct fleet *fleet)
{
    if (fleet->link == LINK_UP)
        return;
    log_info("in the fleet as node %s", fleet->host.node);
    fleet->link = LINK_UP;
    fleet->up_since = fleet->now.seconds;
}

void fleet_set_link_down(struct fleet *fleet, const char *error)
{
    if (fleet->link != LINK_DOWN && !fleet->is_closed)
        log_warn("NATS is out of reach (%s); alarms go on, and run-time edits are refused", error);
    fleet->link = LINK_DOWN;
    snprintf(fleet->link_error, sizeof fleet->link_error, "%s", error);
}

/* The bucket is read in order, so this node's own last report marks how far it has heard. */
bool fleet_is_node_lost(const struct fleet *fleet, struct text node, double seconds)
{
    const struct peer *me = peers_find(&fleet->peers, text_of(fleet->host.node));
    const struct peer *peer = peers_find(&fleet->peers, node);
    double since = fmax(fleet->up_since, peer ? peer->reported_at : 0);
    return me && fleet->link == LINK_UP &&
           me->reported_at - since > fmax(seconds, PEERS_SILENT_SECONDS);
}

bool fleet_is_name_shared(const struct fleet *fleet)
{
    return fleet->name_shared_at &&
           fleet->now.seconds - fleet->name_shared_at < PEERS_SILENT_SECONDS;
}
