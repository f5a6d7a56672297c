#include "daemon/net/tls.h"

#include <errno.h>
#include <gnutls/abstract.h>
#include <stdlib.h>

#include "daemon/net/certificate.h"
#include "daemon/util/log.h"
#include "lib/base/memory.h"

enum { HANDSHAKE_RECORD_TYPE = 22, RECORD_BYTES = 16 << 10, HANDSHAKE_BYTES_MAX = 32 << 10 };

struct tls {
    gnutls_session_t session;
    gnutls_certificate_credentials_t credentials;
    bool is_established;
    /* The arguments of the call under way. */
    struct text received;
    struct buffer *wire;
};

static ssize_t pull(void *context, void *data, size_t size)
{
    struct tls *tls = context;
    if (tls->received.size == 0) {
        gnutls_transport_set_errno(tls->session, EAGAIN);
        return -1;
    }
    size = size < tls->received.size ? size : tls->received.size;
    memcpy(data, tls->received.data, size);
    tls->received = (struct text){tls->received.data + size, tls->received.size - size};
    return (ssize_t)size;
}

static ssize_t push(void *context, const void *data, size_t size)
{
    buffer_append(((struct tls *)context)->wire, data, size);
    return (ssize_t)size;
}

static int start_session(struct tls *tls)
{
    int status = gnutls_certificate_allocate_credentials(&tls->credentials);
    if (status == 0)
        status = gnutls_init(&tls->session, GNUTLS_SERVER | GNUTLS_NONBLOCK | GNUTLS_NO_TICKETS);
    if (status == 0)
        status = gnutls_priority_set_direct(tls->session, CERTIFICATE_PRIORITIES, NULL);
    if (status != 0)
        return status;
    gnutls_certificate_set_retrieve_function3(
        tls->credentials, (gnutls_certificate_retrieve_function3 *)certificate_callback);
    gnutls_transport_set_ptr(tls->session, tls);
    gnutls_transport_set_pull_function(tls->session, pull);
    gnutls_transport_set_push_function(tls->session, push);
    gnutls_handshake_set_max_packet_length(tls->session, HANDSHAKE_BYTES_MAX);
    /* The connection keeps the deadline, which must pass for a silent peer too. */
    gnutls_handshake_set_timeout(tls->session, 0);
    return gnutls_credentials_set(tls->session, GNUTLS_CRD_CERTIFICATE, tls->credentials);
}

struct tls *tls_new(void)
{
    struct tls *tls = memory_new(1, sizeof *tls);
    int status = start_session(tls);
    if (status == 0)
        return tls;
    log_error("cannot start a TLS session: %s", gnutls_strerror(status));
    tls_free(tls);
    return NULL;
}

void tls_free(struct tls *tls)
{
    if (tls && tls->session)
        gnutls_deinit(tls->session);
    if (tls && tls->credentials)
        gnutls_certificate_free_credentials(tls->credentials);
    free(tls);
}

bool tls_recognise(struct text first_bytes)
{
    return first_bytes.data[0] == HANDSHAKE_RECORD_TYPE;
}

bool tls_is_established(const struct tls *tls)
{
    return tls->is_established;
}

static enum tls_status fail(struct tls *tls, int error)
{
    const char *cause = error == GNUTLS_E_FATAL_ALERT_RECEIVED
                            ? gnutls_alert_get_name(gnutls_alert_get(tls->session))
                            : gnutls_strerror(error);
    log_warn("a TLS %s failed: %s", tls->is_established ? "session" : "handshake",
             cause ? cause : "the client gave up");
    gnutls_alert_send_appropriate(tls->session, error);
    return TLS_FAILED;
}

enum tls_status tls_receive(struct tls *tls, struct text received, struct buffer *plain,
                            struct buffer *wire)
{
    tls->received = received;
    tls->wire = wire;
    for (;;) {
        ssize_t result = tls->is_established
                             ? gnutls_record_recv(tls->session, buffer_reserve(plain, RECORD_BYTES),
                                                  RECORD_BYTES)
                             : gnutls_handshake(tls->session);
        if (result > 0)
            plain->size += (size_t)result;
        else if (result == 0 && tls->is_established)
            return TLS_ENDED;
        else if (result == 0)
            tls->is_established = true;
        else if (result != GNUTLS_E_AGAIN) /* a warning or a second handshake ends it too */
            return fail(tls, (int)result);
        else if (tls->received.size == 0)
            return TLS_OPEN;
    }
}

static bool send_all(struct tls *tls, struct text bytes)
{
    for (size_t sent = 0; sent < bytes.size;) {
        ssize_t result = gnutls_record_send(tls->session, bytes.data + sent, bytes.size - sent);
        if (result <= 0)
            return false;
        sent += (size_t)result;
    }
    return true;
}

bool tls_send(struct tls *tls, struct text first, struct text second, struct buffer *wire)
{
    tls->wire = wire;
    return tls->is_established && send_all(tls, first) && send_all(tls, second);
}

void tls_finish(struct tls *tls, struct buffer *wire)
{
    tls->wire = wire;
    if (tls->is_established)
        gnutls_bye(tls->session, GNUTLS_SHUT_WR);
}

void tls_send_on_session(void *session, struct text bytes)
{
    gnutls_record_send(session, bytes.data, bytes.size);
}
