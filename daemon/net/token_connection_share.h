/* How many connections each token has, so that none can take them all. */
#ifndef DAEMON_NET_TOKEN_CONNECTION_SHARE_H
#define DAEMON_NET_TOKEN_CONNECTION_SHARE_H

#include "daemon/ops/access.h"
#include "lib/base/map.h"
#include "lib/base/share.h"

/* The counts that one connection is part of. Empty when zeroed. */
struct connection_share {
    struct share_count *all; /* of the connections that have shown a token */
    struct share_count *token;
    struct share_count *issuer; /* for an issued token: of all that its issuer has made */
};

/* An empty table of counts. Release it with map_free(), once every share has left it. */
struct map connection_share_table(void);

/* Counts the connection against this token rather than its last. Returns false, with a refusal and
 * changing nothing, if the token has its share already. */
bool connection_share_take(struct connection_share *share, struct map *table,
                           const struct settings *settings, const struct access *access,
                           size_t limit, struct refusal *refusal);

/* For one of the daemon file's tokens. */
struct share_usage connection_share_usage(const struct map *table, const char *token, size_t share,
                                          size_t limit);

void connection_share_leave(struct connection_share *share, struct map *table);

#endif
