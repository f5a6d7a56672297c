/* The memory that TCP clients hold, against the limit on what all connections may buffer. When that
 * is reached, those that sit on memory give it up before one that is working is refused. */
#ifndef DAEMON_NET_BUDGET_H
#define DAEMON_NET_BUDGET_H

#include "daemon/net/connection.h"

/* Brings its share of the server's `buffered_bytes` up to date. */
void budget_count(struct connection *connection);

/* The same, once it has sent all that it can. It is closed if it leaves much unsent while the
 * others alone are far over the limit. */
void budget_settle(struct connection *connection);

/* False while so much of its replies is unread that it should not be heard. */
bool budget_allows_reply(const struct connection *connection);

/* Whether it may go on gathering a frame of this size. */
bool budget_allows_frame(struct connection *connection, size_t size);

/* Whether it may keep this filter in place of the one that it has. */
bool budget_allows_filter(const struct connection *connection, const struct filter *filter);

/* Notes whether it is reading, and frees room that it no longer uses. */
void budget_sweep(struct connection *connection, double now);

/* While the buffers are full, drops frames that are slow to arrive and closes connections that have
 * stopped reading. */
void budget_relieve(struct tcp *tcp, double now);

#endif
