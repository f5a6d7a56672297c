/* The nodes of the fleet, as each reports itself in the bucket. */
#ifndef DAEMON_FLEET_PEERS_H
#define DAEMON_FLEET_PEERS_H

#include "daemon/fleet/fleet.h"

#define PEERS_REPORT_SECONDS 3

void peers_init(struct fleet *fleet);
void peers_free(struct fleet *fleet);

/* Appends this node's report: its journal, the time, and a digest of each zone file. */
void peers_pack_report(const struct fleet *fleet, struct buffer *out);

/* Takes a node's report; an empty one takes the node off the list. */
void peers_learn(struct fleet *fleet, const char *node, struct text report);

/* How long ago a node left a question unanswered; infinite if it has given a sign of life since. */
double peers_mute_seconds(const struct fleet *fleet, struct text node);
void peers_note_mute(struct fleet *fleet, struct text node, bool is_mute);

/* Whether a node has missed several reports, and been silent for `seconds`, while this one could
 * have heard it. */
bool peers_is_lost(const struct fleet *fleet, struct text node, double seconds);
size_t peers_count_silent(const struct fleet *fleet);

/* Adds `fleet` to the reply of `state`. */
void peers_describe(struct gate *gate, struct call *call);

#endif
