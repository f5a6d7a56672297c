#include "daemon/cli/shape/session.h"

#include <stdlib.h>

#include "lib/config/field.h"
#include "lib/config/zone_shape.h"
#include "lib/polygon_ops/band_outline.h"

struct zone_entry {
    struct text id;
    const struct value *map, *repeat;
    unsigned parts; /* the last number given to a part of it */
    bool is_chosen;
};

static struct text entry_key(const void *entry)
{
    return ((const struct zone_entry *)entry)->id;
}

static struct zone_entry *add_entry(struct shape_session *session, struct text id,
                                    const struct value *map)
{
    struct zone_entry *entry = arena_take(&session->arena, 1, sizeof *entry);
    *entry = (struct zone_entry){.id = arena_copy(&session->arena, id), .map = map, .parts = 1};
    map_add(&session->ids, entry);
    return entry;
}

static void list_ids(struct shape_session *session, const struct value *zones)
{
    for (const struct value *map = zones->items; map < zones->items + zones->count; map++) {
        struct text id = zone_map_id(map, &session->arena);
        struct zone_entry *earlier = map_find(&session->ids, id);
        if (earlier)
            earlier->repeat = map;
        else if (id.size)
            add_entry(session, id, map);
    }
}

static void choose(struct shape_session *session, struct text id)
{
    struct problems *problems = &session->problems;
    struct zone_entry *entry = map_find(&session->ids, id);
    if (!entry) {
        problems_error(problems, (struct place){0}, "no zone has the id \"%.*s\"", TEXT_ARGS(id));
    } else if (entry->repeat) {
        problems_error(problems, entry->repeat->place, "the zone on line %u has the id \"%s\" too",
                       entry->map->place.line, entry->id.data);
    } else if (entry->is_chosen) {
        problems_error(problems, (struct place){0}, "\"%s\" is named twice", entry->id.data);
    } else {
        entry->is_chosen = true;
        struct input_zone *input = ARRAY_ADD(&session->inputs);
        *input = (struct input_zone){.id = entry->id.data};
        zone_fields_read(&input->given, entry->map, problems);
    }
}

static void read_shape(struct shape_session *session, struct input_zone *input, bool must_be_valid)
{
    session_report_on(session, input);
    input->is_polygon = field_is_given(input->given.fields[ZONE_POLYGON]);
    if (must_be_valid || !input->is_polygon) {
        input->zone = zone_build(&input->given, &session->file.context, &session->problems);
        if (!input->zone)
            return;
    }
    if (input->is_polygon) {
        input->rings = zone_shape_rings(&input->given, session->file.context.up, &session->arena,
                                        &input->ring_count, &session->problems);
    } else {
        input->traced = band_zone_region(input->zone);
        input->rings = input->traced.parts[0].rings;
        input->ring_count = 1;
    }
}

bool session_open(struct shape_session *session, const struct arguments *arguments,
                  bool must_be_valid)
{
    *session = (struct shape_session){.arguments = arguments, .ids = {.key_of = entry_key}};
    if (!unchecked_file_read(&session->file, arguments->operands[1], &session->problems))
        return false;
    const struct value *zones = session->file.zones;
    list_ids(session, zones);
    for (size_t i = 2; i < arguments->operand_count; i++)
        choose(session, text_of(arguments->operands[i]));
    for (size_t i = 0; arguments->operand_count == 2 && i < zones->count; i++) {
        struct text id = zone_map_id(&zones->items[i], &session->arena);
        if (id.size)
            choose(session, id);
        else
            problems_error(&session->problems, zones->items[i].place, "this zone has no id");
    }
    if (session->problems.errors)
        return false;
    for (size_t i = 0; i < session->inputs.count; i++)
        read_shape(session, &session->inputs.items[i], must_be_valid);
    return session->problems.errors == 0;
}

void session_close(struct shape_session *session)
{
    problems_print(&session->problems, stderr);
    for (size_t i = 0; i < session->inputs.count; i++) {
        zone_free(session->inputs.items[i].zone);
        region_free(&session->inputs.items[i].traced);
    }
    free(session->inputs.items);
    free(session->results.items);
    map_free(&session->ids);
    buffer_free(&session->text);
    problems_free(&session->problems);
    unchecked_file_free(&session->file);
    arena_free(&session->arena);
}

const char *session_new_id(struct shape_session *session, const char *id)
{
    struct zone_entry *whole = map_find(&session->ids, text_of(id));
    char candidate[TEXT_NAME_MAX + 1];
    struct text stem = whole->id;
    while (stem.size > TEXT_NAME_MAX - strlen("-4294967295") || !text_is_utf8(stem))
        stem.size--;
    do
        snprintf(candidate, sizeof candidate, "%.*s-%u", TEXT_ARGS(stem), ++whole->parts);
    while (map_find(&session->ids, text_of(candidate)));
    return add_entry(session, text_of(candidate), NULL)->id.data;
}

struct place session_report_on(struct shape_session *session, const struct input_zone *input)
{
    session->problems.zone = text_of(input->id);
    return input->given.place;
}
