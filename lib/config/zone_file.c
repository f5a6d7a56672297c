#include "lib/config/zone_file.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/file.h"
#include "lib/config/field.h"
#include "lib/config/roster.h"
#include "lib/config/yaml.h"
#include "lib/config/zone_shape.h"

enum { DEFAULT_TIMEOUT_SECONDS = 60 };

enum { KEY_ZONES, KEY_UP, KEY_MAX_SPEED, KEY_TIMEOUT, KEY_FACTIONS, KEY_DEFAULTS, KEY_COUNT };
static const char *const file_keys[KEY_COUNT] = {"zones",   "up",       "max_speed",
                                                 "timeout", "factions", "defaults"};

/* An id that is taken, whether or not its zone is valid. */
struct claim {
    struct text id;
    uint32_t line;
};

struct reader {
    struct zone_file *file;
    struct arena *tree;
    struct problems *problems;
    struct roster *roster;
    struct map claims;
};

static struct text claim_key(const void *claim)
{
    return ((const struct claim *)claim)->id;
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
    if (!field_sort(&root, FIELD_KEYS("a zone file", file_keys), fields, problems) &&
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
                         struct zone_context *context, struct problems *problems)
{
    static const char *const axes[] = {[UP_Y] = "y", [UP_Z] = "z"};
    size_t up = UP_Y;
    field_keyword(fields[KEY_UP], FIELD_KEYS("up", axes), &up, problems);
    context->up = (enum up)up;
    struct value defaults = {0};
    if (fields[KEY_DEFAULTS])
        defaults = value_copy(fields[KEY_DEFAULTS], arena);
    zone_defaults_read(&context->defaults, &defaults, problems);
}

static bool claim_id(struct reader *reader, struct text id, struct place place)
{
    const struct claim *earlier = map_find(&reader->claims, id);
    if (earlier)
        return problems_error(reader->problems, place, "repeated id; the first is on line %u",
                              earlier->line);
    struct claim *claim = arena_take(reader->tree, 1, sizeof *claim);
    *claim = (struct claim){id, place.line};
    map_add(&reader->claims, claim);
    return true;
}

static void read_zone(struct reader *reader, const struct value *map)
{
    struct zone_file *file = reader->file;
    struct zone_draft draft;
    if (!zone_draft_read(&draft, map, reader->problems) && map->type != VALUE_MAP)
        return;
    struct text id = zone_map_id(map, reader->tree);
    reader->problems->zone = id;
    bool is_unique = id.data && claim_id(reader, id, draft.fields[ZONE_ID]->place);
    const struct value *owner = zone_draft_field(&draft, &file->context, ZONE_OWNER);
    if (field_is_given(owner) && text_is_name(value_text(owner)) &&
        !text_is(value_text(owner), "*"))
        roster_add_owner(reader->roster, value_text(owner), owner->place, id);
    reader->problems->zone = (struct text){0};

    struct zone *zone = zone_build(&draft, &file->context, reader->problems);
    if (!zone || !is_unique) {
        zone_free(zone);
        return;
    }
    zone->order = file->zone_count;
    file->zones[file->zone_count++] = zone;
    map_add(&file->by_id, zone);
}

static void read_contents(struct reader *reader, const struct value **fields)
{
    struct zone_file *file = reader->file;
    struct problems *problems = reader->problems;
    field_amount(fields[KEY_MAX_SPEED], "max_speed", &file->max_speed, problems);
    field_amount(fields[KEY_TIMEOUT], "timeout", &file->timeout, problems);
    size_t errors = problems->errors;
    file->factions = factions_read(fields[KEY_FACTIONS], problems);
    bool factions_are_sound = problems->errors == errors;
    reader->roster = roster_new(file->factions, problems);
    read_context(fields, &file->arena, &file->context, problems);

    size_t count = value_length(fields[KEY_ZONES]);
    file->zones = arena_take(&file->arena, count, sizeof *file->zones);
    for (size_t i = 0; i < count; i++)
        read_zone(reader, &fields[KEY_ZONES]->items[i]);
    /* Warnings drawn from broken lists would only echo the errors. */
    if (factions_are_sound)
        roster_warn(reader->roster);
    if (problems->errors == errors && file->zone_count > 0)
        roster_warn_if_unowned(reader->roster, file->zones[0]->place);
    roster_copy_names(reader->roster, &file->arena, &file->named);
    roster_free(reader->roster);
}

static struct index *index_zones(const struct zone_file *file)
{
    struct index_entry *entries = memory_new(file->zone_count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < file->zone_count; i++)
        if (file->zones[i]->enabled)
            entries[count++] = (struct index_entry){zone_reach(file->zones[i]), file->zones[i]};
    struct index *index = index_new(entries, count);
    free(entries);
    return index;
}

struct zone_file *zone_file_parse(struct text source, struct problems *problems)
{
    size_t errors = problems->errors;
    struct zone_file *file = memory_new(1, sizeof *file);
    *file = (struct zone_file){.timeout = DEFAULT_TIMEOUT_SECONDS,
                               .by_id = {.key_of = zone_key},
                               .named = {.key_of = map_string_key}};
    struct arena tree = {0};
    struct reader reader = {file, &tree, problems, NULL, {.key_of = claim_key}};
    const struct value *fields[KEY_COUNT] = {0};
    if (read_top(source, &tree, fields, problems))
        read_contents(&reader, fields);
    map_free(&reader.claims);
    arena_free(&tree);
    if (problems->errors != errors) {
        zone_file_free(file);
        return NULL;
    }
    file->digest = XXH3_64bits(source.data, source.size);
    file->index = index_zones(file);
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

void zone_file_free(struct zone_file *file)
{
    if (!file)
        return;
    for (size_t i = 0; i < file->zone_count; i++)
        zone_free(file->zones[i]);
    index_free(file->index);
    factions_free(file->factions);
    map_free(&file->by_id);
    map_free(&file->named);
    arena_free(&file->arena);
    free(file);
}

static bool sketch_zone(const struct value *map, struct text id, struct arena *arena,
                        struct zone_sketch *sketch, struct problems *problems)
{
    if (!zone_draft_read(&sketch->draft, map, problems))
        return false;
    if (!field_is_given(sketch->draft.fields[ZONE_POLYGON]))
        return true;
    problems->zone = id;
    sketch->rings =
        zone_shape_rings(&sketch->draft, sketch->context.up, arena, &sketch->ring_count, problems);
    problems->zone = (struct text){0};
    return sketch->rings != NULL;
}

bool zone_file_sketch(const char *path, struct text id, struct arena *arena,
                      struct zone_sketch *sketch, struct problems *problems)
{
    *sketch = (struct zone_sketch){0};
    size_t errors = problems->errors;
    struct buffer source = {0};
    const struct value *fields[KEY_COUNT] = {0};
    if (file_read(path, ZONE_FILE_BYTES_MAX, &source, problems) &&
        read_top(buffer_text(&source), arena, fields, problems))
        read_context(fields, arena, &sketch->context, problems);
    buffer_free(&source);
    if (problems->errors != errors)
        return false;
    for (size_t i = 0; i < value_length(fields[KEY_ZONES]); i++) {
        const struct value *map = &fields[KEY_ZONES]->items[i];
        if (id.size && text_equal(zone_map_id(map, arena), id))
            return sketch_zone(map, id, arena, sketch, problems);
    }
    return problems_error(problems, (struct place){0}, "no zone has the id \"%.*s\"",
                          TEXT_ARGS(id));
}
