/* The daemon's TLS certificate, for both ports. It is read at the start and on each reload.
 * Whether a listener speaks TLS is settled at the start, by `tls.cert`. */
#ifndef DAEMON_NET_CERTIFICATE_H
#define DAEMON_NET_CERTIFICATE_H

#include "daemon/settings/settings.h"

/* For gnutls_priority_init() and MHD_OPTION_HTTPS_PRIORITIES. */
#define CERTIFICATE_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:%SERVER_PRECEDENCE"

/* A gnutls_certificate_retrieve_function3, which MHD_OPTION_HTTPS_CERT_CALLBACK2 takes too; for the
 * loop only. Each session gets its own copy of the certificate in force, and frees it, so that a
 * reload takes nothing from under a session. */
extern void (*const certificate_callback)(void);

/* Whether the daemon would accept these files. Adds errors, and warns of a certificate that is out
 * of date. True without TLS. */
bool certificate_check(const struct tls_settings *files, struct problems *problems);

/* The daemon's own, from its start to its end. A reload stages one, which is put in force once
 * nothing else has refused the reload. Bad files give errors, and stop a start. On a reload they
 * only leave the old certificate in force, for the same reload may be revoking a token. */
bool certificate_load(const struct tls_settings *files, struct problems *problems);
bool certificate_stage(const struct tls_settings *files, struct problems *problems);
void certificate_use_staged(void);
void certificate_unload(void);

#endif
