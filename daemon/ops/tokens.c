/* The ops on a world's issued tokens: `token.issue`, `token.revoke` and `tokens`. */
#include <glib.h>

#include "daemon/ops/op.h"
#include "daemon/ops/owner_keys.h"
#include "lib/engine/edits/named_values.h"

enum { OWNERS_MAX = 1000 };

/* An empty list and nil are refused: a clan that the game failed to look up must not be shown the
 * whole world. */
static bool read_owners(struct call *call, struct value *owners)
{
    if (!owner_keys_refuse_nil(call->request, &call->refusal))
        return false;
    if (value_find(call->request, "owner"))
        return refuse(&call->refusal, CODE_BAD_REQUEST,
                      "there is no key `owner`; did you mean `owners`?");
    const struct value *list = value_find(call->request, "owners");
    if (!list)
        return true;
    if (value_length(list) == 0 || list->count > OWNERS_MAX)
        return refuse(
            &call->refusal, value_length(list) ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
            "owners must be a list of 1 to %d names; leave it out to show the whole world",
            OWNERS_MAX);
    *owners = value_new_list(call->arena, list->count);
    for (size_t i = 0; i < list->count; i++) {
        struct text name = value_name(&list->items[i], call->arena);
        if (!text_is_name(name))
            return refuse(&call->refusal, CODE_BAD_REQUEST,
                          "owners[%zu] must be UTF-8 text of 1 to %d bytes", i, TEXT_NAME_MAX);
        owners->items[i] = value_of_text(name);
    }
    return true;
}

struct expired_names {
    ARRAY(const char *) list;
    struct arena *arena;
};

static void note_if_expired(void *context, const struct named_value *token)
{
    struct expired_names *names = context;
    if (issued_token_has_expired(token->value))
        *ARRAY_ADD(&names->list) = arena_copy(names->arena, text_of(token->name)).data;
}

/* Expired tokens are taken out of the world's edits only when their room is needed. */
static bool make_room(struct call *call, const char *name)
{
    size_t most = call->ops->config->settings->limits.world_tokens;
    if (named_value_count(call->engine, call->world, ISSUED_TOKEN_KIND) < most ||
        named_value_find(call->engine, call->world, ISSUED_TOKEN_KIND, name))
        return true;
    struct expired_names expired = {.arena = call->arena};
    named_values_visit(call->engine, call->world, ISSUED_TOKEN_KIND, note_if_expired, &expired);
    for (size_t i = 0; i < expired.list.count; i++)
        call_store_named_value(call, ISSUED_TOKEN_KIND, expired.list.items[i], NULL);
    free(expired.list.items);
    return named_value_count(call->engine, call->world, ISSUED_TOKEN_KIND) < most ||
           refuse(&call->refusal, CODE_TOO_LARGE, "world \"%s\" has its limit of %zu tokens",
                  call->world, most);
}

/* Absent if the system has no random bytes to give. */
static struct text draw_secret(struct call *call)
{
    call->has_random =
        call->has_random || uv_random(NULL, NULL, call->random, sizeof call->random, 0, NULL) == 0;
    if (!call->has_random)
        return (struct text){0};
    char *encoded = g_base64_encode(call->random, sizeof call->random);
    /* The alphabet that needs no escaping in a URL. */
    struct text secret =
        arena_copy(call->arena, text_of(g_strdelimit(g_strdelimit(encoded, "+", '-'), "/", '_')));
    g_free(encoded);
    return secret;
}

static bool issue(struct call *call)
{
    if (call->ops->config->settings->token_count == 0)
        return refuse(
            &call->refusal, CODE_FORBIDDEN,
            "this daemon has no tokens, so anyone may do anything; put one in its file first");
    const char *name = request_name(call->request, "name", call->arena, &call->refusal);
    struct value owners = {0};
    double expires = INFINITY;
    if (!name || !read_owners(call, &owners) ||
        !request_date(call->request, "expires", &expires, &call->refusal) || !make_room(call, name))
        return false;
    struct text secret = draw_secret(call);
    if (!secret.data)
        return refuse(&call->refusal, CODE_BUSY, "the system gives no random bytes; try again");
    struct value token = issued_token_to_value(secret, owners.count ? &owners : NULL, expires,
                                               call_edit_options(call).by, call->arena);
    if (!call_reply_edit(call, call_store_named_value(call, ISSUED_TOKEN_KIND, name, &token)))
        return false;
    pack_text(pack_key(&call->reply, "secret"), secret);
    return true;
}

static void pack_token(void *list, const struct named_value *token)
{
    static const char *const shown[] = {"owners", "expires"};
    if (issued_token_has_expired(token->value))
        return;
    struct pack_open map = pack_open_map(pack_item(list));
    pack_string(pack_key(&map, "name"), token->name);
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (value_find(token->value, shown[i]))
            pack_value(pack_key(&map, shown[i]), value_find(token->value, shown[i]));
    pack_close(&map);
}

static bool list_tokens(struct call *call)
{
    struct world_view world;
    if (!call_view_world(call, &world))
        return false;
    struct pack_open list = pack_open_list(pack_key(&call->reply, "tokens"));
    named_values_visit(call->engine, call->world, ISSUED_TOKEN_KIND, pack_token, &list);
    pack_close(&list);
    return true;
}

static bool revoke_token(struct call *call)
{
    const char *name = request_name(call->request, "name", call->arena, &call->refusal);
    if (!name)
        return false;
    bool is_known = named_value_find(call->engine, call->world, ISSUED_TOKEN_KIND, name) != NULL;
    pack_bool(pack_key(&call->reply, "revoked"), is_known);
    return call_reply_edit(call, call_store_named_value(call, ISSUED_TOKEN_KIND, name, NULL)) &&
           list_tokens(call);
}

const struct op op_token_issue = {
    .name = "token.issue",
    .run = issue,
    .effect = OP_EDIT,
    .right = RIGHT_MANAGE,
    .keys = OP_KEYS("name", "owners", "owner", "expires"), /* `owner`, to refuse its misspellings */
    .has_world = true,
};

const struct op op_token_revoke = {
    .name = "token.revoke",
    .run = revoke_token,
    .effect = OP_EDIT,
    .right = RIGHT_MANAGE,
    .keys = OP_KEYS("name"),
    .has_world = true,
};

const struct op op_tokens = {
    .name = "tokens",
    .run = list_tokens,
    .effect = OP_READ,
    .right = RIGHT_MANAGE,
    .has_world = true,
};
