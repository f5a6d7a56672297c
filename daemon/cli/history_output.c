#include "daemon/cli/history_output.h"

#include <csv.h>
#include <math.h>

#include "lib/base/memory.h"

/* A spreadsheet runs a cell that begins like a formula, even in quotes. */
static void print_csv_cell(struct text text)
{
    struct buffer cell = {0};
    size_t blanks = 0;
    while (blanks < text.size && text.data[blanks] == ' ')
        blanks++;
    if (blanks < text.size && strchr("=+-@", text.data[blanks]))
        buffer_append(&cell, "'", 1);
    text_append_printable(&cell, text);
    if (cell.size > 0)
        csv_fwrite(stdout, cell.data, cell.size);
    buffer_free(&cell);
}

/* A cell of a table or of CSV. */
static void put_cell(struct report *report, const char *name, struct text text)
{
    if (report->is_heading)
        text = text_of(name);
    if (report->format == REPORT_TABLE) {
        text_table_add(&report->table, text);
    } else {
        if (report->column)
            putchar(',');
        print_csv_cell(text);
    }
    report->column++;
    report->cell.size = 0;
}

static void print_row(struct report *report, report_row_fn *put_cells, const void *item)
{
    arena_clear(&report->arena);
    report->object = value_new_map(&report->arena);
    report->column = 0;
    put_cells(report, item);
    report->table.columns = report->column;
    if (report->format == REPORT_JSON)
        print_json_line(&report->object);
    else if (report->format == REPORT_CSV)
        putchar('\n');
}

void report_print(struct report *report, report_row_fn *put_cells, const void *items, size_t count,
                  size_t item_size)
{
    void *empty = memory_new(1, item_size);
    report->is_heading = true;
    if (report->format == REPORT_CSV || (report->format == REPORT_TABLE && count))
        print_row(report, put_cells, empty);
    report->is_heading = false;
    for (size_t i = 0; i < count; i++)
        print_row(report, put_cells, (const char *)items + i * item_size);
    if (report->table.columns)
        text_table_finish(&report->table, "");
    buffer_free(&report->cell);
    arena_free(&report->arena);
    free(empty);
}

void report_text(struct report *report, const char *name, const char *text)
{
    if (report->format == REPORT_JSON)
        value_put(&report->object, name, value_of_text(arena_copy(&report->arena, text_of(text))));
    else
        put_cell(report, name, text_of(text));
}

static void put_number(struct report *report, const char *name, double number)
{
    if (report->format == REPORT_JSON) {
        value_put(&report->object, name, value_of_real(number));
        return;
    }
    if (isfinite(number))
        buffer_append_number(&report->cell, number);
    put_cell(report, name, buffer_text(&report->cell));
}

void report_count(struct report *report, const char *name, size_t count)
{
    put_number(report, name, (double)count);
}

void report_duration(struct report *report, const char *name, double ms)
{
    if (report->format != REPORT_TABLE || !isfinite(ms)) {
        put_number(report, name, round(ms) / 1000);
        return;
    }
    double seconds = round(fabs(ms) / 1000);
    buffer_format(&report->cell, "%s%.0f:%02.0f:%02.0f", ms < 0 ? "-" : "", floor(seconds / 3600),
                  fmod(floor(seconds / 60), 60), fmod(seconds, 60));
    put_cell(report, name, buffer_text(&report->cell));
}

void report_time(struct report *report, const char *name, double ms)
{
    if (report->format == REPORT_TABLE && isinf(ms)) {
        report_text(report, name, ms < 0 ? "(earlier)" : "(still)");
        return;
    }
    if (report->on_game_clock) {
        report_duration(report, name, ms);
        return;
    }
    struct buffer text = {0};
    if (isfinite(ms))
        print_append_time(&text, ms, report->format == REPORT_JSON ? "%FT%T%z" : "%F %T");
    report_text(report, name, text.size ? buffer_string(&text) : NULL);
    text.size = 0;
    buffer_format(&text, "%s_at", name);
    if (report->format == REPORT_JSON)
        value_put(&report->object, arena_copy(&report->arena, buffer_text(&text)).data,
                  value_of_real(ms));
    buffer_free(&text);
}
