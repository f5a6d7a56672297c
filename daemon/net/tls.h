/* The server's side of one TLS session, from bytes to bytes. It touches no socket. */
#ifndef DAEMON_NET_TLS_H
#define DAEMON_NET_TLS_H

#include "lib/base/buffer.h"

struct tls;

enum tls_status { TLS_OPEN, TLS_ENDED, TLS_FAILED };

/* NULL, after logging why, on failure. Release with tls_free(), which accepts NULL. */
struct tls *tls_new(void);
void tls_free(struct tls *tls);

/* Whether a peer that begins with these bytes, at least one, may be speaking TLS. */
bool tls_recognise(struct text first_bytes);

bool tls_is_established(const struct tls *tls);

/* In each of these, `wire` gets the bytes to send to the peer, even after a failure. */

/* Takes all of `received`, and appends what can be read so far to `plain`. */
enum tls_status tls_receive(struct tls *tls, struct text received, struct buffer *plain,
                            struct buffer *wire);

/* Returns false if the session is not established, or has failed. */
bool tls_send(struct tls *tls, struct text first, struct text second, struct buffer *wire);

/* Tells the peer that nothing follows. */
void tls_finish(struct tls *tls, struct buffer *wire);

/* Sends what it can at once, on a GnuTLS session that the HTTP library owns. */
void tls_send_on_session(void *session, struct text bytes);

#endif
