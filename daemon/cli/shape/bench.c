#include "daemon/cli/shape/bench.h"

#include <stdlib.h>

#include "lib/base/file.h"
#include "lib/config/field.h"
#include "lib/config/spelling.h"
#include "lib/config/yaml.h"
#include "lib/config/zone_file.h"
#include "lib/config/zone_shape.h"
#include "lib/shape/band.h"

struct entry {
    struct text id;
    const struct value *map, *repeat;
    unsigned parts; /* the last number given to a part of it */
    bool is_chosen;
};

static struct text entry_key(const void *entry)
{
    return ((const struct entry *)entry)->id;
}

static struct entry *add_entry(struct bench *bench, struct text id, const struct value *map)
{
    struct entry *entry = arena_take(&bench->arena, 1, sizeof *entry);
    *entry = (struct entry){.id = arena_copy(&bench->arena, id), .map = map, .parts = 1};
    map_add(&bench->ids, entry);
    return entry;
}

/* Returns NULL after an error. */
static const struct value *read_zone_list(struct bench *bench, const char *path)
{
    struct buffer source = {0};
    struct value root = {0};
    bool is_read = file_read(path, ZONE_FILE_BYTES_MAX, &source, &bench->problems) &&
                   yaml_read(buffer_text(&source), &bench->arena, &root, &bench->problems);
    buffer_free(&source);
    if (!is_read)
        return NULL;
    for (size_t i = 0; root.type == VALUE_MAP && i < root.count; i++)
        if (spelling_is(value_text(&root.items[2 * i]), "zones") &&
            root.items[2 * i + 1].type == VALUE_LIST)
            return &root.items[2 * i + 1];
    problems_error(&bench->problems, root.place, "this is no zone file: it has no list of `zones`");
    return NULL;
}

static void list_ids(struct bench *bench, const struct value *zones)
{
    for (const struct value *map = zones->items; map < zones->items + zones->count; map++) {
        struct text id = zone_map_id(map, &bench->arena);
        struct entry *earlier = map_find(&bench->ids, id);
        if (earlier)
            earlier->repeat = map;
        else if (id.size)
            add_entry(bench, id, map);
    }
}

static void choose(struct bench *bench, struct text id)
{
    struct problems *problems = &bench->problems;
    struct entry *entry = map_find(&bench->ids, id);
    if (!entry) {
        problems_error(problems, (struct place){0}, "no zone has the id \"%.*s\"", TEXT_ARGS(id));
    } else if (entry->repeat) {
        problems_error(problems, entry->repeat->place, "the zone on line %u has the id \"%s\" too",
                       entry->map->place.line, entry->id.data);
    } else if (entry->is_chosen) {
        problems_error(problems, (struct place){0}, "\"%s\" is named twice", entry->id.data);
    } else {
        entry->is_chosen = true;
        struct subject *subject = ARRAY_ADD(&bench->subjects);
        *subject = (struct subject){.id = entry->id.data};
        zone_draft_read(&subject->draft, entry->map, problems);
    }
}

static void read_shape(struct bench *bench, struct subject *subject, bool must_be_valid)
{
    bench_blame(bench, subject);
    subject->is_polygon = field_is_given(subject->draft.fields[ZONE_POLYGON]);
    if (must_be_valid || !subject->is_polygon) {
        subject->zone = zone_build(&subject->draft, &bench->context, &bench->problems);
        if (!subject->zone)
            return;
    }
    if (subject->is_polygon) {
        subject->rings = zone_shape_rings(&subject->draft, bench->context.up, &bench->arena,
                                          &subject->ring_count, &bench->problems);
    } else {
        subject->traced = band_zone_region(subject->zone);
        subject->rings = subject->traced.parts[0].rings;
        subject->ring_count = 1;
    }
}

bool bench_open(struct bench *bench, const struct arguments *arguments, bool must_be_valid)
{
    *bench = (struct bench){.arguments = arguments, .ids = {.key_of = entry_key}};
    const char *path = arguments->operands[1];
    const struct value *zones = read_zone_list(bench, path);
    if (!zones)
        return false;
    list_ids(bench, zones);
    for (size_t i = 2; i < arguments->operand_count; i++)
        choose(bench, text_of(arguments->operands[i]));
    for (size_t i = 0; arguments->operand_count == 2 && i < zones->count; i++) {
        struct text id = zone_map_id(&zones->items[i], &bench->arena);
        if (id.size)
            choose(bench, id);
        else
            problems_error(&bench->problems, zones->items[i].place, "this zone has no id");
    }
    if (bench->problems.errors || bench->subjects.count == 0)
        return bench->problems.errors == 0;

    struct zone_sketch sketch;
    if (!zone_file_sketch(path, text_of(bench->subjects.items[0].id), &bench->arena, &sketch,
                          &bench->problems))
        return false;
    bench->context = sketch.context;
    for (size_t i = 0; i < bench->subjects.count; i++)
        read_shape(bench, &bench->subjects.items[i], must_be_valid);
    return bench->problems.errors == 0;
}

void bench_close(struct bench *bench)
{
    problems_print(&bench->problems, stderr);
    for (size_t i = 0; i < bench->subjects.count; i++) {
        zone_free(bench->subjects.items[i].zone);
        region_free(&bench->subjects.items[i].traced);
    }
    free(bench->subjects.items);
    free(bench->results.items);
    map_free(&bench->ids);
    buffer_free(&bench->text);
    problems_free(&bench->problems);
    arena_free(&bench->arena);
}

const char *bench_new_id(struct bench *bench, const char *id)
{
    struct entry *whole = map_find(&bench->ids, text_of(id));
    char candidate[TEXT_NAME_MAX + 1];
    struct text stem = whole->id;
    while (stem.size > TEXT_NAME_MAX - strlen("-4294967295") || !text_is_utf8(stem))
        stem.size--;
    do
        snprintf(candidate, sizeof candidate, "%.*s-%u", TEXT_ARGS(stem), ++whole->parts);
    while (map_find(&bench->ids, text_of(candidate)));
    return add_entry(bench, text_of(candidate), NULL)->id.data;
}

struct place bench_blame(struct bench *bench, const struct subject *subject)
{
    bench->problems.zone = text_of(subject->id);
    return subject->draft.place;
}
