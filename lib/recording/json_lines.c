/* JSON Lines: one `positions` request a line. A daemon's recording has other lines too, which
 * entry_line.h describes. */
#include <ctype.h>

#include "lib/codec/json.h"
#include "lib/recording/reader_interface.h"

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
    struct text op = value_text(value_find(&map, "op"));
    recording->is_from_daemon |= text_is(op, "recording");
    if (recording->is_from_daemon)
        recording->input.line_bytes_max = INPUT_DAEMON_LINE_MAX;
    if (!is_positions(&map) && !(recording->is_from_daemon && op.size))
        return problems_error(recording->problems, map.place,
                              "not a positions request, such as {\"time\": 0, \"entities\": []}");
    const struct value *world = value_find(&map, "world");
    struct text name = value_name(world, &recording->arena);
    if (value_is_given(world) && !text_is_name(name))
        return problems_error(recording->problems, world->place,
                              "world must be text of 1 to %d bytes", TEXT_NAME_MAX);

    *request = reader_new_request(recording, name, map.place);
    if (op.size)
        *(struct value *)value_find(request, "op") = value_of_text(op);
    for (size_t i = 0; i < map.count; i++) {
        const struct value *pair = &map.items[2 * i];
        if (!text_is(value_text(pair), "op") && !text_is(value_text(pair), "world"))
            value_put_pair(request, pair[0], pair[1]);
    }
    return true;
}

const struct recording_format json_lines_reader = {.next = json_lines_next};
