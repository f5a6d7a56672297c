/* Who a client is, and what it may do. */
#ifndef DAEMON_OPS_ACCESS_H
#define DAEMON_OPS_ACCESS_H

#include "daemon/settings/settings.h"
#include "daemon/store/filter.h"

struct access {
    unsigned rights;                    /* bits of enum right; none before a required token */
    const struct token_settings *token; /* in the settings in force; NULL without tokens */
};

/* What a client has before it shows a token: everything, if the daemon has none. */
struct access access_initial(const struct settings *settings);

/* Returns false, leaving no rights, if the daemon has tokens and this is none of them. How long it
 * takes does not depend on how nearly the secret is right. */
bool access_log_in(struct access *access, const struct settings *settings, struct text secret);

/* Moves to new settings, while the old ones still live. Returns false, leaving no rights, if the
 * secret, rights or bounds of the client's token have changed, or it now needs one. */
bool access_renew(struct access *access, const struct settings *settings);

bool access_has_bounds(const struct access *access);
bool access_has_owner_bounds(const struct access *access);
bool access_allows_world(const struct access *access, const char *world);

/* Narrows the filter to what the token may see. */
void access_bound(const struct access *access, struct filter *filter);

#endif
