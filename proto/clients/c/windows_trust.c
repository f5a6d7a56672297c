#include "proto/clients/c/windows_trust.h"

#ifdef _WIN32

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <ws2tcpip.h>

#include <wincrypt.h>

#include "lib/base/buffer.h"
#include "lib/base/memory.h"

enum { WIDE_MAX = 1024, CA_FILE_BYTES_MAX = 16 << 20 };

/* Both are NULL for the system's authorities. */
struct windows_trust {
    HCERTSTORE roots;
    HCERTCHAINENGINE engine;
};

static bool widen(const char *text, wchar_t wide[static WIDE_MAX])
{
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, WIDE_MAX) > 0;
}

static bool read_file(const char *path, struct buffer *contents)
{
    wchar_t wide[WIDE_MAX];
    errno = ENAMETOOLONG;
    FILE *file = widen(path, wide) ? _wfopen(wide, L"rb") : NULL;
    if (!file)
        return false;
    for (size_t count = 1; count > 0 && contents->size < CA_FILE_BYTES_MAX; contents->size += count)
        count = fread(buffer_reserve(contents, BUFSIZ), 1, BUFSIZ, file);
    fclose(file);
    return true;
}

/* Returns how many it added. */
static size_t add_certificates(HCERTSTORE store, const char *pem)
{
    static const char head[] = "-----BEGIN CERTIFICATE-----";
    size_t count = 0;
    while ((pem = strstr(pem, head))) {
        pem += sizeof head - 1;
        DWORD length = (DWORD)strcspn(pem, "-"), size = length;
        BYTE *der = memory_new(size, 1);
        count += CryptStringToBinaryA(pem, length, CRYPT_STRING_BASE64, der, &size, NULL, NULL) &&
                 CertAddEncodedCertificateToStore(store, X509_ASN_ENCODING, der, size,
                                                  CERT_STORE_ADD_ALWAYS, NULL);
        free(der);
    }
    return count;
}

/* Returns why not, or NULL. */
static const char *load_roots(struct windows_trust *trust, const char *ca_file)
{
    struct buffer pem = {0};
    if (!read_file(ca_file, &pem))
        return strerror(errno);
    trust->roots = CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, NULL);
    size_t count = trust->roots ? add_certificates(trust->roots, buffer_string(&pem)) : 0;
    buffer_free(&pem);
    if (count == 0)
        return "it has none in PEM form";
    /* The struct as Windows 7 has it, which is the newest that Wine takes. */
    CERT_CHAIN_ENGINE_CONFIG config = {
        .cbSize = offsetof(CERT_CHAIN_ENGINE_CONFIG, hExclusiveTrustedPeople) + sizeof(HCERTSTORE),
        .hExclusiveRoot = trust->roots};
    return CertCreateCertificateChainEngine(&config, &trust->engine) ? NULL
                                                                     : "Windows refuses them";
}

struct windows_trust *windows_trust_new(const char *ca_file, struct failure *failure)
{
    struct windows_trust *trust = memory_new(1, sizeof *trust);
    const char *cause = ca_file ? load_roots(trust, ca_file) : NULL;
    if (!cause)
        return trust;
    failure_set(failure, "cannot read certificates from %s: %s", ca_file, cause);
    windows_trust_free(trust);
    return NULL;
}

void windows_trust_free(struct windows_trust *trust)
{
    if (trust && trust->engine)
        CertFreeCertificateChainEngine(trust->engine);
    if (trust && trust->roots)
        CertCloseStore(trust->roots, 0);
    free(trust);
}

/* Windows' own policy compares host names only. */
static bool names_address(const CERT_CONTEXT *certificate, struct text address)
{
    const CERT_INFO *info = certificate->pCertInfo;
    const CERT_EXTENSION *extension =
        CertFindExtension(szOID_SUBJECT_ALT_NAME2, info->cExtension, info->rgExtension);
    CERT_ALT_NAME_INFO *names = NULL;
    if (!extension || !CryptDecodeObjectEx(X509_ASN_ENCODING, X509_ALTERNATE_NAME,
                                           extension->Value.pbData, extension->Value.cbData,
                                           CRYPT_DECODE_ALLOC_FLAG, NULL, &names, &(DWORD){0}))
        return false;
    bool is_named = false;
    for (DWORD i = 0; i < names->cAltEntry; i++) {
        const CERT_ALT_NAME_ENTRY *name = &names->rgAltEntry[i];
        is_named |= name->dwAltNameChoice == CERT_ALT_NAME_IP_ADDRESS &&
                    text_equal(address, (struct text){(char *)name->IPAddress.pbData,
                                                      name->IPAddress.cbData});
    }
    LocalFree(names);
    return is_named;
}

/* Returns Windows' code for what is wrong, or 0. With a NULL `name`, any name will do. */
static HRESULT check_chain(const struct windows_trust *trust, const CERT_CONTEXT *certificate,
                           wchar_t *name)
{
    LPSTR usage = szOID_PKIX_KP_SERVER_AUTH;
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted, .RequestedUsage.Usage = {1, &usage}};
    const CERT_CHAIN_CONTEXT *chain = NULL;
    if (!CertGetCertificateChain(trust->engine, certificate, NULL, certificate->hCertStore, &wanted,
                                 0, NULL, &chain))
        return CERT_E_CHAINING;
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {
        .cbSize = sizeof server, .dwAuthType = AUTHTYPE_SERVER, .pwszServerName = name};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS status = {.cbSize = sizeof status};
    HRESULT fault = CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain, &policy, &status)
                        ? (HRESULT)status.dwError
                        : E_FAIL;
    /* Any fault in the chain counts, whatever the policy makes of it. */
    if (!fault && chain->TrustStatus.dwErrorStatus != CERT_TRUST_NO_ERROR)
        fault = CERT_E_CHAINING;
    CertFreeCertificateChain(chain);
    return fault;
}

bool windows_trust_check(const struct windows_trust *trust, const void *certificate,
                         const char *host, struct failure *failure)
{
    char bytes[16];
    struct text address = {bytes, inet_pton(AF_INET, host, bytes) == 1    ? 4
                                  : inet_pton(AF_INET6, host, bytes) == 1 ? 16
                                                                          : 0};
    wchar_t name[WIDE_MAX];
    HRESULT fault = widen(host, name) ? check_chain(trust, certificate, address.size ? NULL : name)
                                      : CERT_E_CN_NO_MATCH;
    if (!fault && address.size && !names_address(certificate, address))
        fault = CERT_E_CN_NO_MATCH;
    if (fault == CERT_E_CN_NO_MATCH)
        return failure_set(failure, "the certificate is not for %s", host);
    if (fault == CERT_E_EXPIRED)
        return failure_set(failure, "the certificate has expired, or is not valid yet");
    return !fault || failure_set(failure, "the certificate is not trusted (0x%lx)", fault);
}

#endif
