/* libcurl leaves the check to Schannel, and Wine's Schannel makes none. */
#include "daemon/webhooks/verify_server.h"

#define SECURITY_WIN32
#include <glib.h>
#include <schannel.h>
#include <security.h>
#include <stdbool.h>

#include "proto/clients/c/windows_trust.h"

static int before_sending(void *easy, char *peer, char *own, int peer_port, int own_port)
{
    (void)peer, (void)own, (void)peer_port, (void)own_port;
    const char *url = NULL;
    struct curl_tlssessioninfo *session = NULL;
    curl_easy_getinfo(easy, CURLINFO_EFFECTIVE_URL, &url);
    curl_easy_getinfo(easy, CURLINFO_TLS_SSL_PTR, &session);
    if (g_ascii_strncasecmp(url, "http:", strlen("http:")) == 0)
        return CURL_PREREQFUNC_OK;
    char *host = NULL;
    g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
    PCCERT_CONTEXT certificate = NULL;
    if (host && session->internals)
        QueryContextAttributesW(session->internals, SECPKG_ATTR_REMOTE_CERT_CONTEXT, &certificate);
    struct failure failure = {0};
    struct windows_trust *trust = certificate ? windows_trust_new(NULL, &failure) : NULL;
    bool may_send = trust && windows_trust_check(trust, certificate, host, &failure);
    windows_trust_free(trust);
    CertFreeCertificateContext(certificate);
    g_free(host);
    return may_send ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

void verify_server(CURL *easy)
{
    /* A revocation list that is out of reach must not hold alarms back. */
    curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, (long)CURLSSLOPT_REVOKE_BEST_EFFORT);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, before_sending);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, easy);
}
