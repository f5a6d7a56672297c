#include "daemon/notify/digest.h"

#include <assert.h>
#include <gnutls/crypto.h>
#include <stdio.h>

struct digest digest_of(const char *key, struct text text)
{
    unsigned char bytes[32];
    int status = gnutls_hmac_fast(GNUTLS_MAC_SHA256, key, strlen(key), text.data, text.size, bytes);
    assert(status == 0);
    struct digest digest;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(digest.hex + 2 * i, 3, "%02x", bytes[i]);
    return digest;
}
