#include "daemon/ops/access.h"

#include <fnmatch.h>

#include "lib/codec/pack.h"

enum { ALL_RIGHTS = RIGHT_SEND | RIGHT_WATCH | RIGHT_EDIT | RIGHT_MANAGE | RIGHT_ADMIN };

static const struct {
    enum right right;
    const char *name;
} rights[] = {{RIGHT_SEND, "send"},
              {RIGHT_WATCH, "watch"},
              {RIGHT_EDIT, "edit"},
              {RIGHT_MANAGE, "manage"},
              {RIGHT_ADMIN, "admin"}};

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
    return (struct access){.rights = token->rights, .token = token};
}

bool access_log_in(struct access *access, const struct settings *settings,
                   const struct issued_tokens *issued, struct text secret)
{
    *access = access_initial(settings);
    for (size_t i = 0; i < settings->token_count; i++)
        if (is_secret(secret, text_of(settings->tokens[i].secret)))
            *access = access_of(&settings->tokens[i]);
    const struct issued_token *token = access->rights ? NULL : issued_tokens_find(issued, secret);
    if (token)
        *access = (struct access){token->settings.rights, &token->settings, token};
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
    if (old.issued) {
        if (old.issued->is_withdrawn || settings->token_count == 0)
            *access = (struct access){0};
        return access->issued != NULL;
    }
    /* Where only issued tokens have changed, there is nothing to look for. */
    if ((uintptr_t)old.token - (uintptr_t)settings->tokens <
        settings->token_count * sizeof *old.token)
        return true;
    *access = old.token ? (struct access){0} : access_initial(settings);
    for (size_t i = 0; old.token && !access->token && i < settings->token_count; i++)
        if (same_token(old.token, &settings->tokens[i]))
            *access = access_of(&settings->tokens[i]);
    return access->rights >= old.rights;
}

bool access_require(const struct access *access, unsigned right, struct refusal *refusal)
{
    if (!access->rights)
        return refuse(refusal, CODE_UNAUTHORIZED, "this daemon needs a token");
    for (size_t i = 0; i < COUNT_OF(rights); i++)
        if (rights[i].right == right && !(access->rights & right))
            return refuse(refusal, CODE_FORBIDDEN, "this takes a token that can `%s`",
                          rights[i].name);
    return true;
}

void access_pack_rights(struct buffer *out, const struct access *access)
{
    struct pack_open list = pack_open_list(out);
    for (size_t i = 0; i < COUNT_OF(rights); i++)
        if (access->rights & rights[i].right)
            pack_string(pack_item(&list), rights[i].name);
    pack_close(&list);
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
    if (access->issued)
        return strcmp(access->issued->world, world) == 0;
    for (size_t i = 0; token && i < token->worlds.count; i++)
        if (fnmatch(token->worlds.items[i], world, 0) == 0)
            return true;
    return !token || token->worlds.count == 0;
}

bool access_require_world(const struct access *access, const char *world, struct refusal *refusal)
{
    return access_allows_world(access, world) ||
           refuse(refusal, CODE_FORBIDDEN, "this token is not for world \"%s\"", world);
}

void access_bound(const struct access *access, struct filter *filter)
{
    const struct token_settings *token = access->token;
    if (access->issued)
        filter_bound_exact_world(filter, access->issued->world);
    for (size_t i = 0; token && !access->issued && i < token->worlds.count; i++)
        filter_bound_world(filter, token->worlds.items[i]);
    for (size_t i = 0; token && i < token->owners.count; i++)
        filter_bound_owner(filter, token->owners.items[i]);
}

struct sender access_sender(const struct token_settings *token)
{
    if (!token)
        return (struct sender){0};
    struct share_settings share = settings_share(token);
    return (struct sender){text_of(token->name), share.entities, share.worlds};
}
