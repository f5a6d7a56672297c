#include "daemon/settings/settings.h"

#include <glib.h>
#include <stdlib.h>

#include "daemon/settings/list_sections.h"
#include "daemon/settings/webhooks_url.h"
#include "lib/base/file.h"
#include "lib/base/suggest.h"
#include "lib/config/yaml.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

enum { PORT_MAX = 65535 };

static const char *discord_urls[] = {
    "https://discord.com/api/webhooks/", "https://discordapp.com/api/webhooks/",
    "https://canary.discord.com/api/webhooks/", "https://ptb.discord.com/api/webhooks/"};

static const struct settings defaults = {
    .listen = "127.0.0.1:7420",
    .http = "127.0.0.1:7421",
    .retain = {.days = 7, .megabytes = 1024},
    .offline_after = 30,
    .log = SETTINGS_LOG_INFO,
    .limits = {.entities = 1000000,
               .presences = 4000000,
               .step_events = 1000000,
               .worlds = 4000,
               .connections = 4000,
               .buffered_megabytes = 512,
               .request_seconds = 30,
               .edit_megabytes = 2560,
               .world_tokens = 10000,
               .world_webhooks = 10000},
    .webhook_urls = {discord_urls, COUNT_OF(discord_urls)},
};

static bool is_address(const char *address)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
        strtoul(colon + 1, NULL, 10) > PORT_MAX)
        return false;
    if (address[0] != '[')
        return address + strspn(address, LETTERS_AND_DIGITS "._-") == colon;
    const char *end = address + 1 + strspn(address + 1, LETTERS_AND_DIGITS ":.%_-");
    return end > address + 1 && *end == ']' && end + 1 == colon;
}

static void read_address(struct table_reader *reader, const struct setting *setting,
                         const struct value *value, void *target)
{
    struct text address = arena_copy(reader->arena, value_text(value));
    if (address.data && strlen(address.data) == address.size && is_address(address.data))
        *(const char **)target = address.data;
    else
        problems_error(reader->problems, value->place,
                       "%s must be HOST:PORT with a port up to %d, such as %s, or \"[::1]:7420\"",
                       setting->key, PORT_MAX, *(const char **)target);
}

/* Tools that follow YAML 1.1 rewrite `off` as `false`. */
static void read_address_or_off(struct table_reader *reader, const struct setting *setting,
                                const struct value *value, void *target)
{
    if (text_is_ignoring_case(value_text(value), "off") ||
        text_is_ignoring_case(value_text(value), "false"))
        *(const char **)target = NULL;
    else
        read_address(reader, setting, value, target);
}

static void read_log(struct table_reader *reader, const struct setting *setting,
                     const struct value *value, void *target)
{
    static const char *const words[] = {"error", "warn", "info", "debug"};
    size_t index = SETTINGS_LOG_INFO;
    field_keyword(value, FIELD_KEYS(setting->key, words), &index, reader->problems);
    *(enum settings_log *)target = (enum settings_log)index;
}

/* It becomes part of NATS subjects and keys, where other characters have meanings. */
static void read_node(struct table_reader *reader, const struct setting *setting,
                      const struct value *value, void *target)
{
    setting_name(reader, setting, value, target);
    const char *node = *(const char **)target;
    if (node && node[strspn(node, LETTERS_AND_DIGITS "_-")])
        problems_error(reader->problems, value->place,
                       "node may have only letters, digits, - and _");
}

/* A map of bounds, or a word that turns recording on or off. */
static void read_record(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    static const char *const words[] = {"false", "true", "off", "on"};
    size_t index = 1;
    if (value->type != VALUE_MAP)
        field_keyword(value, FIELD_KEYS(setting->key, words), &index, reader->problems);
    if (index % 2)
        *(struct retain_settings *)target = SETTINGS_RECORD_DEFAULT;
    if (value->type == VALUE_MAP)
        setting_section(reader, setting, value, target);
}

/* An empty list allows no run-time webhooks. */
static void read_webhook_urls(struct table_reader *reader, const struct setting *setting,
                              const struct value *value, void *target)
{
    struct field_list list = field_names(value, setting->key, reader->problems);
    struct settings_names *urls = target;
    *urls = (struct settings_names){arena_take(reader->arena, list.count, sizeof *urls->items), 0};
    for (size_t i = 0; i < list.count; i++) {
        const char *url = NULL;
        setting_secret(reader, setting, &list.items[i], &url);
        if (url && !strpbrk(url, "*?#@") && webhook_url_is_valid_prefix(url))
            urls->items[urls->count++] = url;
        else if (url)
            problems_error(reader->problems, list.items[i].place,
                           "each of webhook_urls must be the start of an address, with no pattern, "
                           "query or user, such as %s",
                           discord_urls[0]);
    }
}

#define AT(type, member) offsetof(struct type, member)
#define COUNT .min = 1, .max = FIELD_AMOUNT_MAX
#define ABOVE_ZERO .min = 1e-9, .max = FIELD_AMOUNT_MAX
#define SECONDS .min = 0.001, .max = FIELD_AMOUNT_MAX

static const struct setting retain_rows[] = {
    {"days", setting_number, AT(retain_settings, days), ABOVE_ZERO},
    {"megabytes", setting_number, AT(retain_settings, megabytes), ABOVE_ZERO},
};

static const struct setting limit_rows[] = {
    {"entities", setting_count, AT(limit_settings, entities), COUNT},
    {"presences", setting_count, AT(limit_settings, presences), COUNT},
    {"step_events", setting_count, AT(limit_settings, step_events), COUNT},
    {"worlds", setting_count, AT(limit_settings, worlds), COUNT},
    {"connections", setting_count, AT(limit_settings, connections), COUNT},
    {"buffered_megabytes", setting_count, AT(limit_settings, buffered_megabytes), COUNT},
    {"request_seconds", setting_number, AT(limit_settings, request_seconds), SECONDS},
    {"edit_megabytes", setting_count, AT(limit_settings, edit_megabytes), COUNT},
    {"world_tokens", setting_count, AT(limit_settings, world_tokens), COUNT},
    {"world_webhooks", setting_count, AT(limit_settings, world_webhooks), COUNT},
};

static const struct setting tls_rows[] = {
    {"cert", setting_file, AT(tls_settings, cert), .required = true},
    {"key", setting_file, AT(tls_settings, key), .required = true},
};

static const struct setting nats_rows[] = {
    {"url", setting_secret, AT(nats_settings, url), .required = true},
    {"url_file", setting_secret_file, AT(nats_settings, url), .required = false},
    {"node", read_node, AT(nats_settings, node), .required = true},
    {"credentials", setting_file, AT(nats_settings, credentials), .required = false},
};

static const struct setting file_rows[] = {
    {"listen", read_address, AT(settings, listen), .required = false},
    {"http", read_address_or_off, AT(settings, http), .required = false},
    {"data", setting_path, AT(settings, data), .required = false},
    {"retain", setting_section, AT(settings, retain), .table = TABLE("retain", retain_rows)},
    {"record", read_record, AT(settings, record), .table = TABLE("record", retain_rows)},
    {"offline_after", setting_number, AT(settings, offline_after), SECONDS},
    {"log", read_log, AT(settings, log), .required = false},
    {"limits", setting_section, AT(settings, limits), .table = TABLE("limits", limit_rows)},
    {"worlds", setting_worlds, AT(settings, worlds), .required = false},
    {"tokens", setting_tokens, AT(settings, tokens), .required = false},
    {"tls", setting_section, AT(settings, tls), .table = TABLE("tls", tls_rows)},
    {"webhooks", setting_webhooks, AT(settings, webhooks), .required = false},
    {"webhook_urls", read_webhook_urls, AT(settings, webhook_urls), .required = false},
    {"nats", setting_section, AT(settings, nats), .table = TABLE("nats", nats_rows)},
};

struct settings *settings_default(void)
{
    return memory_copy(&defaults, sizeof defaults);
}

/* Port 0 asks for any free one, so it never clashes. */
static void check_ports(const struct settings *settings, struct place place,
                        struct problems *problems)
{
    if (settings->http && strcmp(settings->listen, settings->http) == 0 &&
        strcmp(strrchr(settings->http, ':'), ":0") != 0)
        problems_error(problems, place, "listen and http are both %s; each needs its own port",
                       settings->http);
}

static struct settings *parse(struct text source, const char *path,
                              const struct file_listener *listener, struct problems *problems)
{
    problems->file = path;
    size_t errors = problems->errors;
    struct settings *settings = settings_default();
    struct text folder = text_of(path);
    while (folder.size > 0 && !G_IS_DIR_SEPARATOR(path[folder.size - 1]))
        folder.size--;
    struct table_reader reader = {folder, &settings->arena, problems, listener};
    struct arena tree = {0};
    struct value root;
    if (source.size > SETTINGS_BYTES_MAX) {
        problems_error(problems, (struct place){0}, "the file is over the limit of %d MiB",
                       SETTINGS_BYTES_MAX >> 20);
    } else if (yaml_read(source, &tree, &root, problems)) {
        table_read(&reader, TABLE("a daemon file", file_rows), &root, settings);
        const struct value *listen = value_find(&root, "listen");
        check_ports(settings, listen ? listen->place : root.place, problems);
    }
    arena_free(&tree);
    if (problems->errors == errors)
        return settings;
    settings_free(settings);
    return NULL;
}

struct settings *settings_parse(struct text source, const char *path, struct problems *problems)
{
    return parse(source, path, NULL, problems);
}

struct settings *settings_read(const char *path, struct problems *problems)
{
    return settings_read_telling(path, NULL, problems);
}

struct settings *settings_read_telling(const char *path, const struct file_listener *listener,
                                       struct problems *problems)
{
    struct buffer source = {0};
    struct settings *settings = NULL;
    if (file_read(path, SETTINGS_BYTES_MAX, &source, problems))
        settings = parse(buffer_text(&source), path, listener, problems);
    buffer_free(&source);
    return settings;
}

void settings_free(struct settings *settings)
{
    if (settings)
        arena_free(&settings->arena);
    free(settings);
}

bool settings_recognise(const struct value *root)
{
    bool has_own_key = false;
    for (size_t i = 0; root->type == VALUE_MAP && i < root->count; i++) {
        struct text key = value_text(&root->items[2 * i]);
        if (text_is_ignoring_case(key, "zones") && root->items[2 * i + 1].type == VALUE_LIST)
            return false;
        for (size_t j = 0; j < COUNT_OF(file_rows); j++)
            has_own_key |= text_is_ignoring_case(key, file_rows[j].key) ||
                           suggest_is_typo(key, text_of(file_rows[j].key));
    }
    return has_own_key;
}
