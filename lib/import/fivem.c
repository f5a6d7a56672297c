/* The zones of a FiveM script: those that it creates by calls, and those in its tables. */
#include <math.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/config/field.h"
#include "lib/import/fivem_calls.h"
#include "lib/import/fivem_tables.h"

/* So many of the latest zones can still be changed by the script. */
#define PENDING_MAX 4096

/* A zone that a call has made. Its handle is its number among all of those, from 1. */
struct pending_zone {
    const struct fivem_constructor *constructor;
    struct fivem_zone zone;
    struct candidate candidate;
    size_t branch;
};

/* The heights that calls have covered with one outline. */
struct made_outline {
    struct text key;
    double height_min, height_max;
};

struct fivem_reader {
    struct importer *importer;
    struct map seen;     /* strings that describe what has been met */
    struct map outlines; /* of struct made_outline */
    ARRAY(struct place) passed_over;
    ARRAY(struct pending_zone) pending;
    uint32_t settled_count; /* zones made before those */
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

/* Equal for shapes with the same centre or points, and the same size whichever way they lie. */
static void describe_outline(const struct fivem_zone *zone, struct buffer *out)
{
    const struct candidate *c = zone->candidate;
    double points = 0;
    for (size_t i = 0; c->ring_count && i < c->rings[0].count; i++)
        points += (double)(i + 1) * (c->rings[0].points[i].x + 0.7 * c->rings[0].points[i].y);
    buffer_format(out, "%d %a %a %a %a %a", c->shape.form, zone->anchor.x, zone->anchor.y,
                  fmin(c->shape.size.x, c->shape.size.y), fmax(c->shape.size.x, c->shape.size.y),
                  points);
}

/* A loop or function can pass one place many times. Each different zone is added once, and so is
 * each reason for giving none. */
static void add_once(struct fivem_reader *reader, const struct fivem_zone *zone)
{
    const struct candidate *c = zone->candidate;
    struct buffer outline = {0};
    if (!c->skipped)
        describe_outline(zone, &outline);
    bool is_seen =
        c->skipped ? was_seen(reader, true, "%u:%u %s", c->place.line, c->place.column, c->skipped)
                   : was_seen(reader, true, "%u:%u %s %a %a %a %a %.*s", c->place.line,
                              c->place.column, buffer_string(&outline), c->shape.size.x,
                              c->shape.angle, c->height_min, c->height_max, FIELD_SHOWN(c->id));
    if (!is_seen)
        *ARRAY_ADD(&reader->importer->candidates) = *c;
    buffer_free(&outline);
}

static struct text outline_key(const void *outline)
{
    return ((const struct made_outline *)outline)->key;
}

/* Returns NULL if no call has made this outline, unless `is_kept`. */
static struct made_outline *find_made(struct fivem_reader *reader, const struct fivem_zone *zone,
                                      bool is_kept)
{
    struct arena *arena = reader->importer->arena;
    struct buffer key = {0};
    describe_outline(zone, &key);
    struct made_outline *made = map_find(&reader->outlines, buffer_text(&key));
    if (!made && is_kept) {
        made = arena_take(arena, 1, sizeof *made);
        *made = (struct made_outline){arena_copy(arena, buffer_text(&key)), INFINITY, -INFINITY};
        map_add(&reader->outlines, made);
    }
    buffer_free(&key);
    return made;
}

static void note_made(struct fivem_reader *reader, const struct fivem_zone *zone)
{
    struct made_outline *made = find_made(reader, zone, true);
    made->height_min = fmin(made->height_min, zone->candidate->height_min);
    made->height_max = fmax(made->height_max, zone->candidate->height_max);
    was_seen(reader, true, "%u:%u made", zone->candidate->place.line,
             zone->candidate->place.column);
    was_seen(reader, true, "size %a at %a %a", zone->candidate->shape.size.x, zone->anchor.x,
             zone->anchor.y);
}

/* Whether a call has made this very zone from the table's values. */
static bool is_made(struct fivem_reader *reader, const struct fivem_zone *zone)
{
    const struct candidate *c = zone->candidate;
    if (c->skipped)
        return was_seen(reader, false, "size %a at %a %a", lua_to_number(zone->size[0]),
                        import_round(lua_to_number(fivem_axis(zone->place, 0))),
                        import_round(lua_to_number(fivem_axis(zone->place, 1))));
    const struct made_outline *made = find_made(reader, zone, false);
    return made && made->height_min <= c->height_max && c->height_min <= made->height_max;
}

/* The array may have moved since the zone last pointed at its candidate. */
static struct fivem_zone *zone_of(struct pending_zone *pending)
{
    pending->zone.candidate = &pending->candidate;
    return &pending->zone;
}

static void settle_pending(struct fivem_reader *reader)
{
    for (size_t i = 0; i < reader->pending.count; i++)
        add_once(reader, zone_of(&reader->pending.items[i]));
    reader->settled_count += reader->pending.count;
    reader->pending.count = 0;
}

static void mark_used(struct lua_value value)
{
    if (value.type == LUA_TABLE)
        value.table->is_used = true;
}

static uint32_t make_zone(struct fivem_reader *reader, const struct fivem_constructor *constructor,
                          const struct lua_call *call)
{
    if (reader->pending.count == PENDING_MAX)
        settle_pending(reader);
    struct pending_zone *pending = ARRAY_ADD(&reader->pending);
    *pending = (struct pending_zone){
        .constructor = constructor, .zone.importer = reader->importer, .branch = call->branch};
    struct fivem_zone *zone = zone_of(pending);
    fivem_read_call(constructor, call, zone);
    mark_used(zone->options);
    mark_used(zone->place);
    if (!pending->candidate.skipped)
        note_made(reader, zone);
    return reader->settled_count + (uint32_t)reader->pending.count;
}

static void report_call(struct fivem_reader *reader, struct place place, const char *reason)
{
    struct candidate candidate = import_new_candidate(place, "call", (struct text){0});
    candidate.skipped = reason;
    add_once(reader, &(struct fivem_zone){.candidate = &candidate});
}

static void change_zone(struct fivem_reader *reader, const struct lua_call *call)
{
    if (call->handle <= reader->settled_count) {
        report_call(reader, call->place, "this may change a zone, but import cannot tell which");
        return;
    }
    struct pending_zone *pending = &reader->pending.items[call->handle - reader->settled_count - 1];
    bool is_applied = call->branch == pending->branch &&
                      fivem_apply_change(pending->constructor, call, zone_of(pending));
    importer_add_warning(reader->importer, &pending->candidate.warning,
                         is_applied ? "the script changes its shape, and the last one is taken"
                                    : "the script may change its shape later, which is left out");
}

static uint32_t on_call(void *context, const struct lua_call *call)
{
    struct fivem_reader *reader = context;
    const struct fivem_constructor *constructor = fivem_constructor_of(call);
    struct place at = call->place;
    if (importer_is_full(reader->importer))
        return 0;
    if (call->is_skipped) {
        if (constructor && !was_seen(reader, true, "%u:%u passed", at.line, at.column))
            *ARRAY_ADD(&reader->passed_over) = at;
    } else if (call->is_own) {
        if (constructor)
            was_seen(reader, true, "%u:%u run", at.line, at.column);
    } else if (fivem_changes_shape(call)) {
        change_zone(reader, call);
    } else if (constructor && !call->is_assignment) {
        was_seen(reader, true, "%u:%u run", at.line, at.column);
        return make_zone(reader, constructor, call);
    } else if (fivem_may_make_zone(call)) {
        report_call(reader, at, "this call seems to make a zone, but import does not know it");
    }
    return 0;
}

/* One call may be reached both with values that are known and with others. */
static void explain_partial_skips(struct fivem_reader *reader)
{
    struct importer *importer = reader->importer;
    for (size_t i = 0; i < importer->candidates.count; i++) {
        struct candidate *c = &importer->candidates.items[i];
        if (!c->skipped || !was_seen(reader, false, "%u:%u made", c->place.line, c->place.column))
            continue;
        const char *reason = "this call's other zones are imported, but it may make one more";
        importer_add_warning(importer, &reason, c->skipped);
        c->skipped = reason;
    }
}

static void read_tables(struct fivem_reader *reader, const struct lua_heap *heap)
{
    for (size_t i = 0; i < heap->tables.count && !importer_is_full(reader->importer); i++) {
        struct lua_table *table = heap->tables.items[i];
        struct candidate candidate = import_new_candidate(table->place, "zone", (struct text){0});
        struct fivem_zone zone = {.importer = reader->importer, .candidate = &candidate};
        if (fivem_read_table(table, &zone) && !is_made(reader, &zone))
            add_once(reader, &zone);
    }
}

static void fivem_read(struct importer *importer, struct text source)
{
    struct fivem_reader reader = {
        .importer = importer, .seen.key_of = map_string_key, .outlines.key_of = outline_key};
    struct lua_heap heap = {.arena = importer->arena};
    struct lua_value result;
    const struct script *scripts =
        importer->script_count ? importer->scripts : &(struct script){.source = source};
    bool is_read = lua_evaluate(scripts, importer->script_count ? importer->script_count : 1, &heap,
                                on_call, &reader, &result, importer->problems);
    settle_pending(&reader);
    explain_partial_skips(&reader);
    if (is_read)
        read_tables(&reader, &heap);
    for (size_t i = 0; i < reader.passed_over.count; i++) {
        struct place at = reader.passed_over.items[i];
        if (!was_seen(&reader, false, "%u:%u run", at.line, at.column))
            report_call(&reader, at,
                        "the script never reaches this call with the values that it has here");
    }
    lua_heap_free(&heap);
    map_free(&reader.seen);
    map_free(&reader.outlines);
    free(reader.passed_over.items);
    free(reader.pending.items);
}

static bool fivem_recognise(struct text source)
{
    static const char *const signs[] = {
        "Zone:Create", "Zone:new",   "BoxZone", "PolyZone", "SphereZone", "lib.zones",
        "lib.points",  "CircleZone", "vector2", "vector3",  "vector4",    "vec2(",
        "vec3(",       "vec4(",      "vec(",    "minZ",     "Config."};
    if (import_mentions(source, "\nregions:") ||
        (source.size > 8 && !memcmp(source.data, "regions:", 8)))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (import_mentions(source, signs[i]))
            return !import_is_json(source);
    return false;
}

const struct import_format fivem_format = {"polyzone", UP_Z, fivem_recognise, fivem_read};
