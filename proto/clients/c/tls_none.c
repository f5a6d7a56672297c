/* Stands in for TLS in a client that is built without it. */
#include "proto/clients/c/tls_session.h"

#if !defined(PICKET_WITH_TLS) && !defined(_WIN32)

/* No session is ever made, so the functions that need one are never called. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool tls_session_is_built(struct failure *failure)
{
    return failure_set(failure, "this build has no TLS");
}

struct tls_session *tls_session_new(const char *ca_file, struct failure *failure)
{
    tls_session_is_built(failure);
    return NULL;
}

void tls_session_free(struct tls_session *tls)
{
}

bool tls_session_handshake(struct tls_session *tls, platform_socket socket, const char *host,
                           struct waker *waker, double deadline, struct failure *failure)
{
    return false;
}

ptrdiff_t tls_session_send(struct tls_session *tls, const void *data, size_t size,
                           struct failure *failure)
{
    return IO_FAILED;
}

ptrdiff_t tls_session_receive(struct tls_session *tls, void *data, size_t size,
                              struct failure *failure)
{
    return IO_FAILED;
}

#endif
