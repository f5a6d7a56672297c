/* The zones of a FiveM script: those that it creates by calls, and those in its tables. */
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/config/field.h"
#include "lib/import/fivem_tables.h"
#include "lib/import/lua_eval.h"

static const struct constructor {
    const char *object, *name; /* any object, where that is NULL */
    const char *noun;
    fivem_shape_fn *read;
    enum { POSITIONAL, NAME_FIRST, ONE_TABLE } style;
    size_t size_count; /* arguments between the place and the options */
} constructors[] = {
    {"PolyZone", "Create", "polygon", fivem_polygon, POSITIONAL, 0},
    {"BoxZone", "Create", "box", fivem_box, POSITIONAL, 2},
    {"CircleZone", "Create", "circle", fivem_circle, POSITIONAL, 1},
    {"EntityZone", "Create", "entity", NULL, POSITIONAL, 0},
    {NULL, "AddPolyZone", "polygon", fivem_polygon, NAME_FIRST, 0},
    {NULL, "AddBoxZone", "box", fivem_box, NAME_FIRST, 2},
    {NULL, "AddCircleZone", "circle", fivem_circle, NAME_FIRST, 1},
    {NULL, "AddEntityZone", "entity", NULL, NAME_FIRST, 0},
    {"zones", "poly", "polygon", fivem_ox_poly, ONE_TABLE, 0},
    {"zones", "box", "box", fivem_ox_box, ONE_TABLE, 0},
    {"zones", "sphere", "sphere", fivem_ox_sphere, ONE_TABLE, 0},
    {NULL, "addPolyZone", "polygon", fivem_ox_poly, ONE_TABLE, 0},
    {NULL, "addBoxZone", "box", fivem_ox_box, ONE_TABLE, 0},
    {NULL, "addSphereZone", "sphere", fivem_ox_sphere, ONE_TABLE, 0},
};

struct fivem_reader {
    struct importer *importer;
    struct map seen; /* strings that describe what has been met */
    ARRAY(struct place) passed_over;
};

/* Returns whether it had been met before. With `is_kept`, it has from now on. */
__attribute__((format(printf, 3, 4))) static bool was_seen(struct fivem_reader *reader,
                                                           bool is_kept, const char *format, ...)
{
    struct buffer key = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&key, format, arguments);
    va_end(arguments);
    bool is_seen = map_find(&reader->seen, buffer_text(&key));
    if (!is_seen && is_kept)
        map_add(&reader->seen, arena_copy(reader->importer->arena, buffer_text(&key)).data);
    buffer_free(&key);
    return is_seen;
}

/* A loop or function can pass one place many times. Each different zone is added once, and so is
 * each reason for giving none. */
static void add_once(struct fivem_reader *reader, const struct fivem_zone *zone)
{
    const struct candidate *c = zone->candidate;
    double outline = 0;
    for (size_t i = 0; !c->skipped && c->ring_count && i < c->rings[0].count; i++)
        outline += (double)(i + 1) * (c->rings[0].points[i].x + 0.7 * c->rings[0].points[i].y);
    bool is_seen =
        c->skipped ? was_seen(reader, true, "%u:%u %s", c->place.line, c->place.column, c->skipped)
                   : was_seen(reader, true, "%u:%u %a %a %a %a %a %a %a %a %.*s", c->place.line,
                              c->place.column, zone->anchor.x, zone->anchor.y, c->shape.size.x,
                              c->shape.size.y, c->shape.angle, c->height_min, c->height_max,
                              outline, FIELD_SHOWN(c->id));
    if (!is_seen)
        *ARRAY_ADD(&reader->importer->candidates) = *c;
}

static void mark_used(struct lua_value value)
{
    if (value.type == LUA_TABLE)
        value.table->is_used = true;
}

static void take_arguments(const struct constructor *constructor, const struct lua_call *call,
                           struct fivem_zone *zone)
{
    const struct lua_value *arguments = call->arguments + (constructor->style == NAME_FIRST);
    if (constructor->style == ONE_TABLE) {
        zone->options = arguments[0];
        zone->place = lua_index(
            arguments[0],
            lua_string(constructor->read == fivem_ox_poly ? TEXT("points") : TEXT("coords")));
        zone->size[0] = lua_member(arguments[0], "size");
    } else {
        zone->place = arguments[0];
        memcpy(zone->size, arguments + 1, constructor->size_count * sizeof *arguments);
        zone->options = arguments[1 + constructor->size_count];
    }
    struct arena *arena = zone->importer->arena;
    if (constructor->style == NAME_FIRST)
        zone->candidate->id = lua_to_text(call->arguments[0], arena);
    if (!zone->candidate->id.size)
        zone->candidate->id = lua_to_text(lua_member(zone->options, "name"), arena);
}

static const struct constructor *constructor_of(const struct lua_call *call)
{
    struct text name = text_is(call->name, "new") ? TEXT("Create") : call->name;
    for (const struct constructor *each = constructors;
         each < constructors + COUNT_OF(constructors); each++)
        if (text_is(name, each->name) && (!each->object || text_is(call->object, each->object)))
            return each;
    return NULL;
}

static void on_call(void *context, const struct lua_call *call)
{
    struct fivem_reader *reader = context;
    const struct constructor *constructor = constructor_of(call);
    struct place at = call->place;
    if (!constructor || importer_is_full(reader->importer))
        return;
    if (call->is_skipped) {
        if (!was_seen(reader, true, "%u:%u passed", at.line, at.column))
            *ARRAY_ADD(&reader->passed_over) = at;
        return;
    }
    was_seen(reader, true, "%u:%u run", at.line, at.column);
    struct candidate candidate = import_new_candidate(at, constructor->noun, (struct text){0});
    struct fivem_zone zone = {.importer = reader->importer, .candidate = &candidate};
    take_arguments(constructor, call, &zone);
    if (constructor->read)
        constructor->read(&zone);
    else
        candidate.skipped = "it follows an entity, and has no fixed place";
    mark_used(zone.options);
    mark_used(zone.place);
    if (!candidate.skipped)
        was_seen(reader, true, "%d at %a %a", candidate.shape.form, zone.anchor.x, zone.anchor.y);
    add_once(reader, &zone);
}

static void read_tables(struct fivem_reader *reader, const struct lua_heap *heap)
{
    for (size_t i = 0; i < heap->tables.count && !importer_is_full(reader->importer); i++) {
        struct lua_table *table = heap->tables.items[i];
        struct candidate candidate = import_new_candidate(table->place, "zone", (struct text){0});
        struct fivem_zone zone = {.importer = reader->importer, .candidate = &candidate};
        /* A call may have made this very zone from the table's values. */
        if (fivem_read_table(table, &zone) &&
            (candidate.skipped || !was_seen(reader, false, "%d at %a %a", candidate.shape.form,
                                            zone.anchor.x, zone.anchor.y)))
            add_once(reader, &zone);
    }
}

static void fivem_read(struct importer *importer, struct text source)
{
    struct fivem_reader reader = {.importer = importer, .seen.key_of = map_string_key};
    struct lua_heap heap = {.arena = importer->arena};
    struct lua_value result;
    const struct script *scripts =
        importer->script_count ? importer->scripts : &(struct script){.source = source};
    if (lua_evaluate(scripts, importer->script_count ? importer->script_count : 1, &heap, on_call,
                     &reader, &result, importer->problems))
        read_tables(&reader, &heap);
    for (size_t i = 0; i < reader.passed_over.count; i++) {
        struct place at = reader.passed_over.items[i];
        if (!was_seen(&reader, false, "%u:%u run", at.line, at.column))
            importer_add(importer, at, "call", (struct text){0})->skipped =
                "the script never reaches this call with the values that it has here";
    }
    lua_heap_free(&heap);
    map_free(&reader.seen);
    free(reader.passed_over.items);
}

static bool fivem_recognise(struct text source)
{
    static const char *const signs[] = {"Zone:Create", "Zone:new",   "BoxZone",   "CircleZone",
                                        "PolyZone",    "SphereZone", "lib.zones", "vector2",
                                        "vector3",     "vector4",    "vec2(",     "vec3(",
                                        "vec4(",       "vec(",       "minZ",      "Config."};
    if (import_mentions(source, "\nregions:") ||
        (source.size > 8 && !memcmp(source.data, "regions:", 8)))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (import_mentions(source, signs[i]))
            return !import_is_json(source);
    return false;
}

const struct import_format fivem_format = {"polyzone", UP_Z, fivem_recognise, fivem_read};
