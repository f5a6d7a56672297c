/* The daemon's TLS certificate, for both ports. It is read at the start and on each reload, and a
 * bad one refuses either. Whether a listener speaks TLS is settled at the start, by `tls.cert`. */
#ifndef DAEMON_NET_CREDENTIALS_H
#define DAEMON_NET_CREDENTIALS_H

#include <gnutls/abstract.h>

#include "daemon/settings/settings.h"

/* For gnutls_priority_init() and MHD_OPTION_HTTPS_PRIORITIES. */
#define CREDENTIALS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2:-RSA:%SERVER_PRECEDENCE"

/* For gnutls_certificate_set_retrieve_function3() and MHD_OPTION_HTTPS_CERT_CALLBACK2; on the loop
 * only. Each session gets its own copy of the certificate in force, and frees it, so that a reload
 * takes nothing from under a session. */
gnutls_certificate_retrieve_function3 credentials_retrieve;

/* Whether the daemon would accept these files. Adds errors, and warns of a certificate that is out
 * of date. True without TLS. */
bool credentials_check(const struct tls_settings *files, struct problems *problems);

#endif
