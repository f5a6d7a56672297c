#include "daemon/ops/forget_remains.h"

#include <glib.h>
#include <stdarg.h>

#include "daemon/ops/webhooks.h"
#include "lib/engine/edits/named_values.h"
#include "lib/engine/edits/pair_key.h"
#include "lib/engine/edits/zones_view.h"
#include "lib/recording/value_anonymise.h"

enum { SENTENCES_MAX = 100 };

struct remains {
    struct text id;
    struct buffer zone_bytes, sentence_bytes;
    struct pack_open zones, sentences;
    size_t count;
    struct arena scratch;
};

__attribute__((format(printf, 2, 3))) static void add_sentence(struct remains *remains,
                                                               const char *format, ...)
{
    if (++remains->count > SENTENCES_MAX)
        return;
    struct buffer sentence = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&sentence, format, arguments);
    va_end(arguments);
    pack_text(pack_item(&remains->sentences), buffer_text(&sentence));
    buffer_free(&sentence);
}

static bool names_entity(const struct zone *zone, struct text id)
{
    return zone && (name_set_has(&zone->allow, id) || name_set_has(&zone->deny, id) ||
                    text_equal(text_of(zone->follow), id));
}

static bool is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_';
}

static bool has_word(struct text line, struct text word)
{
    for (size_t at = 0; at + word.size <= line.size; at++)
        if (text_equal((struct text){line.data + at, word.size}, word) &&
            (at == 0 || !is_word_byte(line.data[at - 1])) &&
            (at + word.size == line.size || !is_word_byte(line.data[at + word.size])))
            return true;
    return false;
}

static bool has_in_comment(struct text source, struct text id)
{
    const char *end = source.data + source.size;
    for (const char *at = source.data; at < end && (at = memchr(at, '#', (size_t)(end - at)));) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        line_end = line_end ? line_end : end;
        if (has_word((struct text){at, (size_t)(line_end - at)}, id))
            return true;
        at = line_end;
    }
    return false;
}

static const char *path_of(const struct loaded_config *config, const struct zone_file *file)
{
    for (size_t i = 0; i < config->routes.count; i++)
        if (config->routes.items[i].file == file)
            return config->routes.items[i].path;
    return "the zone file";
}

/* The data folder has a copy of the file, and the edits may have to name whom they take out of its
 * lists. So a zone counts here even if edits hide it. */
static void search_file(struct remains *remains, const struct zone_file *file, const char *path)
{
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        if (!names_entity(zone, remains->id))
            continue;
        pack_string(pack_item(&remains->zones), zone->id);
        add_sentence(remains,
                     "zone \"%s\" has it in allow, deny or follow in %s: take it out of that file",
                     zone->id, path);
    }
    if (map_find(&file->named, remains->id))
        add_sentence(remains, "%s has it as an owner or a faction: take it out of that file", path);
    if (file->source.size && has_in_comment(file->source, remains->id))
        add_sentence(remains, "%s has it in a comment: take it out of that file", path);
}

static void search_zone_edits(struct remains *remains, const struct world_zones *in_force,
                              const struct override *override)
{
    arena_clear(&remains->scratch);
    struct value edits = world_zones_zone_edits(in_force, override->name, &remains->scratch);
    struct id_renaming probe = {remains->id, TEXT(""), false};
    if (value_anonymise(&edits, &probe, &remains->scratch) &&
        !names_entity(map_find(&in_force->file->by_id, override->key), remains->id)) {
        pack_string(pack_item(&remains->zones), override->name);
        add_sentence(remains,
                     "zone \"%s\" has it in allow, deny or follow: take it out with `zone set`",
                     override->name);
    }
    probe.includes_faction = true;
    if (value_anonymise(&edits, &probe, &remains->scratch))
        add_sentence(
            remains,
            "zone \"%s\" has it as its owner or in capture: change that, or delete the zone",
            override->name);
}

static void search_world(struct remains *remains, const struct world_view *world)
{
    LIST_EACH(link, &world->zones->all[OVERRIDE_ZONE])
        search_zone_edits(remains, world->zones, override_at(link));
    LIST_EACH(link, &world->zones->all[OVERRIDE_RELATION]) {
        struct text owner = edit_key_first(override_at(link)->key);
        struct text faction = edit_key_second(override_at(link)->key);
        if (text_equal(owner, remains->id) || text_equal(faction, remains->id))
            add_sentence(remains, "an edit says how \"%.*s\" sees \"%.*s\": revert that relation",
                         TEXT_ARGS(owner), TEXT_ARGS(faction));
    }
    size_t members = 0;
    for (struct entity_view entity = {0}; query_next_entity(world, &entity);)
        members += text_equal(entity.faction, remains->id);
    if (members > 0)
        add_sentence(remains,
                     "it is the faction of %zu more in the game: have the game give them another",
                     members);
}

static bool lists_id(struct remains *remains, const struct value *map, const char *key)
{
    const struct value *list = value_find(map, key);
    bool is_listed = list && text_equal(value_name(list, &remains->scratch), remains->id);
    for (size_t i = 0; !is_listed && i < value_length(list); i++)
        is_listed = text_equal(value_name(&list->items[i], &remains->scratch), remains->id);
    return is_listed;
}

static void search_token_or_webhook(void *context, const struct named_value *named)
{
    struct remains *remains = context;
    if (text_is(remains->id, named->name) || lists_id(remains, named->value, "owners"))
        add_sentence(remains, "%s \"%s\" has it as its name or in owners: %s it", named->kind,
                     named->name,
                     strcmp(named->kind, ISSUED_TOKEN_KIND) == 0 ? "revoke" : "delete");
}

static void search_daemon_file(struct remains *remains, const struct settings *settings)
{
    for (size_t i = 0; i < settings->webhook_count; i++) {
        const struct webhook_settings *webhook = &settings->webhooks[i];
        if (lists_id(remains, &webhook->filters, "entities"))
            add_sentence(remains,
                         "webhook \"%s\" has it in entities: take it out of the daemon file",
                         webhook->name);
    }
}

static void put_list(struct call *call, const char *key, struct pack_open *list)
{
    pack_close(list);
    buffer_append_text(pack_key(&call->reply, key), buffer_text(list->out));
    buffer_free(list->out);
}

bool forget_remains_pack(struct call *call, struct text id)
{
    struct remains remains = {.id = id};
    remains.zones = pack_open_list(&remains.zone_bytes);
    remains.sentences = pack_open_list(&remains.sentence_bytes);
    struct world_view world;
    if (query_world(call->engine, call->world, &world)) {
        const struct zone_file *file = world.zones->file;
        search_file(&remains, file, path_of(call->ops->config->loaded, file));
        search_world(&remains, &world);
    }
    named_values_visit(call->engine, call->world, ISSUED_TOKEN_KIND, search_token_or_webhook,
                       &remains);
    named_values_visit(call->engine, call->world, WEBHOOK_VALUE_KIND, search_token_or_webhook,
                       &remains);
    search_daemon_file(&remains, call->ops->config->settings);
    if (remains.count > SENTENCES_MAX) {
        char more[48];
        snprintf(more, sizeof more, "and %zu more", remains.count - SENTENCES_MAX);
        pack_string(pack_item(&remains.sentences), more);
    }
    put_list(call, "zones", &remains.zones);
    put_list(call, "remaining", &remains.sentences);
    arena_free(&remains.scratch);
    return remains.count > 0;
}
