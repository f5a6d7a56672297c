#include "daemon/cli/print.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <uniwidth.h>

#include "lib/base/memory.h"
#include "lib/codec/json.h"

#include "daemon/util/environment.h"

bool print_wants_colour(FILE *stream)
{
    return isatty(fileno(stream)) && !environment_get("NO_COLOR") &&
           !text_is(text_of(getenv("TERM")), "dumb");
}

void print_append_time(struct buffer *out, double at_ms, const char *format)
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

void print_append_names(struct buffer *out, const char *before, const struct value *names,
                        size_t shown_max)
{
    for (size_t i = 0; i < value_length(names) && i < shown_max; i++)
        buffer_format(out, "%s%.*s", i ? ", " : before, TEXT_ARGS(value_text(&names->items[i])));
    if (value_length(names) > shown_max)
        buffer_format(out, " and %zu more", value_length(names) - shown_max);
}

void print_append_counts(struct buffer *out, const char *before, const struct value *counts)
{
    for (size_t i = 0; value_is(counts, VALUE_MAP) && i < counts->count; i++) {
        struct text faction = value_text(&counts->items[2 * i]);
        double count = 0;
        value_number(&counts->items[2 * i + 1], &count);
        buffer_format(out, "%s%.0f %.*s", i ? ", " : before, count,
                      TEXT_ARGS(faction.size ? faction : TEXT("of no faction")));
    }
}

__attribute__((format(printf, 2, 0))) static void
append_printably(struct buffer *out, const char *format, va_list values)
{
    struct buffer raw = {0};
    buffer_vformat(&raw, format, values);
    text_append_printable(out, buffer_text(&raw));
    buffer_free(&raw);
}

void print_line(FILE *stream, const char *format, ...)
{
    struct buffer line = {0};
    va_list values;
    va_start(values, format);
    append_printably(&line, format, values);
    va_end(values);
    fprintf(stream, "%s\n", buffer_string(&line));
    buffer_free(&line);
}

void print_lines(FILE *stream, const char *indent, const struct value *list)
{
    for (size_t i = 0; i < value_length(list); i++)
        print_line(stream, "%s%.*s", indent, TEXT_ARGS(value_text(&list->items[i])));
}

void print_json_line(const struct value *value)
{
    struct buffer line = {0};
    json_append(&line, value);
    puts(buffer_string(&line));
    buffer_free(&line);
}

void text_table_add(struct text_table *table, struct text text)
{
    text_append_printable(&table->cells, text.size ? text : TEXT("-"));
    buffer_append(&table->cells, "", 1);
}

struct text_table text_table_new(const char *const *titles, size_t columns)
{
    struct text_table table = {.columns = columns};
    for (size_t i = 0; i < columns; i++)
        text_table_add(&table, text_of(titles[i]));
    return table;
}

void text_table_format(struct text_table *table, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    append_printably(&table->cells, format, values);
    va_end(values);
    buffer_append(&table->cells, "", 1);
}

static int width_of(const char *cell)
{
    return u8_strwidth((const uint8_t *)cell, "UTF-8");
}

void text_table_finish(struct text_table *table, const char *indent)
{
    int *widths = memory_new(table->columns, sizeof *widths);
    const char *cells = table->cells.data;
    for (size_t at = 0, i = 0; at < table->cells.size; at += strlen(cells + at) + 1, i++)
        if (width_of(cells + at) > widths[i % table->columns])
            widths[i % table->columns] = width_of(cells + at);
    for (size_t at = 0, i = 0; at < table->cells.size; at += strlen(cells + at) + 1, i++) {
        size_t column = i % table->columns;
        printf("%s%s", column == 0 ? indent : "", cells + at);
        if (column + 1 == table->columns)
            putchar('\n');
        else
            printf("%*s", widths[column] - width_of(cells + at) + 2, "");
    }
    free(widths);
    buffer_free(&table->cells);
}
