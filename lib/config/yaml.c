#include "lib/config/yaml.h"

#include <stdlib.h>
#include <yaml.h>

#include "lib/base/map.h"
#include "lib/config/yaml_hints.h"

/* A value, with the size and depth that it would have if its aliases were written out. */
struct sized_value {
    struct value value;
    size_t bytes, depth;
};

struct anchor {
    struct text name;
    struct sized_value node;
};

struct yaml_reader {
    yaml_parser_t parser;
    struct text source;
    struct arena *arena;
    struct problems *problems;
    ARRAY(struct value) pending; /* the items of every list and map that is still open */
    struct map anchors;
    size_t aliased_bytes;
};

static struct text anchor_key(const void *anchor)
{
    return ((const struct anchor *)anchor)->name;
}

static struct text scalar_key(const void *value)
{
    return value_text(value);
}

static struct place place_of(yaml_mark_t mark)
{
    return (struct place){(uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool report_syntax(const struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *cause = parser->problem ? parser->problem : "out of memory";
    if (parser->error == YAML_READER_ERROR)
        return problems_error(reader->problems,
                              yaml_hints_place(reader->source, parser->problem_offset),
                              "%s; save the file as UTF-8 text", cause);
    struct place place = place_of(parser->problem_mark);
    const char *advice = yaml_hints_advice(reader->source, place);
    if (!parser->context)
        return problems_error(reader->problems, place, "%s%s", cause, advice);
    return problems_error(reader->problems, place, "%s %s that starts on line %u%s", cause,
                          parser->context, place_of(parser->context_mark).line, advice);
}

static bool next_event(struct yaml_reader *reader, yaml_event_t *event)
{
    return yaml_parser_parse(&reader->parser, event) || report_syntax(reader);
}

static void set_anchor(struct yaml_reader *reader, const yaml_char_t *name, struct sized_value node)
{
    if (!name)
        return;
    struct anchor *anchor = map_find(&reader->anchors, text_of((const char *)name));
    if (!anchor) {
        anchor = arena_take(reader->arena, 1, sizeof *anchor);
        anchor->name = arena_copy(reader->arena, text_of((const char *)name));
        map_add(&reader->anchors, anchor);
    }
    anchor->node = node;
}

static bool refuse_depth(struct yaml_reader *reader, struct place place)
{
    return problems_error(reader->problems, place, "nested deeper than the limit of %d levels",
                          VALUE_DEPTH_MAX);
}

/* An anchor is set only once its value is complete, so no alias can make a cycle. */
static bool read_alias(struct yaml_reader *reader, const yaml_event_t *event, size_t level,
                       struct sized_value *node)
{
    struct place place = place_of(event->start_mark);
    const struct anchor *anchor =
        map_find(&reader->anchors, text_of((const char *)event->data.alias.anchor));
    if (!anchor)
        return problems_error(reader->problems, place,
                              "this alias names no finished anchor; "
                              "put text that starts with * in quotes");
    *node = anchor->node;
    node->value.place = place;
    reader->aliased_bytes += node->bytes;
    if (reader->aliased_bytes > YAML_ALIASED_BYTES_MAX)
        return problems_error(reader->problems, place, "aliases expand past the limit of %d MiB",
                              YAML_ALIASED_BYTES_MAX >> 20);
    return level + node->depth <= VALUE_DEPTH_MAX || refuse_depth(reader, place);
}

static struct sized_value read_scalar(struct yaml_reader *reader, const yaml_event_t *event)
{
    struct text text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && !event->data.scalar.tag;
    struct sized_value node = {.bytes = text.size + 2};
    if (text.size || !plain)
        node.value = value_of_text(arena_copy(reader->arena, text));
    node.value.plain = plain;
    node.value.place = place_of(event->start_mark);
    set_anchor(reader, event->data.scalar.anchor, node);
    return node;
}

static bool is_merge_key(const struct value *key)
{
    return key->plain && text_is(value_text(key), "<<");
}

/* Makes the pending items from `first` on into those of `value`. */
static void close_items(struct yaml_reader *reader, size_t first, struct value *value)
{
    size_t count = reader->pending.count - first;
    value->items = arena_take(reader->arena, count, sizeof *value->items);
    if (count)
        memcpy(value->items, reader->pending.items + first, count * sizeof *value->items);
    value->count = (uint32_t)(value->type == VALUE_MAP ? count / 2 : count);
    reader->pending.count = first;
}

/* Adds the pairs of `map` whose keys are not yet `taken`; with `all`, the others too. */
static void take_pairs(struct yaml_reader *reader, const struct value *map, struct map *taken,
                       bool all)
{
    for (size_t i = 0; i < map->count; i++) {
        const struct value *key = &map->items[2 * i];
        bool is_new = !map_find(taken, value_text(key));
        if (is_merge_key(key) || !(is_new || all))
            continue;
        if (is_new)
            map_add(taken, key);
        *ARRAY_ADD(&reader->pending) = key[0];
        *ARRAY_ADD(&reader->pending) = key[1];
    }
}

static bool merge_from(struct yaml_reader *reader, const struct value *from, struct map *taken)
{
    bool is_list = from->type == VALUE_LIST;
    for (size_t i = 0; i < (is_list ? from->count : 1); i++) {
        const struct value *map = is_list ? &from->items[i] : from;
        if (map->type != VALUE_MAP)
            return problems_error(reader->problems, map->place, "<< merges only maps");
        take_pairs(reader, map, taken, false);
    }
    return true;
}

/* Replaces each `<<` pair by the pairs that it brings and the map does not have itself. */
static bool merge(struct yaml_reader *reader, struct value *map)
{
    size_t first = reader->pending.count;
    struct map taken = {.key_of = scalar_key};
    take_pairs(reader, map, &taken, true);
    bool ok = true;
    for (size_t i = 0; ok && i < map->count; i++)
        if (is_merge_key(&map->items[2 * i]))
            ok = merge_from(reader, &map->items[2 * i + 1], &taken);
    map_free(&taken);
    close_items(reader, first, map);
    return ok;
}

static bool read_node(struct yaml_reader *reader, yaml_event_t *event, size_t level,
                      struct sized_value *node);

static bool read_collection(struct yaml_reader *reader, const yaml_event_t *start, size_t level,
                            struct sized_value *node)
{
    bool is_map = start->type == YAML_MAPPING_START_EVENT;
    *node = (struct sized_value){.bytes = 2, .depth = 1};
    node->value.type = is_map ? VALUE_MAP : VALUE_LIST;
    node->value.place = place_of(start->start_mark);
    if (level == VALUE_DEPTH_MAX)
        return refuse_depth(reader, node->value.place);

    size_t first = reader->pending.count;
    bool merges = false;
    for (;;) {
        yaml_event_t event;
        struct sized_value item = {0};
        if (!next_event(reader, &event))
            return false;
        if (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)
            break;
        if (!read_node(reader, &event, level + 1, &item))
            return false;
        merges |= is_map && is_merge_key(&item.value);
        *ARRAY_ADD(&reader->pending) = item.value;
        node->bytes += item.bytes;
        if (node->depth <= item.depth)
            node->depth = item.depth + 1;
    }
    close_items(reader, first, &node->value);
    if (merges && !merge(reader, &node->value))
        return false;
    set_anchor(reader,
               is_map ? start->data.mapping_start.anchor : start->data.sequence_start.anchor,
               *node);
    return true;
}

/* Reads the value that `event` starts, inside `level` lists and maps, and releases the event. */
static bool read_node(struct yaml_reader *reader, yaml_event_t *event, size_t level,
                      struct sized_value *node)
{
    bool ok = true;
    if (event->type == YAML_SCALAR_EVENT)
        *node = read_scalar(reader, event);
    else if (event->type == YAML_ALIAS_EVENT)
        ok = read_alias(reader, event, level, node);
    else
        ok = read_collection(reader, event, level, node);
    yaml_event_delete(event);
    return ok;
}

/* Documents with nothing in them, as after a closing `---`, do not count. */
static bool read_stream(struct yaml_reader *reader, struct value *root)
{
    yaml_event_t event;
    while (next_event(reader, &event)) {
        if (event.type == YAML_STREAM_END_EVENT)
            return value_is_given(root) ||
                   problems_error(reader->problems, (struct place){1, 1}, "the file is empty");
        bool starts_document = event.type == YAML_DOCUMENT_START_EVENT;
        struct place place = place_of(event.start_mark);
        yaml_event_delete(&event);
        struct sized_value node = {0};
        if (starts_document && !(next_event(reader, &event) && read_node(reader, &event, 0, &node)))
            return false;
        if (!value_is_given(&node.value))
            continue;
        if (value_is_given(root))
            return problems_error(reader->problems, place,
                                  "a second document starts here; a file holds only one");
        *root = node.value;
    }
    return false;
}

bool yaml_read(struct text source, struct arena *arena, struct value *root,
               struct problems *problems)
{
    *root = (struct value){0};
    struct buffer mended = {0};
    struct yaml_reader reader = {.source = yaml_hints_mend_json(source, &mended),
                                 .arena = arena,
                                 .problems = problems,
                                 .anchors = {.key_of = anchor_key}};
    bool ok = yaml_parser_initialize(&reader.parser) || report_syntax(&reader);
    if (ok) {
        const char *bytes = reader.source.size ? reader.source.data : "";
        yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes,
                                     reader.source.size);
        ok = read_stream(&reader, root);
        yaml_parser_delete(&reader.parser);
    }
    map_free(&reader.anchors);
    free(reader.pending.items);
    buffer_free(&mended);
    return ok;
}
