#include "daemon/net/certificate.h"

#include <gnutls/abstract.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <time.h>

#include "lib/base/file.h"

enum { PEM_BYTES_MAX = 1 << 20 };

/* Empty when zeroed. */
struct certificate {
    gnutls_x509_crt_t *chain;
    unsigned chain_length;
    gnutls_x509_privkey_t key;
};

/* Static, for libmicrohttpd gives its certificate callback no context. */
static struct {
    struct certificate in_force;
    struct certificate staged; /* by a reload that something else may yet refuse */
} certificates;

static const struct place nowhere;

static void certificate_free(struct certificate *certificate)
{
    for (unsigned i = 0; i < certificate->chain_length; i++)
        gnutls_x509_crt_deinit(certificate->chain[i]);
    gnutls_free(certificate->chain);
    gnutls_x509_privkey_deinit(certificate->key);
    *certificate = (struct certificate){0};
}

static int parse_chain(struct certificate *certificate, const gnutls_datum_t *pem)
{
    gnutls_x509_crt_t *chain = NULL;
    unsigned length = 0;
    int status = gnutls_x509_crt_list_import2(&chain, &length, pem, GNUTLS_X509_FMT_PEM, 0);
    if (status >= 0) {
        certificate->chain = chain;
        certificate->chain_length = length;
    }
    return status;
}

static int parse_key(struct certificate *certificate, const gnutls_datum_t *pem)
{
    int status = gnutls_x509_privkey_init(&certificate->key);
    return status < 0
               ? status
               : gnutls_x509_privkey_import2(certificate->key, pem, GNUTLS_X509_FMT_PEM, NULL, 0);
}

static bool read_pem(struct certificate *certificate, const char *path, const char *expected,
                     int (*parse)(struct certificate *, const gnutls_datum_t *),
                     struct problems *problems)
{
    struct buffer pem = {0};
    bool is_read = file_read(path, PEM_BYTES_MAX, &pem, problems);
    gnutls_datum_t datum = {(unsigned char *)buffer_string(&pem), (unsigned)pem.size};
    int status = is_read ? parse(certificate, &datum) : 0;
    if (status < 0)
        problems_error(problems, nowhere, "this is not %s in PEM form: %s", expected,
                       gnutls_strerror(status));
    gnutls_memset(pem.data, 0, pem.size);
    buffer_free(&pem);
    return is_read && status >= 0;
}

/* GnuTLS tries the key against the certificate as it takes them. */
static int try_pair(const struct certificate *certificate)
{
    gnutls_certificate_credentials_t trial = NULL;
    int status = gnutls_certificate_allocate_credentials(&trial);
    if (status < 0)
        return status;
    status = gnutls_certificate_set_x509_key(trial, certificate->chain, 1, certificate->key);
    gnutls_certificate_free_credentials(trial);
    return status;
}

static bool check_pair(const struct certificate *certificate, const struct tls_settings *files,
                       struct problems *problems)
{
    problems->file = files->cert;
    int status = try_pair(certificate);
    if (status < 0)
        return problems_error(problems, nowhere, "its first certificate does not go with %s: %s",
                              files->key, gnutls_strerror(status));
    time_t now = time(NULL);
    if (gnutls_x509_crt_get_expiration_time(certificate->chain[0]) < now)
        problems_warn(problems, nowhere, "the certificate has expired; clients will refuse it");
    else if (gnutls_x509_crt_get_activation_time(certificate->chain[0]) > now)
        problems_warn(problems, nowhere, "the certificate is not valid yet");
    return true;
}

/* Replaces `*certificate`, which is empty after a failure. */
static bool load(struct certificate *certificate, const struct tls_settings *files,
                 struct problems *problems)
{
    const char *file = problems->file;
    certificate_free(certificate);
    bool has_chain = read_pem(certificate, files->cert, "a certificate", parse_chain, problems);
    bool has_key = read_pem(certificate, files->key, "a private key, without a passphrase,",
                            parse_key, problems);
    bool is_good = has_chain && has_key && check_pair(certificate, files, problems);
    if (!is_good)
        certificate_free(certificate);
    problems->file = file;
    return is_good;
}

bool certificate_check(const struct tls_settings *files, struct problems *problems)
{
    struct certificate certificate = {0};
    bool is_good = !files->cert || load(&certificate, files, problems);
    certificate_free(&certificate);
    return is_good;
}

static int retrieve(gnutls_session_t session, const struct gnutls_cert_retr_st *info,
                    gnutls_pcert_st **certs, unsigned *certs_length, gnutls_ocsp_data_st **ocsp,
                    unsigned *ocsp_length, gnutls_privkey_t *key, unsigned *flags)
{
    (void)session;
    (void)info;
    const struct certificate *certificate = &certificates.in_force;
    unsigned length = certificate->chain_length;
    gnutls_privkey_t key_copy = NULL;
    gnutls_pcert_st *chain_copy = length ? gnutls_calloc(length, sizeof *chain_copy) : NULL;
    if (!chain_copy || gnutls_privkey_init(&key_copy) < 0 ||
        gnutls_privkey_import_x509(key_copy, certificate->key, GNUTLS_PRIVKEY_IMPORT_COPY) < 0 ||
        gnutls_pcert_import_x509_list(chain_copy, certificate->chain, &length,
                                      GNUTLS_X509_CRT_LIST_SORT) < 0) {
        gnutls_privkey_deinit(key_copy);
        gnutls_free(chain_copy);
        return -1;
    }
    *certs = chain_copy;
    *certs_length = length;
    *key = key_copy;
    *ocsp = NULL;
    *ocsp_length = 0;
    *flags = GNUTLS_CERT_RETR_DEINIT_ALL;
    return 0;
}

void (*const certificate_callback)(void) = (void (*)(void))retrieve;

bool certificate_load(const struct tls_settings *files, struct problems *problems)
{
    return !files->cert || load(&certificates.in_force, files, problems);
}

bool certificate_stage(const struct tls_settings *files, struct problems *problems)
{
    certificate_free(&certificates.staged);
    /* A mere warning would let someone believe that the ports are encrypted. */
    if (files->cert && !certificates.in_force.key)
        return problems_error(problems, nowhere, "turning `tls` on takes a restart");
    if (!files->cert && certificates.in_force.key)
        problems_warn(problems, nowhere, "turning `tls` off takes a restart");
    if (files->cert)
        load(&certificates.staged, files, problems);
    return true;
}

void certificate_use_staged(void)
{
    if (!certificates.staged.key)
        return;
    certificate_free(&certificates.in_force);
    certificates.in_force = certificates.staged;
    certificates.staged = (struct certificate){0};
}

void certificate_unload(void)
{
    certificate_free(&certificates.in_force);
    certificate_free(&certificates.staged);
}
