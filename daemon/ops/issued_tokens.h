/* The tokens that `token.issue` has made. Each is stored among its world's named values, with a
 * digest in place of its secret. This is an index of those, which follows every change to them. */
#ifndef DAEMON_OPS_ISSUED_TOKENS_H
#define DAEMON_OPS_ISSUED_TOKENS_H

#include "daemon/ops/secret_digest.h"
#include "daemon/settings/settings.h"
#include "lib/engine/engine.h"

/* Their kind among the named values. */
#define ISSUED_TOKEN_KIND "token"

struct issued_token {
    struct token_settings settings; /* it has no secret, and its one world is no pattern */
    const char *world;
    const char *issuer; /* the name of the daemon file's token that made it */
    bool is_withdrawn;

    double expires; /* Unix seconds */
    unsigned char digest[SECRET_DIGEST_BYTES];
    struct text key;
    struct arena arena;
};

struct issued_tokens {
    /* Called when tokens have become `is_withdrawn`, just before they are freed. May be NULL. */
    void (*on_withdrawn)(void *context);
    void *context;

    struct engine *engine;
    struct map by_name, by_digest;
    double next_expiry;
};

/* `tokens` must stay where it is until it is closed. */
void issued_tokens_init(struct issued_tokens *tokens, struct engine *engine);
void issued_tokens_close(struct issued_tokens *tokens);

/* NULL if no token in force has this secret. */
const struct issued_token *issued_tokens_find(const struct issued_tokens *tokens,
                                              struct text secret);

/* Withdraws those whose time is up. */
void issued_tokens_expire(struct issued_tokens *tokens);

/* A token as it is stored: {sha256, issuer, owners?, expires?}. `owners`, a list of text, may be
 * NULL, and `expires` infinite. */
struct value issued_token_to_value(struct text secret, const struct value *owners, double expires,
                                   const char *issuer, struct arena *arena);

bool issued_token_has_expired(const struct value *stored);

#endif
