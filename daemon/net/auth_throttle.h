/* Slows the guessing of tokens, on every listener together.
 *
 * Each address has an allowance of wrong tokens, however many connections it opens. Once that is
 * spent its tokens are not judged at all until more has accrued: delaying only the refusals would
 * be no use, for a guesser would take silence as one. A token that the address has shown before is
 * exempt. So a good client is not locked out by a neighbour, nor is the allowance spent by one that
 * repeats an outdated token. Memory is bounded. */
#ifndef DAEMON_NET_AUTH_THROTTLE_H
#define DAEMON_NET_AUTH_THROTTLE_H

#include <uv.h>

#include "daemon/ops/secret_digest.h"

struct auth_attempt {
    unsigned char address[16];
    unsigned char digest[SECRET_DIGEST_BYTES];
};

struct auth_attempt auth_attempt_of(const struct sockaddr *peer, struct text secret);

struct auth_throttle *auth_throttle_new(void);
void auth_throttle_free(struct auth_throttle *throttle);

/* Whether the attempt may be judged now. If so, judge it and note the result. */
bool auth_throttle_allows(struct auth_throttle *throttle, const struct auth_attempt *attempt,
                          double now);
void auth_throttle_note(struct auth_throttle *throttle, const struct auth_attempt *attempt,
                        bool is_right, double now);

#endif
