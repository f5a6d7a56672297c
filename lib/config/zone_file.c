#include "lib/config/zone_file.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/file.h"
#include "lib/config/field.h"
#include "lib/config/lint_arming_and_capture.h"
#include "lib/config/lint_factions.h"
#include "lib/config/yaml.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

enum {
    KEY_ZONES,
    KEY_UP,
    KEY_MAX_SPEED,
    KEY_TIMEOUT,
    KEY_TIMEZONE,
    KEY_SCHEDULES,
    KEY_FACTIONS,
    KEY_DISTINCT_FACTIONS,
    KEY_DEFAULTS,
    KEY_COUNT
};
static const char *const file_keys[KEY_COUNT] = {
    "zones",     "up",       "max_speed",         "timeout", "timezone",
    "schedules", "factions", "distinct_factions", "defaults"};

/* An id that is taken, whether or not its zone is valid. */
struct taken_id {
    struct text id;
    uint32_t line;
};

struct file_reader {
    struct zone_file *file;
    struct arena *tree;
    struct problems *problems;
    struct faction_lint *faction_lint;
    struct map taken_ids;
    bool has_use_without_owner; /* some zone has `deny` or `capture` */
};

static struct text taken_id_key(const void *taken_id)
{
    return ((const struct taken_id *)taken_id)->id;
}

/* Reads the tree and sorts its top level. Returns false if there is no going on. */
static bool read_top(struct text source, struct arena *tree, const struct value **fields,
                     struct problems *problems)
{
    if (source.size > ZONE_FILE_BYTES_MAX)
        return problems_error(problems, (struct place){1, 1},
                              "the file is over the limit of %d MiB", ZONE_FILE_BYTES_MAX >> 20);
    struct value root;
    if (!yaml_read(source, tree, &root, problems))
        return false;
    if (!fields_extract(&root, FIELD_KEYS("a zone file", file_keys), fields, problems) &&
        root.type != VALUE_MAP)
        return false;
    const struct value *zones = fields[KEY_ZONES];
    if (!field_is_given(zones))
        problems_error(problems, zones ? zones->place : root.place,
                       "the file has no zones; if that is meant, write `zones: []`");
    else if (zones->type != VALUE_LIST)
        problems_error(problems, zones->place,
                       "zones must be a list, with a dash before each zone: `- id: ...`");
    else if (zones->count > ZONE_FILE_ZONES_MAX)
        return problems_error(problems, zones->items[ZONE_FILE_ZONES_MAX].place,
                              "%u zones are over the limit of %d", zones->count,
                              ZONE_FILE_ZONES_MAX);
    return true;
}

/* The context borrows nothing from the tree, only from `arena`. */
static void read_context(const struct value **fields, struct arena *arena,
                         struct schedules *schedules, struct zone_context *context,
                         struct problems *problems)
{
    static const char *const axes[] = {[UP_Y] = "y", [UP_Z] = "z"};
    size_t up = UP_Y;
    field_keyword(fields[KEY_UP], FIELD_KEYS("up", axes), &up, problems);
    context->up = (enum up)up;
    schedules_read(schedules, fields[KEY_TIMEZONE], fields[KEY_SCHEDULES], problems);
    context->schedules = schedules;
    struct value defaults = {0};
    if (fields[KEY_DEFAULTS])
        defaults = value_copy(fields[KEY_DEFAULTS], arena);
    zone_defaults_read(context, &defaults, problems);
}

static bool take_id(struct file_reader *reader, struct text id, struct place place)
{
    const struct taken_id *earlier = map_find(&reader->taken_ids, id);
    if (earlier)
        return problems_error(reader->problems, place, "repeated id; the first is on line %u",
                              earlier->line);
    struct taken_id *taken_id = arena_take(reader->tree, 1, sizeof *taken_id);
    *taken_id = (struct taken_id){id, place.line};
    map_add(&reader->taken_ids, taken_id);
    return true;
}

static void lint_zone(struct file_reader *reader, const struct zone *zone,
                      const struct zone_fields *given)
{
    const struct zone_file *file = reader->file;
    reader->problems->zone = zone_key(zone);
    for (size_t i = 0; zone->capture && i < zone->capture->by.count; i++)
        faction_lint_add_capturer(reader->faction_lint, text_of(zone->capture->by.names[i]),
                                  zone_fields_field(given, &file->context, ZONE_CAPTURE)->place);
    if (zone->deny.count > 0)
        faction_lint_excuse_owner(reader->faction_lint, text_of(zone->owner));
    reader->has_use_without_owner |= zone->deny.count > 0 || zone->capture;
    lint_live_zone(zone, (struct relations){.file = file->factions}, reader->problems);
    reader->problems->zone = (struct text){0};
}

static void read_zone(struct file_reader *reader, const struct value *map)
{
    struct zone_file *file = reader->file;
    struct zone_fields given;
    if (!zone_fields_read(&given, map, reader->problems) && map->type != VALUE_MAP)
        return;
    struct text id = zone_map_id(map, reader->tree);
    reader->problems->zone = id;
    bool is_unique = id.data && take_id(reader, id, given.fields[ZONE_ID]->place);
    const struct value *owner = zone_fields_field(&given, &file->context, ZONE_OWNER);
    if (field_is_given(owner) && text_is_name(value_text(owner)) &&
        !text_is(value_text(owner), "*"))
        faction_lint_add_owner(reader->faction_lint, value_text(owner), owner->place, id);
    reader->problems->zone = (struct text){0};

    struct zone *zone = zone_build(&given, &file->context, reader->problems);
    if (!zone || !is_unique) {
        zone_free(zone);
        return;
    }
    lint_zone(reader, zone, &given);
    zone->order = file->zone_count;
    file->zones[file->zone_count++] = zone;
    map_add(&file->by_id, zone);
}

static void read_contents(struct file_reader *reader, const struct value **fields)
{
    struct zone_file *file = reader->file;
    struct problems *problems = reader->problems;
    file->has_max_speed = field_is_given(fields[KEY_MAX_SPEED]);
    field_amount(fields[KEY_MAX_SPEED], "max_speed", &file->max_speed, problems);
    field_amount(fields[KEY_TIMEOUT], "timeout", &file->timeout, problems);
    size_t errors = problems->errors;
    file->factions = factions_read(fields[KEY_FACTIONS], problems);
    bool factions_are_sound = problems->errors == errors;
    name_set_add_list(&file->distinct_factions, fields[KEY_DISTINCT_FACTIONS], "distinct_factions",
                      "a faction", &file->arena, problems);
    reader->faction_lint = faction_lint_new(file->factions, &file->distinct_factions, problems);
    read_context(fields, &file->arena, &file->schedules, &file->context, problems);

    size_t count = value_length(fields[KEY_ZONES]);
    file->zones = arena_take(&file->arena, count, sizeof *file->zones);
    for (size_t i = 0; i < count; i++)
        read_zone(reader, &fields[KEY_ZONES]->items[i]);
    /* Warnings drawn from broken lists would only echo the errors. */
    if (factions_are_sound)
        faction_lint_warn(reader->faction_lint);
    if (problems->errors == errors && file->zone_count > 0 && !reader->has_use_without_owner)
        faction_lint_warn_if_unowned(reader->faction_lint, file->zones[0]->place);
    faction_lint_copy_names(reader->faction_lint, &file->arena, &file->named);
    faction_lint_free(reader->faction_lint);
    size_t cursor = 0;
    for (const char *name; (name = map_next(&file->named, &cursor));)
        caseless_names_add(&file->named_caseless, text_of(name));
    file->uses_others = factions_use_others(file->factions);
}

void zone_usage_count(struct zone_usage *usage, const struct zone *zone, int change)
{
    if (!zone || !zone->enabled)
        return;
    usage->warn += zone->warn > 0 ? change : 0;
    usage->priority += zone->priority ? change : 0;
    usage->schedule += zone->schedule_name ? change : 0;
    usage->follow += zone->follow ? change : 0;
    usage->capture += zone->capture ? change : 0;
    usage->warn_max = usage->warn ? fmax(usage->warn_max, zone->warn) : 0;
}

static void index_zones(struct zone_file *file)
{
    struct index_entry *entries = memory_new(file->zone_count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < file->zone_count; i++) {
        const struct zone *zone = file->zones[i];
        zone_usage_count(&file->usage, zone, 1);
        if (zone_is_indexed(zone))
            entries[count++] = (struct index_entry){zone_reach(zone), zone};
        else if (zone->enabled)
            *ARRAY_ADD(&file->following) = zone;
    }
    file->index = index_new(entries, count);
    free(entries);
}

struct zone_file *zone_file_parse(struct text source, struct problems *problems)
{
    size_t errors = problems->errors;
    struct zone_file *file = memory_new(1, sizeof *file);
    *file = (struct zone_file){.timeout = DEFAULT_TIMEOUT_SECONDS,
                               .by_id = {.key_of = zone_key},
                               .named = {.key_of = map_string_key}};
    struct arena tree = {0};
    struct file_reader reader = {
        .file = file, .tree = &tree, .problems = problems, .taken_ids.key_of = taken_id_key};
    const struct value *fields[KEY_COUNT] = {0};
    if (read_top(source, &tree, fields, problems))
        read_contents(&reader, fields);
    map_free(&reader.taken_ids);
    arena_free(&tree);
    if (problems->errors != errors) {
        zone_file_free(file);
        return NULL;
    }
    file->source = arena_copy(&file->arena, source);
    file->digest = XXH3_64bits(source.data, source.size);
    index_zones(file);
    return file;
}

struct zone_file *zone_file_read(const char *path, struct problems *problems)
{
    struct buffer source = {0};
    struct zone_file *file = file_read(path, ZONE_FILE_BYTES_MAX, &source, problems)
                                 ? zone_file_parse(buffer_text(&source), problems)
                                 : NULL;
    buffer_free(&source);
    return file;
}

struct zone_file *zone_file_share(const struct zone_file *file)
{
    struct zone_file *shared = (struct zone_file *)file;
    atomic_fetch_add(&shared->sharers, 1);
    return shared;
}

void zone_file_free(struct zone_file *file)
{
    if (!file || atomic_fetch_sub(&file->sharers, 1) > 0)
        return;
    for (size_t i = 0; i < file->zone_count; i++)
        zone_free(file->zones[i]);
    index_free(file->index);
    free(file->following.items);
    schedules_free(&file->schedules);
    factions_free(file->factions);
    name_set_free(&file->distinct_factions);
    map_free(&file->by_id);
    map_free(&file->named);
    caseless_names_free(&file->named_caseless);
    arena_free(&file->arena);
    free(file);
}

bool zone_file_covers_faction(const struct zone_file *file, struct text faction)
{
    return map_find(&file->named, faction) ||
           (file->uses_others && !caseless_names_find(&file->named_caseless, faction));
}

void zone_file_put_settings(const struct zone_file *file, struct value *map, struct arena *arena)
{
    value_put(map, "up", value_of_text(text_of(file->context.up == UP_Y ? "y" : "z")));
    if (file->has_max_speed)
        value_put(map, "max_speed", value_of_real(file->max_speed));
    value_put(map, "timeout", value_of_real(file->timeout));
    schedules_put(&file->schedules, map, arena);
    if (file->distinct_factions.count)
        value_put(map, "distinct_factions", name_set_to_value(&file->distinct_factions, arena));
}

bool unchecked_file_read(struct unchecked_file *file, const char *path, struct problems *problems)
{
    *file = (struct unchecked_file){0};
    size_t errors = problems->errors;
    struct buffer source = {0};
    const struct value *fields[KEY_COUNT] = {0};
    if (file_read(path, ZONE_FILE_BYTES_MAX, &source, problems) &&
        read_top(buffer_text(&source), &file->arena, fields, problems))
        read_context(fields, &file->arena, &file->schedules, &file->context, problems);
    buffer_free(&source);
    file->zones = fields[KEY_ZONES];
    return problems->errors == errors;
}

void unchecked_file_free(struct unchecked_file *file)
{
    schedules_free(&file->schedules);
    arena_free(&file->arena);
}
