/* The client's TLS, by GnuTLS. */
#include "proto/clients/c/tls_session.h"

#if defined(PICKET_WITH_TLS) && !defined(_WIN32)

#include <errno.h>
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

struct tls_session {
    gnutls_certificate_credentials_t trust;
    gnutls_session_t session;
    platform_socket socket;
    struct failure transport;
};

bool tls_session_is_built(struct failure *failure)
{
    (void)failure;
    return true;
}

static ssize_t tell_gnutls(struct tls_session *tls, ptrdiff_t count)
{
    if (count >= 0)
        return count;
    gnutls_transport_set_errno(tls->session, count == IO_LATER ? EAGAIN : EIO);
    return -1;
}

static ssize_t push(void *context, const void *data, size_t size)
{
    struct tls_session *tls = context;
    return tell_gnutls(tls, platform_send(tls->socket, data, size, &tls->transport));
}

static ssize_t pull(void *context, void *data, size_t size)
{
    struct tls_session *tls = context;
    return tell_gnutls(tls, platform_receive(tls->socket, data, size, &tls->transport));
}

static bool load_trust(struct tls_session *tls, const char *ca_file, struct failure *failure)
{
    int count = gnutls_certificate_allocate_credentials(&tls->trust);
    if (count == 0 && ca_file)
        count = gnutls_certificate_set_x509_trust_file(tls->trust, ca_file, GNUTLS_X509_FMT_PEM);
    else if (count == 0)
        count = gnutls_certificate_set_x509_system_trust(tls->trust);
    return count > 0 || failure_set(failure, "cannot read certificates from %s: %s",
                                    ca_file ? ca_file : "the system's store",
                                    count ? gnutls_strerror(count) : "it has none in PEM form");
}

static bool start_session(struct tls_session *tls, struct failure *failure)
{
    int result = gnutls_init(&tls->session, GNUTLS_CLIENT | GNUTLS_NONBLOCK);
    if (result == 0)
        result = gnutls_set_default_priority_append(tls->session,
                                                    "-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2", NULL, 0);
    if (result == 0)
        result = gnutls_credentials_set(tls->session, GNUTLS_CRD_CERTIFICATE, tls->trust);
    if (result != 0)
        return failure_set(failure, "TLS: %s", gnutls_strerror(result));
    gnutls_transport_set_ptr(tls->session, tls);
    gnutls_transport_set_push_function(tls->session, push);
    gnutls_transport_set_pull_function(tls->session, pull);
    gnutls_handshake_set_timeout(tls->session, 0);
    return true;
}

struct tls_session *tls_session_new(const char *ca_file, struct failure *failure)
{
    struct tls_session *tls = memory_new(1, sizeof *tls);
    if (load_trust(tls, ca_file, failure) && start_session(tls, failure))
        return tls;
    tls_session_free(tls);
    return NULL;
}

void tls_session_free(struct tls_session *tls)
{
    if (tls && tls->session)
        gnutls_deinit(tls->session);
    if (tls && tls->trust)
        gnutls_certificate_free_credentials(tls->trust);
    free(tls);
}

static const char *cause_of(const struct tls_session *tls, int error)
{
    return *tls->transport.text ? tls->transport.text : gnutls_strerror(error);
}

static bool explain_handshake(struct tls_session *tls, int error, struct failure *failure)
{
    gnutls_datum_t why = {0};
    if (error != GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR ||
        gnutls_certificate_verification_status_print(
            gnutls_session_get_verify_cert_status(tls->session), GNUTLS_CRT_X509, &why, 0) != 0)
        return failure_set(failure, "no TLS handshake (does the daemon have a certificate?): %s",
                           cause_of(tls, error));
    while (why.size > 0 && why.data[why.size - 1] == ' ')
        why.size--;
    failure_set(failure, "%.*s", (int)why.size, why.data);
    gnutls_free(why.data);
    return false;
}

bool tls_session_handshake(struct tls_session *tls, platform_socket socket, const char *host,
                           struct waker *waker, double deadline, struct failure *failure)
{
    tls->socket = socket;
    bool is_number = strchr(host, ':') || host[strspn(host, "0123456789.")] == '\0';
    if (!is_number)
        gnutls_server_name_set(tls->session, GNUTLS_NAME_DNS, host, strlen(host));
    gnutls_typed_vdata_st checks[] = {
        {GNUTLS_DT_DNS_HOSTNAME, (unsigned char *)host, 0},
        {GNUTLS_DT_KEY_PURPOSE_OID, (unsigned char *)GNUTLS_KP_TLS_WWW_SERVER, 0},
    };
    gnutls_session_set_verify_cert2(tls->session, checks, COUNT_OF(checks), 0);
    int result = 0;
    while ((result = gnutls_handshake(tls->session)) < 0) {
        if (gnutls_error_is_fatal(result))
            return explain_handshake(tls, result, failure);
        unsigned wanted = gnutls_record_get_direction(tls->session) ? WAIT_WRITE : WAIT_READ;
        if (!platform_await(socket, wanted, waker, deadline))
            return failure_set(failure, "no answer to the TLS handshake");
    }
    return true;
}

static ptrdiff_t judge_record(struct tls_session *tls, ssize_t count, struct failure *failure)
{
    if (count >= 0)
        return count;
    if (count == GNUTLS_E_PREMATURE_TERMINATION)
        return IO_CLOSED;
    if (!gnutls_error_is_fatal((int)count))
        return IO_LATER;
    failure_set(failure, "%s", cause_of(tls, (int)count));
    return IO_FAILED;
}

ptrdiff_t tls_session_send(struct tls_session *tls, const void *data, size_t size,
                           struct failure *failure)
{
    return judge_record(tls, gnutls_record_send(tls->session, data, size), failure);
}

ptrdiff_t tls_session_receive(struct tls_session *tls, void *data, size_t size,
                              struct failure *failure)
{
    return judge_record(tls, gnutls_record_recv(tls->session, data, size), failure);
}

#endif
