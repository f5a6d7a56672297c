#include "daemon/ops/access.h"

#include <fnmatch.h>

enum { ALL_RIGHTS = RIGHT_SEND | RIGHT_WATCH | RIGHT_EDIT | RIGHT_ADMIN };

struct access access_initial(const struct settings *settings)
{
    return (struct access){.rights = settings->token_count ? 0 : ALL_RIGHTS};
}

static bool is_secret(struct text given, struct text secret)
{
    volatile size_t difference = given.size ^ secret.size;
    for (size_t i = 0; i < given.size; i++)
        difference |= (unsigned char)(given.data[i] ^ secret.data[i % secret.size]);
    return difference == 0;
}

bool access_log_in(struct access *access, const struct settings *settings, struct text secret)
{
    *access = access_initial(settings);
    for (size_t i = 0; i < settings->token_count; i++)
        if (is_secret(secret, text_of(settings->tokens[i].secret)))
            *access = (struct access){settings->tokens[i].rights, &settings->tokens[i]};
    return access->rights != 0;
}

static bool same_names(struct settings_names a, struct settings_names b)
{
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return a.count == b.count;
}

bool access_renew(struct access *access, const struct settings *settings)
{
    struct access old = *access;
    *access = access_initial(settings);
    if (!old.token)
        return access->rights >= old.rights;
    if (access_log_in(access, settings, text_of(old.token->secret)) && access->token &&
        access->rights == old.rights && same_names(access->token->worlds, old.token->worlds) &&
        same_names(access->token->owners, old.token->owners))
        return true;
    *access = (struct access){0};
    return false;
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
