/* Writing what a daemon said for people and for programs. Its text never drives the terminal. */
#ifndef DAEMON_CLI_SHOW_H
#define DAEMON_CLI_SHOW_H

#include <stdio.h>

#include "lib/base/buffer.h"
#include "lib/base/value.h"

static inline struct text field_text(const struct value *map, const char *key)
{
    return value_text(value_find(map, key));
}

/* 0 where it is absent. */
static inline double field_number(const struct value *map, const char *key)
{
    double number = 0;
    value_number(value_find(map, key), &number);
    return number;
}

/* Whether a person is looking, and has not asked for plain text by NO_COLOR or TERM. */
bool show_wants_colour(FILE *stream);

/* Appends a Unix time as local time, in the form of strftime(). */
void show_append_time(struct buffer *out, double at_ms, const char *format);

/* Prints one line, with whatever is not printable escaped. */
__attribute__((format(printf, 2, 3))) void show_line(FILE *stream, const char *format, ...);

/* Prints each text of a list as a line. */
void show_lines(FILE *stream, const char *indent, const struct value *list);

/* Prints one line of JSON on standard output. */
void show_json(const struct value *value);

/* Text in aligned columns. Start one as `(struct grid){.columns = ...}`. */
struct grid {
    size_t columns;
    struct buffer cells; /* each ends with a zero */
};

/* Fills the next cell. Empty text shows as a dash. */
void grid_add(struct grid *grid, struct text text);
__attribute__((format(printf, 2, 3))) void grid_format(struct grid *grid, const char *format, ...);

/* Prints it on standard output and frees it. */
void grid_finish(struct grid *grid, const char *indent);

#endif
