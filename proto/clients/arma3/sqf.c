#include "proto/clients/arma3/sqf.h"

#include <math.h>
#include <stdlib.h>

const char *sqf_read_text(const char *argument, struct arena *arena)
{
    size_t size = strlen(argument);
    bool is_quoted = size >= 2 && argument[0] == '"' && argument[size - 1] == '"';
    struct text inner = is_quoted ? (struct text){argument + 1, size - 2} : text_of(argument);
    if (inner.size == 0)
        return NULL;
    char *text = (char *)arena_copy(arena, inner).data;
    char *end = text;
    for (const char *at = text; *at; at += is_quoted && at[0] == '"' && at[1] == '"' ? 2 : 1)
        *end++ = *at;
    *end = '\0';
    return text;
}

bool sqf_read_number(const char *argument, double *number)
{
    bool is_quoted = *argument == '"';
    char *end = NULL;
    *number = strtod(argument + is_quoted, &end);
    return end != argument + is_quoted && strcmp(end, is_quoted ? "\"" : "") == 0 &&
           isfinite(*number);
}

bool sqf_read_pair(const char *argument, double *first, double *second)
{
    if (*argument != '[')
        return false;
    char *end = NULL;
    *first = strtod(argument + 1, &end);
    if (*end != ',')
        return false;
    *second = strtod(end + 1, &end);
    return strcmp(end, "]") == 0 && isfinite(*first) && isfinite(*second);
}

bool sqf_read_bool(const char *argument, bool *truth)
{
    *truth = strcmp(argument, "true") == 0;
    return *truth || strcmp(argument, "false") == 0;
}

static void write_text(struct buffer *out, struct text text)
{
    buffer_append_text(out, TEXT("\""));
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '"')
            buffer_append_text(out, TEXT("\"\""));
        else if (text.data[i] != '\0')
            buffer_append(out, &text.data[i], 1);
    }
    buffer_append_text(out, TEXT("\""));
}

static void write_pairs(struct buffer *out, const struct value *map)
{
    const char *separator = "";
    for (size_t i = 0; i < map->count; i++) {
        struct text key = value_text(&map->items[2 * i]);
        const struct value *value = &map->items[2 * i + 1];
        if (!value_is_given(value))
            continue;
        buffer_format(out, "%s[", separator);
        write_text(out, key);
        buffer_append_text(out, TEXT(","));
        if (value->type == VALUE_UNSIGNED &&
            (text_is(key, "seq") || text_is(key, "at") || text_is(key, "episode")))
            buffer_format(out, "\"%.0f\"", (double)value->natural);
        else
            sqf_write(out, value);
        buffer_append_text(out, TEXT("]"));
        separator = ",";
    }
}

void sqf_write(struct buffer *out, const struct value *value)
{
    double number = 0;
    if (value_number(value, &number)) {
        buffer_format(out, "%.*f", number == trunc(number) ? 0 : 3, number);
    } else if (value->type == VALUE_BOOL) {
        buffer_append_text(out, value->truth ? TEXT("true") : TEXT("false"));
    } else if (value->type == VALUE_LIST || value->type == VALUE_MAP) {
        buffer_append_text(out, TEXT("["));
        if (value->type == VALUE_MAP)
            write_pairs(out, value);
        for (size_t i = 0; i < value_length(value); i++) {
            buffer_append(out, ",", i > 0);
            sqf_write(out, &value->items[i]);
        }
        buffer_append_text(out, TEXT("]"));
    } else {
        write_text(out, value_text(value));
    }
}
