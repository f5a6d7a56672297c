/* Keeping a URL that a player chose within the addresses that the operator allows. */
#ifndef DAEMON_SETTINGS_WEBHOOKS_URL_H
#define DAEMON_SETTINGS_WEBHOOKS_URL_H

#include "lib/base/arena.h"

#define WEBHOOK_URL_BYTES_MAX 2048

/* The URL in its one plain spelling, in `arena`, if it lies under one of the prefixes by scheme,
 * host, port and whole segments of its path; otherwise NULL. Post only to what this returns. */
const char *webhook_url_within(const char *url, const char *const *prefixes, size_t count,
                               struct arena *arena);

/* Whether any URL could lie under it. */
bool webhook_url_is_valid_prefix(const char *prefix);

#endif
