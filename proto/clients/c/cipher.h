/* The client's side of TLS 1.2 and 1.3. In a build without PICKET_WITH_TLS, none can be made. */
#ifndef PROTO_CLIENTS_C_CIPHER_H
#define PROTO_CLIENTS_C_CIPHER_H

#include "proto/clients/c/platform.h"

struct cipher;

bool cipher_is_built(struct failure *failure);

/* Trusts the authorities in `ca_file`, or the system's for NULL. Returns NULL on failure. */
struct cipher *cipher_new(const char *ca_file, struct failure *failure);

/* Accepts NULL. Leaves the socket open. */
void cipher_free(struct cipher *cipher);

/* Fails unless the server's certificate is trusted, in date and for `host`. */
bool cipher_shake_hands(struct cipher *cipher, platform_socket socket, const char *host,
                        struct waker *waker, double deadline, struct failure *failure);

/* As platform_send() and platform_receive(). After TRANSFER_LATER, send the same bytes again. */
ptrdiff_t cipher_send(struct cipher *cipher, const void *data, size_t size,
                      struct failure *failure);
ptrdiff_t cipher_receive(struct cipher *cipher, void *data, size_t size, struct failure *failure);

#endif
