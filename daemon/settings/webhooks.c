#include <strings.h>

#include "daemon/settings/lists.h"
#include "lib/base/map.h"

enum { FILTER_COUNT = 5 };

/* The first four are what a webhook gets by default. */
enum { DEFAULT_TYPE_COUNT = 4 };
static const char *const event_types[] = {"alarm", "breach", "clear",  "offline", "online",
                                          "enter", "exit",   "change", "config"};

/* A webhook while it is being read. */
struct entry {
    struct webhook_settings webhook;
    struct value worlds, zones, owners, entities, types;
};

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

static void read_types(struct table_reader *reader, const struct setting *setting,
                       const struct value *value, void *target)
{
    read_filter(reader, setting, value, target);
    struct value *types = target;
    for (size_t i = 0; i < types->count; i++) {
        size_t index = 0;
        types->items[i].place = value_length(value) ? value->items[i].place : value->place;
        field_keyword(&types->items[i], FIELD_KEYS("a type", event_types), &index,
                      reader->problems);
        types->items[i] = value_of_text(text_of(event_types[index]));
    }
}

static void read_format(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    static const char *const words[] = {[WEBHOOK_JSON] = "json", [WEBHOOK_DISCORD] = "discord"};
    size_t index = WEBHOOK_JSON;
    field_keyword(value, FIELD_KEYS(setting->key, words), &index, reader->problems);
    *(enum webhook_format *)target = (enum webhook_format)index;
}

#define AT(member) offsetof(struct entry, member)

static const struct setting webhook_rows[] = {
    {"url", setting_secret, AT(webhook.url), .required = true},
    {"url_file", setting_secret_file, AT(webhook.url), .required = false},
    {"name", setting_name, AT(webhook.name), .required = false},
    {"format", read_format, AT(webhook.format), .required = false},
    {"secret", setting_secret, AT(webhook.secret), .required = false},
    {"secret_file", setting_secret_file, AT(webhook.secret), .required = false},
    {"worlds", read_worlds, AT(worlds), .required = false},
    {"zones", read_filter, AT(zones), .required = false},
    {"owners", read_filter, AT(owners), .required = false},
    {"entities", read_filter, AT(entities), .required = false},
    {"types", read_types, AT(types), .required = false},
};

static struct value gather_filters(struct entry *entry, struct arena *arena)
{
    if (entry->types.count == 0)
        entry->types = list_of(event_types, DEFAULT_TYPE_COUNT, arena);
    struct value filters = value_new_map(arena, FILTER_COUNT);
    filters.count = 0;
    for (size_t i = COUNT_OF(webhook_rows) - FILTER_COUNT; i < COUNT_OF(webhook_rows); i++) {
        const struct value *list = (void *)((char *)entry + webhook_rows[i].offset);
        if (list->count)
            value_put(&filters, webhook_rows[i].key, *list);
    }
    return filters;
}

static bool has_scheme(const char *url, const char *scheme)
{
    size_t size = strlen(scheme);
    return strncasecmp(url, scheme, size) == 0 && !strchr("/?#:", url[size]);
}

static void check_url(const struct webhook_settings *webhook, struct place place,
                      struct problems *problems)
{
    const char *url = webhook->url;
    if (!(has_scheme(url, "http://") || has_scheme(url, "https://")) || strchr(url, ' '))
        problems_error(problems, place,
                       "a webhook's URL must be http or https, with a host and no spaces");
    else if (webhook->format == WEBHOOK_JSON && strstr(url, "discord.com/api/webhooks/"))
        problems_warn(problems, place, "Discord refuses the json format; write `format: discord`");
}

void setting_webhooks(struct table_reader *reader, const struct setting *setting,
                      const struct value *value, void *target)
{
    struct settings *settings = OWNER_OF(target, struct settings, webhooks);
    settings->webhooks = table_new_list(reader, setting, value, sizeof *settings->webhooks,
                                        &settings->webhook_count);
    struct map names = {.key_of = map_string_key};
    for (size_t i = 0; i < settings->webhook_count; i++) {
        struct place place = value->items[i].place;
        struct entry entry = {0};
        table_read(reader, TABLE("a webhook", webhook_rows), &value->items[i], &entry);
        struct webhook_settings *webhook = &settings->webhooks[i];
        *webhook = entry.webhook;
        webhook->filters = gather_filters(&entry, reader->arena);
        if (webhook->url)
            check_url(webhook, place, reader->problems);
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
