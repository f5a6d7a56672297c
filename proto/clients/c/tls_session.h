/* The client's side of TLS: by Schannel on Windows, elsewhere by GnuTLS if PICKET_WITH_TLS is
 * defined. Without either, no session can be made. */
#ifndef PROTO_CLIENTS_C_TLS_SESSION_H
#define PROTO_CLIENTS_C_TLS_SESSION_H

#include "proto/clients/c/platform.h"

struct tls_session;

bool tls_session_is_built(struct failure *failure);

/* Trusts the authorities in `ca_file`, or the system's for NULL. Returns NULL on failure. */
struct tls_session *tls_session_new(const char *ca_file, struct failure *failure);

/* Accepts NULL. Leaves the socket open. */
void tls_session_free(struct tls_session *tls);

/* Fails unless the server's certificate is trusted, in date and for `host`. */
bool tls_session_handshake(struct tls_session *tls, platform_socket socket, const char *host,
                           struct waker *waker, double deadline, struct failure *failure);

/* As platform_send() and platform_receive(). After IO_LATER, send the same bytes again. */
ptrdiff_t tls_session_send(struct tls_session *tls, const void *data, size_t size,
                           struct failure *failure);
ptrdiff_t tls_session_receive(struct tls_session *tls, void *data, size_t size,
                              struct failure *failure);

#endif
