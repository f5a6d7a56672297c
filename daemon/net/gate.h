/* Slows the guessing of tokens, on every listener together.
 *
 * Each address has an allowance of wrong tokens, however many connections it opens. Once that is
 * spent its tokens are not judged at all until more has accrued: delaying only the refusals would
 * be no use, for a guesser would take silence as one. A token that the address has shown before is
 * exempt. So a good client is not locked out by a neighbour, nor is the allowance spent by one that
 * repeats an outdated token. Memory is bounded. */
#ifndef DAEMON_NET_GATE_H
#define DAEMON_NET_GATE_H

#include <sys/socket.h>

#include "daemon/core/server.h"
#include "daemon/ops/access.h"

enum gate_verdict {
    GATE_RIGHT,
    GATE_WRONG,
    GATE_LATER, /* not judged: ask again shortly, or refuse with `busy` */
};

/* Use it for every token that a client shows, in place of access_log_in(). `*access` has no rights
 * afterwards unless the verdict is GATE_RIGHT, as it always is where the daemon has no tokens. */
enum gate_verdict gate_log_in(struct server *server, const struct sockaddr *peer,
                              struct text secret, struct access *access);

#endif
