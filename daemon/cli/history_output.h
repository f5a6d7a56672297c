/* Prints the rows of a report as a table, as JSON Lines or as CSV. */
#ifndef DAEMON_CLI_HISTORY_OUTPUT_H
#define DAEMON_CLI_HISTORY_OUTPUT_H

#include "daemon/cli/print.h"

enum report_format { REPORT_TABLE, REPORT_JSON, REPORT_CSV };

/* Fill in the first group and zero the rest. Each row must have the same cells, in one order. */
struct report {
    enum report_format format;
    bool on_game_clock;

    bool is_heading; /* the row is only there to give the columns' names */
    size_t column;
    struct value object;
    struct text_table table;
    struct buffer cell;
    struct arena arena;
};

/* Prints the heading by calling `put_cells` with an empty item, and then a row for each item. */
typedef void report_row_fn(struct report *report, const void *item);
void report_print(struct report *report, report_row_fn *put_cells, const void *items, size_t count,
                  size_t item_size);

/* NULL is unknown. */
void report_text(struct report *report, const char *name, const char *text);
void report_count(struct report *report, const char *name, size_t count);

/* Hours, minutes and seconds in a table, and seconds elsewhere. Unknown unless it is finite. */
void report_duration(struct report *report, const char *name, double ms);

/* Minus infinity is "earlier", and infinity "still". JSON has the number too, as NAME_at in Unix
 * milliseconds, except on a game's clock, where it has just the seconds. */
void report_time(struct report *report, const char *name, double ms);

#endif
