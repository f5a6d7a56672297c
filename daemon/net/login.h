/* Judging the tokens that connections show, and judging them again when the tokens change. */
#ifndef DAEMON_NET_LOGIN_H
#define DAEMON_NET_LOGIN_H

#include "daemon/net/connection.h"

enum login_result {
    LOGIN_RIGHT,
    LOGIN_REFUSED, /* the connection should be closed */
    LOGIN_LATER,   /* not judged, for the address has guessed too much: ask again shortly */
};

/* Gives the connection the token's rights. Otherwise it fills in `refusal` and changes nothing.
 * Every token is right where the daemon has none. */
enum login_result login_attempt(struct connection *connection, struct text secret,
                                struct refusal *refusal);

/* Ends each connection whose token has changed or gone. Call it while the old tokens still live. */
void login_renew_all(struct net *net);

#endif
