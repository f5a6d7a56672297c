/* The nodes of the fleet, as each reports itself in the bucket. Times are fleet_time's seconds. */
#ifndef DAEMON_FLEET_PEERS_H
#define DAEMON_FLEET_PEERS_H

#include "daemon/fleet/ports.h"
#include "lib/base/list.h"
#include "lib/base/map.h"

/* A node that has not reported for this long is not alive. */
#define PEERS_SILENT_SECONDS (3 * FLEET_REPORT_SECONDS)

struct peer {
    struct link link;
    char *name;
    struct arena arena;
    struct value report;
    uint64_t format; /* the newest format of the bucket that it reads */
    double reported_at;
    double unanswered_at; /* 0 if it has given a sign of life since a question went unanswered */
};

struct peers {
    struct map by_name;
    struct link all; /* this node too */
};

void peers_init(struct peers *peers);
void peers_free(struct peers *peers);

/* Appends this node's report: its format, its journal, the time, and its zone files' digests. */
void peers_pack_report(const struct fleet_host *host, uint64_t unix_ms, struct buffer *out);

/* Takes a node's report. `is_fresh` says that it has just been written, whatever its own time says.
 * Returns NULL for an empty or damaged one, which takes the node off the list. */
const struct peer *peers_learn(struct peers *peers, const char *node, struct text report,
                               bool is_fresh, struct fleet_time now);

/* NULL if it is not listed. */
struct peer *peers_find(const struct peers *peers, struct text node);

/* The name of a node other than `me` that cannot read this release's edits, and may still be in
 * use; NULL if there is none. */
const char *peers_find_outdated(const struct peers *peers, const char *me, double now);

#endif
