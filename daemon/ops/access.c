#include "daemon/ops/access.h"

#include <fnmatch.h>

enum { ALL_RIGHTS = RIGHT_SEND | RIGHT_WATCH | RIGHT_EDIT | RIGHT_ADMIN };

struct access access_initial(const struct settings *settings)
{
    return (struct access){.rights = settings->token_count ? 0 : ALL_RIGHTS};
}

/* Its time depends on the length of the true secret alone. */
static bool is_secret(struct text given, struct text secret)
{
    volatile size_t difference = given.size ^ secret.size;
    for (size_t i = 0; i < secret.size; i++)
        difference |= (unsigned char)(secret.data[i] ^ (i < given.size ? given.data[i] : 0));
    return difference == 0;
}

static struct access access_of(const struct token_settings *token)
{
    return (struct access){token->rights, token};
}

bool access_log_in(struct access *access, const struct settings *settings, struct text secret)
{
    *access = access_initial(settings);
    for (size_t i = 0; i < settings->token_count; i++)
        if (is_secret(secret, text_of(settings->tokens[i].secret)))
            *access = access_of(&settings->tokens[i]);
    return access->rights != 0;
}

static bool same_names(struct settings_names a, struct settings_names b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return a.count == b.count;
}

/* No client's guess is compared here, and a reload does this for every connection. */
static bool same_token(const struct token_settings *a, const struct token_settings *b)
{
    return strcmp(a->secret, b->secret) == 0 && a->rights == b->rights &&
           same_names(a->worlds, b->worlds) && same_names(a->owners, b->owners);
}

bool access_renew(struct access *access, const struct settings *settings)
{
    struct access old = *access;
    *access = old.token ? (struct access){0} : access_initial(settings);
    for (size_t i = 0; old.token && !access->token && i < settings->token_count; i++)
        if (same_token(old.token, &settings->tokens[i]))
            *access = access_of(&settings->tokens[i]);
    return access->rights >= old.rights;
}

bool access_has_owner_bounds(const struct access *access)
{
    return access->token && access->token->owners.count > 0;
}

bool access_has_bounds(const struct access *access)
{
    return access_has_owner_bounds(access) || (access->token && access->token->worlds.count > 0);
}

bool access_allows_world(const struct access *access, const char *world)
{
    const struct token_settings *token = access->token;
    for (size_t i = 0; token && i < token->worlds.count; i++)
        if (fnmatch(token->worlds.items[i], world, 0) == 0)
            return true;
    return !token || token->worlds.count == 0;
}

void access_bound(const struct access *access, struct filter *filter)
{
    const struct token_settings *token = access->token;
    for (size_t i = 0; token && i < token->worlds.count; i++)
        filter_bound_world(filter, token->worlds.items[i]);
    for (size_t i = 0; token && i < token->owners.count; i++)
        filter_bound_owner(filter, token->owners.items[i]);
}
