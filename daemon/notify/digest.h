/* HMAC-SHA-256 as text. */
#ifndef DAEMON_NOTIFY_DIGEST_H
#define DAEMON_NOTIFY_DIGEST_H

#include "lib/base/text.h"

struct digest {
    char hex[65]; /* lower case */
};

struct digest digest_of(const char *key, struct text text);

#endif
