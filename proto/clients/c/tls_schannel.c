/* The client's TLS on Windows, by Schannel. */
#include "proto/clients/c/tls_session.h"

#ifdef _WIN32

#define SECURITY_WIN32
#include <stdlib.h>
#include <windows.h>

#include <schannel.h>
#include <security.h>

#include "lib/base/buffer.h"
#include "lib/base/memory.h"
#include "proto/clients/c/windows_trust.h"

enum { CHUNK_BYTES = 32 << 10, HANDSHAKE_BYTES_MAX = 1 << 20 };

struct tls_session {
    struct windows_trust *trust;
    CredHandle credentials;
    CtxtHandle context;
    bool has_credentials, has_context;
    SecPkgContext_StreamSizes sizes;
    platform_socket socket;
    struct buffer received, decrypted, unsent;
    size_t unsent_plain_bytes; /* of the caller's, in the record that `unsent` holds */
};

bool tls_session_is_built(struct failure *failure)
{
    (void)failure;
    return true;
}

struct tls_session *tls_session_new(const char *ca_file, struct failure *failure)
{
    struct windows_trust *trust = windows_trust_new(ca_file, failure);
    if (!trust)
        return NULL;
    struct tls_session *tls = memory_new(1, sizeof *tls);
    tls->trust = trust;
    /* TLS 1.2 is what every Windows since 7 has. */
    SCHANNEL_CRED wanted = {.dwVersion = SCHANNEL_CRED_VERSION,
                            .grbitEnabledProtocols = SP_PROT_TLS1_2_CLIENT,
                            .dwFlags = SCH_CRED_MANUAL_CRED_VALIDATION | SCH_CRED_NO_DEFAULT_CREDS};
    SECURITY_STATUS status =
        AcquireCredentialsHandleA(NULL, UNISP_NAME_A, SECPKG_CRED_OUTBOUND, NULL, &wanted, NULL,
                                  NULL, &tls->credentials, NULL);
    tls->has_credentials = status == SEC_E_OK;
    if (tls->has_credentials)
        return tls;
    failure_set(failure, "TLS: Schannel cannot start (0x%lx)", status);
    tls_session_free(tls);
    return NULL;
}

void tls_session_free(struct tls_session *tls)
{
    if (!tls)
        return;
    if (tls->has_context)
        DeleteSecurityContext(&tls->context);
    if (tls->has_credentials)
        FreeCredentialsHandle(&tls->credentials);
    windows_trust_free(tls->trust);
    buffer_free(&tls->received);
    buffer_free(&tls->decrypted);
    buffer_free(&tls->unsent);
    free(tls);
}

/* Returns 1 once nothing is left, or else an IO_ value. */
static ptrdiff_t flush(struct tls_session *tls, struct failure *failure)
{
    while (tls->unsent.size > 0) {
        ptrdiff_t count = platform_send(tls->socket, tls->unsent.data, tls->unsent.size, failure);
        if (count <= 0)
            return count;
        buffer_consume(&tls->unsent, (size_t)count);
    }
    return 1;
}

static ptrdiff_t fill(struct tls_session *tls, struct failure *failure)
{
    char *room = buffer_reserve(&tls->received, CHUNK_BYTES);
    ptrdiff_t count = platform_receive(tls->socket, room, CHUNK_BYTES, failure);
    tls->received.size += count > 0 ? (size_t)count : 0;
    return count;
}

/* Keeps only those received bytes that Schannel says it has not used. */
static void drop_used(struct tls_session *tls, const SecBufferDesc *parts)
{
    size_t used = tls->received.size;
    for (size_t i = 0; i < parts->cBuffers; i++)
        if (parts->pBuffers[i].BufferType == SECBUFFER_EXTRA)
            used -= parts->pBuffers[i].cbBuffer;
    buffer_consume(&tls->received, used);
}

static SECURITY_STATUS advance_handshake(struct tls_session *tls, const char *host)
{
    SecBuffer in[2] = {{(ULONG)tls->received.size, SECBUFFER_TOKEN, tls->received.data}};
    SecBuffer out = {.BufferType = SECBUFFER_TOKEN};
    SecBufferDesc input = {SECBUFFER_VERSION, COUNT_OF(in), in};
    SECURITY_STATUS status = InitializeSecurityContextA(
        &tls->credentials, tls->has_context ? &tls->context : NULL, (char *)host,
        ISC_REQ_STREAM | ISC_REQ_CONFIDENTIALITY | ISC_REQ_REPLAY_DETECT | ISC_REQ_SEQUENCE_DETECT |
            ISC_REQ_ALLOCATE_MEMORY | ISC_REQ_USE_SUPPLIED_CREDS,
        0, 0, tls->has_context ? &input : NULL, 0, &tls->context,
        &(SecBufferDesc){SECBUFFER_VERSION, 1, &out}, &(ULONG){0}, NULL);
    if (status == SEC_E_OK || status == SEC_I_CONTINUE_NEEDED) {
        tls->has_context = true;
        buffer_append(&tls->unsent, out.pvBuffer, out.cbBuffer);
        drop_used(tls, &input);
    }
    if (out.pvBuffer)
        FreeContextBuffer(out.pvBuffer);
    return status;
}

/* Sends all that waits or, for WAIT_READ, receives some more. */
static bool exchange(struct tls_session *tls, enum wait_for direction, struct waker *waker,
                     double deadline, struct failure *failure)
{
    struct failure cause = {"the daemon closed the connection"};
    ptrdiff_t count = 0;
    while ((count = (direction == WAIT_READ ? fill : flush)(tls, &cause)) == IO_LATER)
        if (!platform_await(tls->socket, direction, waker, deadline))
            return failure_set(failure, "no answer to the TLS handshake");
    return count > 0 ||
           failure_set(failure, "no TLS handshake (does the daemon have a certificate?): %s",
                       cause.text);
}

static bool check_peer(struct tls_session *tls, const char *host, struct failure *failure)
{
    const CERT_CONTEXT *certificate = NULL;
    if (QueryContextAttributesA(&tls->context, SECPKG_ATTR_STREAM_SIZES, &tls->sizes) != SEC_E_OK ||
        QueryContextAttributesA(&tls->context, SECPKG_ATTR_REMOTE_CERT_CONTEXT, &certificate) !=
            SEC_E_OK)
        return failure_set(failure, "the daemon showed no certificate");
    bool is_trusted = windows_trust_check(tls->trust, certificate, host, failure);
    CertFreeCertificateContext(certificate);
    return is_trusted;
}

bool tls_session_handshake(struct tls_session *tls, platform_socket socket, const char *host,
                           struct waker *waker, double deadline, struct failure *failure)
{
    tls->socket = socket;
    for (;;) {
        SECURITY_STATUS status = advance_handshake(tls, host);
        bool needs_more = status == SEC_E_INCOMPLETE_MESSAGE;
        if ((status != SEC_E_OK && status != SEC_I_CONTINUE_NEEDED && !needs_more) ||
            tls->received.size > HANDSHAKE_BYTES_MAX)
            return failure_set(
                failure, "no TLS handshake (does the daemon have a certificate?): 0x%lx", status);
        if (!exchange(tls, WAIT_WRITE, waker, deadline, failure))
            return false;
        if (status == SEC_E_OK)
            return check_peer(tls, host, failure);
        if ((needs_more || tls->received.size == 0) &&
            !exchange(tls, WAIT_READ, waker, deadline, failure))
            return false;
    }
}

static bool encrypt_record(struct tls_session *tls, const void *data, size_t size)
{
    ULONG head = tls->sizes.cbHeader, tail = tls->sizes.cbTrailer;
    ULONG body = (ULONG)(size < tls->sizes.cbMaximumMessage ? size : tls->sizes.cbMaximumMessage);
    char *record = buffer_reserve(&tls->unsent, head + body + tail);
    SecBuffer parts[4] = {{head, SECBUFFER_STREAM_HEADER, record},
                          {body, SECBUFFER_DATA, memcpy(record + head, data, body)},
                          {tail, SECBUFFER_STREAM_TRAILER, record + head + body}};
    if (EncryptMessage(&tls->context, 0,
                       &(SecBufferDesc){SECBUFFER_VERSION, COUNT_OF(parts), parts}, 0) != SEC_E_OK)
        return false;
    tls->unsent.size = parts[0].cbBuffer + parts[1].cbBuffer + parts[2].cbBuffer;
    tls->unsent_plain_bytes = body;
    return true;
}

ptrdiff_t tls_session_send(struct tls_session *tls, const void *data, size_t size,
                           struct failure *failure)
{
    if (tls->unsent.size == 0 && !encrypt_record(tls, data, size)) {
        failure_set(failure, "TLS: cannot encrypt");
        return IO_FAILED;
    }
    ptrdiff_t result = flush(tls, failure);
    return result > 0 ? (ptrdiff_t)tls->unsent_plain_bytes : result;
}

static SECURITY_STATUS decrypt_record(struct tls_session *tls)
{
    if (tls->received.size == 0)
        return SEC_E_INCOMPLETE_MESSAGE;
    SecBuffer parts[4] = {{(ULONG)tls->received.size, SECBUFFER_DATA, tls->received.data}};
    SecBufferDesc record = {SECBUFFER_VERSION, COUNT_OF(parts), parts};
    SECURITY_STATUS status = DecryptMessage(&tls->context, &record, 0, NULL);
    if (status != SEC_E_OK)
        return status;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].BufferType == SECBUFFER_DATA)
            buffer_append(&tls->decrypted, parts[i].pvBuffer, parts[i].cbBuffer);
    drop_used(tls, &record);
    return status;
}

ptrdiff_t tls_session_receive(struct tls_session *tls, void *data, size_t size,
                              struct failure *failure)
{
    while (tls->decrypted.size == 0) {
        SECURITY_STATUS status = decrypt_record(tls);
        if (status == SEC_I_CONTEXT_EXPIRED)
            return IO_CLOSED;
        if (status == SEC_E_INCOMPLETE_MESSAGE) {
            ptrdiff_t count = fill(tls, failure);
            if (count <= 0)
                return count;
        } else if (status != SEC_E_OK) {
            failure_set(failure, "TLS: cannot decrypt (0x%lx)", status);
            return IO_FAILED;
        }
    }
    size = size < tls->decrypted.size ? size : tls->decrypted.size;
    memcpy(data, tls->decrypted.data, size);
    buffer_consume(&tls->decrypted, size);
    return (ptrdiff_t)size;
}

#endif
