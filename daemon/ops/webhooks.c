/* `webhook.set`, `webhook.delete` and `webhooks`. */
#include "daemon/ops/webhooks.h"

#include "daemon/ops/op.h"
#include "daemon/ops/owner_keys.h"
#include "daemon/settings/list_sections.h"
#include "daemon/settings/webhooks_url.h"
#include "lib/engine/edits/named_values.h"

/* The keys that are stored as they are given. */
static const char *const plain_keys[] = {"url", "format", "secret", "mention"};

/* Each filter, and the key that gives it one name. */
static const struct {
    const char *list, *one;
} filter_keys[] = {{"zones", "zone"},
                   {"owners", "owner"},
                   {"entities", "entity"},
                   {"types", "type"},
                   {"relations", "relation"}};

static void put_given(struct value *map, const char *key, const struct value *value)
{
    if (value_is_given(value))
        value_put(map, key, *value);
}

static bool is_event_type(const struct value *name)
{
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (text_is(value_text(name), event_type_name(type)))
            return true;
    return false;
}

static bool copy_filters(struct call *call, struct value *stored)
{
    for (size_t i = 0; i < COUNT_OF(filter_keys); i++) {
        const char *key = filter_keys[i].list;
        const struct value *list = value_find(call->request, key);
        const struct value *one = value_find(call->request, filter_keys[i].one);
        if (strcmp(key, "types") == 0 && !is_event_type(one))
            one = NULL;
        if (value_is_given(list) && value_is_given(one))
            return refuse(&call->refusal, CODE_BAD_REQUEST, "give %s or %s, not both", key,
                          filter_keys[i].one);
        if (value_length(list) > FILTER_NAMES_MAX)
            return refuse(&call->refusal, CODE_TOO_LARGE, "%s may list %d names at most", key,
                          FILTER_NAMES_MAX);
        put_given(stored, key, value_is_given(list) ? list : one);
    }
    return true;
}

static bool refuse_url(struct call *call)
{
    return refuse(&call->refusal, CODE_FORBIDDEN,
                  "the URL is not under any of the daemon's webhook_urls, which by default allow "
                  "only Discord's webhooks");
}

static bool read_settings(struct call *call, const struct value *stored,
                          struct webhook_settings *webhook)
{
    struct problems problems = {0};
    bool is_valid = webhook_settings_read(stored, call->arena, webhook, &problems);
    if (!is_valid && webhook->url && !settings_is_web_url(webhook->url))
        refuse_url(call);
    else if (!is_valid)
        refuse(&call->refusal, CODE_BAD_REQUEST, "%s", problems_first_error(&problems));
    problems_free(&problems);
    return is_valid;
}

/* Gives the map to store, which has its URL in the spelling that was checked. */
static bool read_webhook(struct call *call, const char *name, struct value *stored)
{
    static const char *const file_keys[] = {"url_file", "secret_file", "worlds"};
    for (size_t i = 0; i < COUNT_OF(file_keys); i++)
        if (value_is_given(value_find(call->request, file_keys[i])))
            return refuse(&call->refusal, CODE_BAD_REQUEST,
                          "only a webhook in the daemon file can have %s", file_keys[i]);
    *stored = value_new_map(call->arena);
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++)
        put_given(stored, plain_keys[i], value_find(call->request, plain_keys[i]));
    value_put(stored, "name", value_of_text(text_of(name)));

    struct webhook_settings webhook;
    if (!owner_keys_refuse_nil(call->request, &call->refusal) || !copy_filters(call, stored) ||
        !read_settings(call, stored, &webhook))
        return false;
    const struct settings_names *allowed = &call->ops->config->settings->webhook_urls;
    const char *url = webhook_url_within(webhook.url, allowed->items, allowed->count, call->arena);
    if (!url || strlen(url) > WEBHOOK_URL_BYTES_MAX)
        return refuse_url(call);
    /* The URL is the first pair. */
    stored->items[1] = value_of_text(text_of(url));
    return true;
}

static bool store(struct call *call, const char *name, const struct value *value)
{
    return call_reply_edit(call, call_store_named_value(call, WEBHOOK_VALUE_KIND, name, value));
}

static bool set(struct call *call)
{
    const char *name = request_name(call->request, "name", call->arena, &call->refusal);
    struct value stored;
    if (!name || !read_webhook(call, name, &stored))
        return false;
    size_t limit = call->ops->config->settings->limits.world_webhooks;
    if (!named_value_find(call->engine, call->world, WEBHOOK_VALUE_KIND, name) &&
        named_value_count(call->engine, call->world, WEBHOOK_VALUE_KIND) >= limit)
        return refuse(&call->refusal, CODE_TOO_LARGE,
                      "a world may have %zu webhooks at most (limits.world_webhooks)", limit);
    if (!store(call, name, &stored))
        return false;
    if (!call_is_dry_run(call))
        call->ops->webhooks->retry(call->ops->webhooks, call->world, name);
    return true;
}

struct listing {
    struct call *call;
    struct pack_open list;
    struct arena scratch;
};

static void pack_settings(struct pack_open *item, const struct webhook_settings *webhook)
{
    pack_string(pack_key(item, "format"), webhook->format == WEBHOOK_DISCORD ? "discord" : "json");
    for (size_t i = 0; i < webhook->filters.count; i++) {
        pack_value(pack_item(item), &webhook->filters.items[2 * i]);
        pack_value(item->out, &webhook->filters.items[2 * i + 1]);
    }
    if (webhook->mention.id) {
        char mention[32];
        snprintf(mention, sizeof mention, "<@%s%s>", webhook->mention.is_role ? "&" : "",
                 webhook->mention.id);
        pack_string(pack_key(item, "mention"), mention);
    }
}

static void pack_webhook(void *context, const struct named_value *named)
{
    struct listing *listing = context;
    struct webhook_op_hooks *hooks = listing->call->ops->webhooks;
    struct webhook_progress progress = hooks->progress(hooks, named->world, named->name);
    struct pack_open item = pack_open_map(pack_item(&listing->list));
    pack_string(pack_key(&item, "name"), named->name);
    struct webhook_settings webhook;
    struct problems problems = {0};
    arena_clear(&listing->scratch);
    if (webhook_settings_read(named->value, &listing->scratch, &webhook, &problems))
        pack_settings(&item, &webhook);
    else
        progress.last_error = problems_first_error(&problems);
    pack_natural(pack_key(&item, "backlog"), progress.backlog);
    pack_natural(pack_key(&item, "failures"), progress.failures);
    pack_string(pack_key(&item, "last_error"), progress.last_error);
    pack_close(&item);
    problems_free(&problems);
}

static void pack_webhooks(struct call *call)
{
    struct listing listing = {.call = call,
                              .list = pack_open_list(pack_key(&call->reply, "webhooks"))};
    named_values_visit(call->engine, call->world, WEBHOOK_VALUE_KIND, pack_webhook, &listing);
    pack_close(&listing.list);
    arena_free(&listing.scratch);
}

static bool delete_one(struct call *call)
{
    const char *name = request_name(call->request, "name", call->arena, &call->refusal);
    if (!name)
        return false;
    pack_bool(pack_key(&call->reply, "deleted"),
              named_value_find(call->engine, call->world, WEBHOOK_VALUE_KIND, name) != NULL);
    if (!store(call, name, NULL))
        return false;
    pack_webhooks(call);
    return true;
}

static bool list(struct call *call)
{
    if (!call_view_world(call, &(struct world_view){0}))
        return false;
    pack_webhooks(call);
    return call_require_room(call, call->bytes.size);
}

const struct op op_webhook_set = {
    .name = "webhook.set",
    .run = set,
    .effect = OP_EDIT,
    .right = RIGHT_MANAGE,
    .has_world = true,
    .keys = OP_KEYS("name", "url", "format", "secret", "mention", "zones", "zone", "owners",
                    "owner", "entities", "entity", "types", "type", "relations", "relation",
                    "worlds", "url_file", "secret_file"),
};

const struct op op_webhook_delete = {
    .name = "webhook.delete",
    .run = delete_one,
    .effect = OP_EDIT,
    .right = RIGHT_MANAGE,
    .has_world = true,
    .keys = OP_KEYS("name"),
};

const struct op op_webhooks = {
    .name = "webhooks",
    .run = list,
    .effect = OP_READ,
    .right = RIGHT_MANAGE,
    .has_world = true,
};
