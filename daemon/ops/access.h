/* Who a client is, and what it may do. */
#ifndef DAEMON_OPS_ACCESS_H
#define DAEMON_OPS_ACCESS_H

#include "daemon/journal/event_filter.h"
#include "daemon/ops/issued_tokens.h"
#include "lib/engine/position_batch.h"

struct access {
    unsigned rights;                    /* bits of enum right; none before a required token */
    const struct token_settings *token; /* NULL without tokens */
    const struct issued_token
        *issued; /* where `token` is one of those, and not the daemon file's */
};

/* What a client has before it shows a token: everything, if the daemon has none. */
struct access access_initial(const struct settings *settings);

/* Returns false, leaving no rights, if the daemon has tokens and this is none of them. How long it
 * takes does not depend on how nearly the secret is right. */
bool access_log_in(struct access *access, const struct settings *settings,
                   const struct issued_tokens *issued, struct text secret);

/* Moves to new settings, while the old ones still live. Returns false, leaving no rights, if the
 * secret, rights or bounds of the client's token have changed, it has been withdrawn,
 * or the client now needs one. */
bool access_renew(struct access *access, const struct settings *settings);

/* Each returns false, with a refusal, if the client lacks it. A right of 0 asks for any token. */
bool access_require(const struct access *access, unsigned right, struct refusal *refusal);
bool access_require_world(const struct access *access, const char *world, struct refusal *refusal);

/* Appends the list of its rights' names. */
void access_pack_rights(struct buffer *out, const struct access *access);

bool access_has_bounds(const struct access *access);
bool access_has_owner_bounds(const struct access *access);
bool access_allows_world(const struct access *access, const char *world);

/* Narrows the filter to what the token may see. */
void access_bound(const struct access *access, struct filter *filter);

/* The token as the sender of batches, with its name borrowed. Accepts NULL. */
struct sender access_sender(const struct token_settings *token);

#endif
