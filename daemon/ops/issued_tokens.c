#include "daemon/ops/issued_tokens.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/util/clock.h"
#include "lib/engine/edits/named_values.h"

static double unix_seconds(void)
{
    return (double)clock_unix_ms() / 1e3;
}

static struct text name_key(const void *token)
{
    return ((const struct issued_token *)token)->key;
}

static struct text digest_key(const void *token)
{
    return (struct text){(const char *)((const struct issued_token *)token)->digest,
                         SECRET_DIGEST_BYTES};
}

struct value issued_token_to_value(struct text secret, const struct value *owners, double expires,
                                   const char *issuer, struct arena *arena)
{
    unsigned char *digest = arena_take(arena, SECRET_DIGEST_BYTES, 1);
    secret_digest(secret, digest);
    struct value map = value_new_map(arena);
    value_put(
        &map, "sha256",
        (struct value){.type = VALUE_BYTES, .count = SECRET_DIGEST_BYTES, .data = (char *)digest});
    value_put(&map, "issuer", value_of_text(text_of(issuer)));
    if (owners)
        value_put(&map, "owners", *owners);
    if (isfinite(expires))
        value_put(&map, "expires", value_of_real(expires));
    return map;
}

static double expiry_of(const struct value *stored)
{
    double expires = 0;
    return value_number(value_find(stored, "expires"), &expires) ? expires : INFINITY;
}

bool issued_token_has_expired(const struct value *stored)
{
    return expiry_of(stored) <= unix_seconds();
}

static void token_free(struct issued_token *token)
{
    if (token)
        arena_free(&token->arena);
    free(token);
}

/* Returns whether it is a token in force. Either way, `token` gets its key. */
static bool read_token(struct issued_token *token, const struct named_value *named)
{
    size_t world_size = strlen(named->world) + 1, name_size = strlen(named->name) + 1;
    char *key = arena_take(&token->arena, world_size + name_size, 1);
    token->world = memcpy(key, named->world, world_size);
    token->settings =
        (struct token_settings){.name = memcpy(key + world_size, named->name, name_size),
                                .rights = RIGHT_WATCH,
                                .worlds = {&token->world, 1}};
    token->key = (struct text){key, world_size + name_size};
    const struct value *digest = value_find(named->value, "sha256");
    if (!value_is(digest, VALUE_BYTES) || digest->count != SECRET_DIGEST_BYTES ||
        issued_token_has_expired(named->value))
        return false;
    memcpy(token->digest, digest->data, SECRET_DIGEST_BYTES);
    token->expires = expiry_of(named->value);
    struct text issuer = value_text(value_find(named->value, "issuer"));
    token->issuer = issuer.size ? arena_copy(&token->arena, issuer).data : "";
    const struct value *list = value_find(named->value, "owners");
    struct settings_names *owners = &token->settings.owners;
    owners->items = arena_take(&token->arena, value_length(list), sizeof *owners->items);
    for (; owners->count < value_length(list); owners->count++) {
        owners->items[owners->count] =
            arena_copy(&token->arena, value_text(&list->items[owners->count])).data;
        if (!owners->items[owners->count])
            return false;
    }
    return true;
}

static void withdraw(struct issued_tokens *tokens, struct issued_token *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        list[i]->is_withdrawn = true;
        map_remove(&tokens->by_name, list[i]);
        map_remove(&tokens->by_digest, list[i]);
    }
    if (count && tokens->on_withdrawn)
        tokens->on_withdrawn(tokens->context);
    for (size_t i = 0; i < count; i++)
        token_free(list[i]);
}

/* A secret is issued once, with its bounds, so the same digest means the same token. */
static void on_change(void *context, const struct named_value *named)
{
    struct issued_tokens *tokens = context;
    struct issued_token *token = memory_new(1, sizeof *token);
    bool is_in_force = read_token(token, named);
    struct issued_token *old = map_find(&tokens->by_name, token->key);
    if (old && !(is_in_force && text_equal(digest_key(old), digest_key(token))))
        withdraw(tokens, &old, 1);
    if (!is_in_force || map_find(&tokens->by_digest, digest_key(token))) {
        token_free(token);
        return;
    }
    map_add(&tokens->by_name, token);
    map_add(&tokens->by_digest, token);
    tokens->next_expiry = fmin(tokens->next_expiry, token->expires);
}

void issued_tokens_init(struct issued_tokens *tokens, struct engine *engine)
{
    *tokens = (struct issued_tokens){.engine = engine,
                                     .by_name = {.key_of = name_key},
                                     .by_digest = {.key_of = digest_key},
                                     .next_expiry = INFINITY};
    named_values_visit(engine, NULL, ISSUED_TOKEN_KIND, on_change, tokens);
    named_values_listen(engine, ISSUED_TOKEN_KIND, on_change, tokens);
}

void issued_tokens_close(struct issued_tokens *tokens)
{
    named_values_listen(tokens->engine, ISSUED_TOKEN_KIND, NULL, NULL);
    size_t iter = 0;
    for (struct issued_token *token = NULL; (token = map_next(&tokens->by_name, &iter));)
        token_free(token);
    map_free(&tokens->by_name);
    map_free(&tokens->by_digest);
}

const struct issued_token *issued_tokens_find(const struct issued_tokens *tokens,
                                              struct text secret)
{
    struct issued_token sought;
    secret_digest(secret, sought.digest);
    const struct issued_token *token = map_find(&tokens->by_digest, digest_key(&sought));
    return token && token->expires > unix_seconds() ? token : NULL;
}

void issued_tokens_expire(struct issued_tokens *tokens)
{
    double now = unix_seconds();
    if (now < tokens->next_expiry)
        return;
    ARRAY(struct issued_token *) expired = {0};
    tokens->next_expiry = INFINITY;
    size_t iter = 0;
    for (struct issued_token *token = NULL; (token = map_next(&tokens->by_name, &iter));) {
        if (token->expires <= now)
            *ARRAY_ADD(&expired) = token;
        else
            tokens->next_expiry = fmin(tokens->next_expiry, token->expires);
    }
    withdraw(tokens, expired.items, expired.count);
    free(expired.items);
}
