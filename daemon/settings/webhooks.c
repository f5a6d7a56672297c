#include "daemon/settings/webhooks.h"

#include "daemon/settings/list_sections.h"
#include "lib/base/map.h"
#include "lib/base/suggest.h"

/* The first five are what a webhook gets by default. */
enum { DEFAULT_TYPE_COUNT = 5 };
static const char *const event_types[] = {"alarm",   "breach", "escalate", "clear",
                                          "offline", "online", "enter",    "exit",
                                          "change",  "config", "inbound",  "control"};
static const char *const relations[] = {"enemy", "neutral", "friendly"};

/* A webhook while it is being read. */
struct webhook_draft {
    struct webhook_settings webhook;
    struct value worlds, zones, owners, entities, types, relations;
    bool has_format;
};

bool settings_is_web_url(const char *url)
{
    const char *host = strstr(url, "://");
    struct text scheme = {url, host ? (size_t)(host - url) : 0};
    return host &&
           (text_is_ignoring_case(scheme, "http") || text_is_ignoring_case(scheme, "https")) &&
           !strchr("/?#:", host[3]) && !strchr(url, ' ');
}

static struct value list_of(const char *const *strings, size_t count, struct arena *arena)
{
    struct value list = value_new_list(arena, count);
    for (size_t i = 0; i < count; i++)
        list.items[i] = value_of_text(text_of(strings[i]));
    return list;
}

static void read_filter(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    struct settings_names names = {0};
    setting_names(reader, setting, value, &names);
    *(struct value *)target = list_of(names.items, names.count, reader->arena);
}

/* A token's `worlds`, in the same file, are patterns. */
static void read_worlds(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    read_filter(reader, setting, value, target);
    const struct value *worlds = target;
    for (size_t i = 0; i < worlds->count; i++)
        if (strpbrk(worlds->items[i].data, "*?"))
            problems_warn(reader->problems, value->place,
                          "a webhook's worlds are exact names, and \"%s\" looks like a pattern",
                          worlds->items[i].data);
}

static void read_keywords(struct table_reader *reader, const struct setting *setting,
                          const struct value *value, const struct field_keys *words,
                          struct value *list)
{
    read_filter(reader, setting, value, list);
    for (size_t i = 0; i < list->count; i++) {
        size_t index = 0;
        list->items[i].place = value_length(value) ? value->items[i].place : value->place;
        field_keyword(&list->items[i], words, &index, reader->problems);
        list->items[i] = value_of_text(text_of(words->names[index]));
    }
}

static void read_types(struct table_reader *reader, const struct setting *setting,
                       const struct value *value, void *target)
{
    read_keywords(reader, setting, value, FIELD_KEYS("a type", event_types), target);
}

static void read_relations(struct table_reader *reader, const struct setting *setting,
                           const struct value *value, void *target)
{
    read_keywords(reader, setting, value, FIELD_KEYS("a relation", relations), target);
}

/* As Discord writes it, or as a map. An id alone would not say which of the two it is. */
static void read_mention(struct table_reader *reader, const struct setting *setting,
                         const struct value *value, void *target)
{
    const struct value *role = value_find(value, "role");
    const struct value *given = role ? role : value_find(value, "user");
    struct text text = value_name(given && value->count == 1 ? given : value, reader->arena);
    const char *string = text.data ? arena_copy(reader->arena, text).data : "";
    char id[21] = "";
    int end = 0;
    bool is_role = role != NULL;
    if (given) {
        sscanf(string, "%20[0-9]%n", id, &end);
    } else {
        is_role = sscanf(string, "<@&%20[0-9]>%n", id, &end) == 1;
        sscanf(string, "<@%20[0-9]>%n", id, &end);
        sscanf(string, "<@!%20[0-9]>%n", id, &end);
    }
    if (end > 0 && (size_t)end == text.size)
        *(struct webhook_mention *)target =
            (struct webhook_mention){arena_copy(reader->arena, text_of(id)).data, is_role};
    else
        problems_error(reader->problems, value->place,
                       "%s must be one role, as \"<@&ID>\" or {role: ID}, or one user, as "
                       "\"<@ID>\" or {user: ID}",
                       setting->key);
}

static void read_format(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    static const char *const words[] = {[WEBHOOK_JSON] = "json", [WEBHOOK_DISCORD] = "discord"};
    size_t index = WEBHOOK_JSON;
    field_keyword(value, FIELD_KEYS(setting->key, words), &index, reader->problems);
    struct webhook_draft *entry = CONTAINER_OF(target, struct webhook_draft, webhook.format);
    entry->webhook.format = (enum webhook_format)index;
    entry->has_format = true;
}

#define AT(member) offsetof(struct webhook_draft, member)

/* The first rows are for the daemon file alone. */
enum { FILE_ROW_COUNT = 3 };
static const struct setting webhook_rows[] = {
    {"url_file", setting_secret_file, AT(webhook.url), .required = false},
    {"secret_file", setting_secret_file, AT(webhook.secret), .required = false},
    {"worlds", read_worlds, AT(worlds), .required = false},
    {"url", setting_secret, AT(webhook.url), .required = true},
    {"name", setting_name, AT(webhook.name), .required = false},
    {"format", read_format, AT(webhook.format), .required = false},
    {"secret", setting_secret, AT(webhook.secret), .required = false},
    {"mention", read_mention, AT(webhook.mention), .required = false},
    {"zones", read_filter, AT(zones), .required = false},
    {"owners", read_filter, AT(owners), .required = false},
    {"entities", read_filter, AT(entities), .required = false},
    {"types", read_types, AT(types), .required = false},
    {"relations", read_relations, AT(relations), .required = false},
};

static struct value gather_filters(struct webhook_draft *entry, struct arena *arena)
{
    if (entry->types.count == 0)
        entry->types = list_of(event_types, DEFAULT_TYPE_COUNT, arena);
    struct value filters = value_new_map(arena);
    for (const struct setting *row = webhook_rows; row < webhook_rows + COUNT_OF(webhook_rows);
         row++) {
        const struct value *list = (void *)((char *)entry + row->offset);
        if (row->offset >= AT(worlds) && list->count)
            value_put(&filters, row->key, *list);
    }
    return filters;
}

static bool is_discord_url(const char *url)
{
    return url && (strstr(url, "discord.com/api/") || strstr(url, "discordapp.com/api/"));
}

static struct webhook_settings read_webhook(struct table_reader *reader, const struct table *table,
                                            const struct value *map)
{
    struct webhook_draft entry = {0};
    bool is_read = table_read(reader, table, map, &entry);
    struct webhook_settings webhook = entry.webhook;
    webhook.filters = gather_filters(&entry, reader->arena);
    if (!entry.has_format && is_discord_url(webhook.url))
        webhook.format = WEBHOOK_DISCORD;

    if (webhook.url && !settings_is_web_url(webhook.url))
        problems_error(reader->problems, map->place,
                       "a webhook's URL must be http or https, with a host and no spaces");
    else if (webhook.format == WEBHOOK_JSON && is_discord_url(webhook.url))
        problems_warn(reader->problems, map->place,
                      "Discord refuses the json format; write `format: discord`");
    if (is_read && webhook.mention.id && webhook.format != WEBHOOK_DISCORD)
        problems_error(reader->problems, map->place, "mention needs `format: discord`");
    return webhook;
}

bool webhook_settings_read(const struct value *map, struct arena *arena,
                           struct webhook_settings *webhook, struct problems *problems)
{
    const struct table table = {"a webhook", webhook_rows + FILE_ROW_COUNT,
                                COUNT_OF(webhook_rows) - FILE_ROW_COUNT};
    size_t errors = problems->errors;
    *webhook =
        read_webhook(&(struct table_reader){.arena = arena, .problems = problems}, &table, map);
    return problems->errors == errors;
}

void setting_webhooks(struct table_reader *reader, const struct setting *setting,
                      const struct value *value, void *target)
{
    struct settings *settings = CONTAINER_OF(target, struct settings, webhooks);
    settings->webhooks = table_new_list(reader, setting, value, sizeof *settings->webhooks,
                                        &settings->webhook_count);
    struct map names = {.key_of = map_string_key};
    for (size_t i = 0; i < settings->webhook_count; i++) {
        struct place place = value->items[i].place;
        struct webhook_settings *webhook = &settings->webhooks[i];
        *webhook = read_webhook(reader, TABLE("a webhook", webhook_rows), &value->items[i]);
        if (!webhook->name) {
            char name[32];
            snprintf(name, sizeof name, "webhook-%zu", i + 1);
            webhook->name = arena_copy(reader->arena, text_of(name)).data;
        }
        if (map_find(&names, text_of(webhook->name)))
            problems_error(reader->problems, place, "another webhook has the same name");
        else
            map_add(&names, webhook->name);
    }
    map_free(&names);
}
