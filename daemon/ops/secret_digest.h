/* Tokens' secrets, where only a digest of them is kept. */
#ifndef DAEMON_OPS_SECRET_DIGEST_H
#define DAEMON_OPS_SECRET_DIGEST_H

#include "lib/base/text.h"

enum { SECRET_DIGEST_BYTES = 32 };

/* SHA-256. */
void secret_digest(struct text secret, unsigned char digest[SECRET_DIGEST_BYTES]);

#endif
