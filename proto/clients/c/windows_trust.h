/* Judging a server's certificate on Windows, by the system's authorities or those in a file. */
#ifndef PROTO_CLIENTS_C_WINDOWS_TRUST_H
#define PROTO_CLIENTS_C_WINDOWS_TRUST_H

#include "proto/clients/c/platform.h"

struct windows_trust;

/* `ca_file` is a PEM file, or NULL for the system's authorities. Returns NULL on failure. */
struct windows_trust *windows_trust_new(const char *ca_file, struct failure *failure);

/* Accepts NULL. */
void windows_trust_free(struct windows_trust *trust);

/* Fails unless the certificate, a CERT_CONTEXT, is trusted, in date and for `host`. */
bool windows_trust_check(const struct windows_trust *trust, const void *certificate,
                         const char *host, struct failure *failure);

#endif
