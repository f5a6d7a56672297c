/* Writing what a daemon said for people and for programs. Its text never drives the terminal. */
#ifndef DAEMON_CLI_PRINT_H
#define DAEMON_CLI_PRINT_H

#include <stdio.h>

#include "lib/base/buffer.h"
#include "lib/base/memory.h"
#include "lib/base/value.h"

static inline struct text reply_text(const struct value *map, const char *key)
{
    return value_text(value_find(map, key));
}

/* 0 where it is absent. */
static inline double reply_number(const struct value *map, const char *key)
{
    double number = 0;
    value_number(value_find(map, key), &number);
    return number;
}

/* Not for one that is absent. */
static inline bool reply_is_false(const struct value *map, const char *key)
{
    return value_is(value_find(map, key), VALUE_BOOL) && !value_find(map, key)->truth;
}

/* Whether a person is looking, and has not asked for plain text by NO_COLOR or TERM. */
bool print_wants_colour(FILE *stream);

/* Appends a Unix time as local time, in the form of strftime(). */
void print_append_time(struct buffer *out, double at_ms, const char *format);

/* Appends `before` and a map of counts by faction, such as "2 red, 1 blue"; nothing if it is empty.
 */
void print_append_counts(struct buffer *out, const char *before, const struct value *counts);

/* Appends `before` and the first texts of a list, with commas; nothing if it is empty. */
void print_append_names(struct buffer *out, const char *before, const struct value *names,
                        size_t shown_max);

/* Prints one line, with whatever is not printable escaped. */
__attribute__((format(printf, 2, 3))) void print_line(FILE *stream, const char *format, ...);

/* Prints each text of a list as a line. */
void print_lines(FILE *stream, const char *indent, const struct value *list);

/* Prints one line of JSON on standard output. */
void print_json_line(const struct value *value);

/* Text in aligned columns. Start one as `(struct text_table){.columns = ...}`. */
struct text_table {
    size_t columns;
    struct buffer cells; /* each ends with a zero */
};

/* One whose first row is these titles. */
struct text_table text_table_new(const char *const *titles, size_t columns);

/* Fills the next cell. Empty text shows as a dash. */
void text_table_add(struct text_table *table, struct text text);
__attribute__((format(printf, 2, 3))) void text_table_format(struct text_table *table,
                                                             const char *format, ...);

/* Prints it on standard output and frees it. */
void text_table_finish(struct text_table *table, const char *indent);

#endif
