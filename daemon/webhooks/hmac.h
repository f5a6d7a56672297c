/* HMAC-SHA-256 as text. */
#ifndef DAEMON_WEBHOOKS_HMAC_H
#define DAEMON_WEBHOOKS_HMAC_H

#include "lib/base/text.h"

struct hmac {
    char hex[65]; /* lower case */
};

struct hmac hmac_sha256(const char *key, struct text text);

#endif
