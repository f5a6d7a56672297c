#include "daemon/cli/show.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <uniwidth.h>

#include "lib/base/memory.h"
#include "lib/formats/json.h"

bool show_wants_colour(FILE *stream)
{
    return isatty(fileno(stream)) && text_of(getenv("NO_COLOR")).size == 0 &&
           !text_is(text_of(getenv("TERM")), "dumb");
}

void show_append_time(struct buffer *out, double at_ms, const char *format)
{
    enum { ROOM = 64 };
    time_t seconds = (time_t)fmin(fmax(at_ms / 1000, 0), 1e12);
    struct tm local;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (localtime_r(&seconds, &local))
        out->size += strftime(buffer_reserve(out, ROOM), ROOM, format, &local);
#pragma GCC diagnostic pop
}

__attribute__((format(printf, 2, 0))) static void
append_printably(struct buffer *out, const char *format, va_list values)
{
    struct buffer raw = {0};
    buffer_vformat(&raw, format, values);
    text_append_printable(out, buffer_text(&raw));
    buffer_free(&raw);
}

void show_line(FILE *stream, const char *format, ...)
{
    struct buffer line = {0};
    va_list values;
    va_start(values, format);
    append_printably(&line, format, values);
    va_end(values);
    fprintf(stream, "%s\n", buffer_string(&line));
    buffer_free(&line);
}

void show_lines(FILE *stream, const char *indent, const struct value *list)
{
    for (size_t i = 0; i < value_length(list); i++)
        show_line(stream, "%s%.*s", indent, TEXT_ARGS(value_text(&list->items[i])));
}

void show_json(const struct value *value)
{
    struct buffer line = {0};
    json_append(&line, value);
    puts(buffer_string(&line));
    buffer_free(&line);
}

void grid_add(struct grid *grid, struct text text)
{
    text_append_printable(&grid->cells, text.size ? text : TEXT("-"));
    buffer_append(&grid->cells, "", 1);
}

void grid_format(struct grid *grid, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_printably(&grid->cells, format, values);
    va_end(values);
    buffer_append(&grid->cells, "", 1);
}

static int width_of(const char *cell)
{
    return u8_strwidth((const uint8_t *)cell, "UTF-8");
}

void grid_finish(struct grid *grid, const char *indent)
{
    int *widths = memory_new(grid->columns, sizeof *widths);
    const char *cells = grid->cells.data;
    for (size_t at = 0, i = 0; at < grid->cells.size; at += strlen(cells + at) + 1, i++)
        if (width_of(cells + at) > widths[i % grid->columns])
            widths[i % grid->columns] = width_of(cells + at);
    for (size_t at = 0, i = 0; at < grid->cells.size; at += strlen(cells + at) + 1, i++) {
        size_t column = i % grid->columns;
        printf("%s%s", column == 0 ? indent : "", cells + at);
        if (column + 1 == grid->columns)
            putchar('\n');
        else
            printf("%*s", widths[column] - width_of(cells + at) + 2, "");
    }
    free(widths);
    buffer_free(&grid->cells);
}
