#include "proto/clients/c/cipher.h"

#ifdef PICKET_WITH_TLS

#include <errno.h>
#include <gnutls/gnutls.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"

struct cipher {
    gnutls_certificate_credentials_t trust;
    gnutls_session_t session;
    platform_socket socket;
    struct failure transport;
};

bool cipher_is_built(struct failure *failure)
{
    (void)failure;
    return true;
}

static ssize_t tell_gnutls(struct cipher *cipher, ptrdiff_t count)
{
    if (count >= 0)
        return count;
    gnutls_transport_set_errno(cipher->session, count == TRANSFER_LATER ? EAGAIN : EIO);
    return -1;
}

static ssize_t push(void *context, const void *data, size_t size)
{
    struct cipher *cipher = context;
    return tell_gnutls(cipher, platform_send(cipher->socket, data, size, &cipher->transport));
}

static ssize_t pull(void *context, void *data, size_t size)
{
    struct cipher *cipher = context;
    return tell_gnutls(cipher, platform_receive(cipher->socket, data, size, &cipher->transport));
}

static bool load_trust(struct cipher *cipher, const char *ca_file, struct failure *failure)
{
    int count = gnutls_certificate_allocate_credentials(&cipher->trust);
    if (count == 0 && ca_file)
        count = gnutls_certificate_set_x509_trust_file(cipher->trust, ca_file, GNUTLS_X509_FMT_PEM);
    else if (count == 0)
        count = gnutls_certificate_set_x509_system_trust(cipher->trust);
    return count > 0 || failure_set(failure, "cannot read certificates from %s: %s",
                                    ca_file ? ca_file : "the system's store",
                                    count ? gnutls_strerror(count) : "it has none in PEM form");
}

static bool start_session(struct cipher *cipher, struct failure *failure)
{
    int result = gnutls_init(&cipher->session, GNUTLS_CLIENT | GNUTLS_NONBLOCK);
    if (result == 0)
        result = gnutls_set_default_priority_append(cipher->session,
                                                    "-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2", NULL, 0);
    if (result == 0)
        result = gnutls_credentials_set(cipher->session, GNUTLS_CRD_CERTIFICATE, cipher->trust);
    if (result != 0)
        return failure_set(failure, "TLS: %s", gnutls_strerror(result));
    gnutls_transport_set_ptr(cipher->session, cipher);
    gnutls_transport_set_push_function(cipher->session, push);
    gnutls_transport_set_pull_function(cipher->session, pull);
    gnutls_handshake_set_timeout(cipher->session, 0);
    return true;
}

struct cipher *cipher_new(const char *ca_file, struct failure *failure)
{
    struct cipher *cipher = memory_new(1, sizeof *cipher);
    if (load_trust(cipher, ca_file, failure) && start_session(cipher, failure))
        return cipher;
    cipher_free(cipher);
    return NULL;
}

void cipher_free(struct cipher *cipher)
{
    if (cipher && cipher->session)
        gnutls_deinit(cipher->session);
    if (cipher && cipher->trust)
        gnutls_certificate_free_credentials(cipher->trust);
    free(cipher);
}

static const char *cause_of(const struct cipher *cipher, int error)
{
    return *cipher->transport.text ? cipher->transport.text : gnutls_strerror(error);
}

static bool explain_handshake(struct cipher *cipher, int error, struct failure *failure)
{
    gnutls_datum_t why = {0};
    if (error != GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR ||
        gnutls_certificate_verification_status_print(
            gnutls_session_get_verify_cert_status(cipher->session), GNUTLS_CRT_X509, &why, 0) != 0)
        return failure_set(failure, "no TLS handshake (does the daemon have a certificate?): %s",
                           cause_of(cipher, error));
    while (why.size > 0 && why.data[why.size - 1] == ' ')
        why.size--;
    failure_set(failure, "%.*s", (int)why.size, why.data);
    gnutls_free(why.data);
    return false;
}

bool cipher_shake_hands(struct cipher *cipher, platform_socket socket, const char *host,
                        struct waker *waker, double deadline, struct failure *failure)
{
    cipher->socket = socket;
    bool is_number = strchr(host, ':') || host[strspn(host, "0123456789.")] == '\0';
    if (!is_number)
        gnutls_server_name_set(cipher->session, GNUTLS_NAME_DNS, host, strlen(host));
    gnutls_typed_vdata_st checks[] = {
        {GNUTLS_DT_DNS_HOSTNAME, (unsigned char *)host, 0},
        {GNUTLS_DT_KEY_PURPOSE_OID, (unsigned char *)GNUTLS_KP_TLS_WWW_SERVER, 0},
    };
    gnutls_session_set_verify_cert2(cipher->session, checks, COUNT_OF(checks), 0);
    int result = 0;
    while ((result = gnutls_handshake(cipher->session)) < 0) {
        if (gnutls_error_is_fatal(result))
            return explain_handshake(cipher, result, failure);
        unsigned wanted = gnutls_record_get_direction(cipher->session) ? WAIT_WRITE : WAIT_READ;
        if (!platform_await(socket, wanted, waker, deadline))
            return failure_set(failure, "no answer to the TLS handshake");
    }
    return true;
}

static ptrdiff_t judge_record(struct cipher *cipher, ssize_t count, struct failure *failure)
{
    if (count >= 0)
        return count;
    if (count == GNUTLS_E_PREMATURE_TERMINATION)
        return TRANSFER_CLOSED;
    if (!gnutls_error_is_fatal((int)count))
        return TRANSFER_LATER;
    failure_set(failure, "%s", cause_of(cipher, (int)count));
    return TRANSFER_FAILED;
}

ptrdiff_t cipher_send(struct cipher *cipher, const void *data, size_t size, struct failure *failure)
{
    return judge_record(cipher, gnutls_record_send(cipher->session, data, size), failure);
}

ptrdiff_t cipher_receive(struct cipher *cipher, void *data, size_t size, struct failure *failure)
{
    return judge_record(cipher, gnutls_record_recv(cipher->session, data, size), failure);
}

#else

/* No cipher is ever made, so the functions that need one are never called. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool cipher_is_built(struct failure *failure)
{
    return failure_set(failure, "this build has no TLS");
}

struct cipher *cipher_new(const char *ca_file, struct failure *failure)
{
    cipher_is_built(failure);
    return NULL;
}

void cipher_free(struct cipher *cipher)
{
}

bool cipher_shake_hands(struct cipher *cipher, platform_socket socket, const char *host,
                        struct waker *waker, double deadline, struct failure *failure)
{
    return false;
}

ptrdiff_t cipher_send(struct cipher *cipher, const void *data, size_t size, struct failure *failure)
{
    return TRANSFER_FAILED;
}

ptrdiff_t cipher_receive(struct cipher *cipher, void *data, size_t size, struct failure *failure)
{
    return TRANSFER_FAILED;
}

#endif
