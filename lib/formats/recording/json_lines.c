/* JSON Lines: one `positions` request a line. */
#include <ctype.h>

#include "lib/formats/json.h"
#include "lib/formats/recording/reader.h"

static bool is_blank(struct text line)
{
    for (size_t i = 0; i < line.size; i++)
        if (!isspace((unsigned char)line.data[i]))
            return false;
    return true;
}

static void move_to_line(struct value *value, uint32_t line)
{
    value->place.line = line;
    size_t items = value->type == VALUE_MAP ? 2 * (size_t)value->count : value_length(value);
    for (size_t i = 0; i < items; i++)
        move_to_line(&value->items[i], line);
}

static bool is_positions(const struct value *map)
{
    const struct value *op = value_find(map, "op");
    if (op)
        return text_is(value_text(op), "positions");
    static const char *const keys[] = {"world", "time", "entities", "gone", "full"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (value_find(map, keys[i]))
            return true;
    return false;
}

static bool json_lines_next(struct recording *recording, struct value *request)
{
    struct text line;
    do {
        if (!input_line(&recording->input, &line))
            return false;
    } while (is_blank(line));

    struct value map;
    struct json_error error;
    if (!json_parse(line, &recording->arena, &map, &error)) {
        error.place.line = recording->input.line;
        return problems_error(recording->problems, error.place,
                              "%s (each line must be one whole request)", error.cause);
    }
    move_to_line(&map, recording->input.line);
    if (!is_positions(&map))
        return problems_error(recording->problems, map.place,
                              "not a positions request, such as {\"time\": 0, \"entities\": []}");
    const struct value *world = value_find(&map, "world");
    struct text name = value_name(world, &recording->arena);
    if (value_is_given(world) && !text_is_name(name))
        return problems_error(recording->problems, world->place,
                              "world must be text of 1 to %d bytes", TEXT_NAME_MAX);

    *request = recording_new_request(recording, name, map.place, map.count);
    for (size_t i = 0; i < map.count; i++) {
        const struct value *pair = &map.items[2 * i];
        if (!text_is(value_text(pair), "op") && !text_is(value_text(pair), "world"))
            memcpy(&request->items[2 * (size_t)request->count++], pair, 2 * sizeof *pair);
    }
    return true;
}

const struct reader json_lines_reader = {.next = json_lines_next};
