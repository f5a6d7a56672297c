#include "daemon/ops/secret_digest.h"

#include <glib.h>

void secret_digest(struct text secret, unsigned char digest[SECRET_DIGEST_BYTES])
{
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)secret.data, (gssize)secret.size);
    g_checksum_get_digest(checksum, digest, &(gsize){SECRET_DIGEST_BYTES});
    g_checksum_free(checksum);
}
