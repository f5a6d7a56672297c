#include "daemon/webhooks/hmac.h"

#include <glib.h>

struct hmac hmac_sha256(const char *key, struct text text)
{
    char *hex = g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key),
                                        (const guchar *)text.data, text.size);
    struct hmac hmac;
    g_strlcpy(hmac.hex, hex, sizeof hmac.hex);
    g_free(hex);
    return hmac;
}
