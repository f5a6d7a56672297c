#include "lib/formats/recording/table.h"

#include <math.h>
#include <stdlib.h>

#define RECORD_BYTES_MAX (64 << 10)

static void on_cell(void *data, size_t size, void *context)
{
    struct table *table = context;
    table->width++;
    *ARRAY_ADD(&table->cells) = arena_copy(&table->arena, (struct text){size ? data : "", size});
}

static void on_record(int ending, void *context)
{
    (void)ending;
    struct table *table = context;
    table->is_complete = true;
    while (table->cells.count && table->cells.items[table->cells.count - 1].size == 0)
        table->cells.count--;
}

static void begin_record(struct table *table)
{
    arena_clear(&table->arena);
    table->cells.count = table->width = 0;
    table->is_complete = false;
}

static void add_line(struct table *table, struct text line)
{
    csv_parse(&table->parser, line.data, line.size, on_cell, on_record, table);
    csv_parse(&table->parser, "\n", 1, on_cell, on_record, table);
}

void table_free(struct table *table)
{
    csv_free(&table->parser);
    arena_free(&table->arena);
    free(table->cells.items);
}

void table_split(struct table *table, struct text line, char separator)
{
    csv_free(&table->parser);
    csv_init(&table->parser, CSV_REPALL_NL);
    csv_set_delim(&table->parser, (unsigned char)separator);
    table->separator = separator;
    table->place = (struct place){table->input->line, 1};
    begin_record(table);
    if (line.size <= RECORD_BYTES_MAX)
        add_line(table, line);
}

static bool read_record(struct table *table)
{
    struct input *input = table->input;
    table->place = (struct place){input->line + 1, 1};
    begin_record(table);
    size_t size = 0;
    struct text line;
    while (!table->is_complete && input_line(input, &line) &&
           (size += line.size + 1) <= RECORD_BYTES_MAX)
        add_line(table, line);
    if (table->is_complete || input->failed || size == 0)
        return table->is_complete;
    input->failed = true;
    if (size > RECORD_BYTES_MAX)
        return problems_error(input->problems, table->place,
                              "the row is over the limit of %d KiB; is a quote never closed?",
                              RECORD_BYTES_MAX >> 10);
    return problems_error(input->problems, table->place, "a quote is never closed");
}

bool table_next(struct table *table)
{
    while (read_record(table))
        if (table->cells.count)
            return true;
    return false;
}

struct text table_cell(const struct table *table, size_t index)
{
    return index < table->cells.count ? table->cells.items[index] : TEXT("");
}

#define DIGITS "0123456789"
#define NUMBER_BYTES_MAX 64

static bool is_group(const char *digits)
{
    return strspn(digits, DIGITS) == 3;
}

/* The length of the space or apostrophe that is at `at`, or 0. */
static size_t gap_size(const char *at)
{
    static const char *const gaps[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; (*at < '+' || *at > '9') && i < COUNT_OF(gaps); i++)
        if (strncmp(at, gaps[i], strlen(gaps[i])) == 0)
            return strlen(gaps[i]);
    return 0;
}

/* Copies a cell less its padding and the gaps between thousands, with an ASCII minus sign. */
static bool copy_plainly(struct text cell, char plain[NUMBER_BYTES_MAX])
{
    size_t size = 0;
    const char *at = cell.data + strspn(cell.data, " ");
    if (cell.size >= NUMBER_BYTES_MAX || strlen(cell.data) != cell.size)
        return false;
    if (strncmp(at, "\u2212", 3) == 0) {
        plain[size++] = '-';
        at += 3;
    }
    while (at[strspn(at, " ")]) {
        size_t gap = gap_size(at);
        if (gap && is_group(at + gap))
            at += gap;
        plain[size++] = *at++;
    }
    plain[size] = '\0';
    return size > 0 && strspn(plain, DIGITS "+-.,eE") == size;
}

/* A number with both marks, as in 1,234.5, shows which of them the file has between thousands. */
static void drop_thousands_marks(struct table *table, char *plain)
{
    const char *point = strrchr(plain, '.'), *comma = strrchr(plain, ',');
    if (point && comma && !table->thousands_mark) {
        char first = comma < point ? ',' : '.';
        if (first != table->decimal_mark) {
            table->thousands_mark = first;
            table->decimal_mark = first == ',' ? '.' : ',';
        }
    }
    char *to = plain;
    for (const char *from = plain; *from; from++)
        if (*from != table->thousands_mark || !is_group(from + 1))
            *to++ = *from;
    *to = '\0';
}

/* Such as 1,234: a thousand and more, or one and a bit. */
static bool could_be_thousands(const char *digits, const char *mark)
{
    digits += strspn(digits, "+-");
    return *digits != '0' && mark > digits && mark - digits <= 3 && is_group(mark + 1);
}

enum cell_number table_number(struct table *table, struct text cell, double *number)
{
    char plain[NUMBER_BYTES_MAX] = "";
    if (!copy_plainly(cell, plain))
        return CELL_NO_NUMBER;
    drop_thousands_marks(table, plain);
    char *mark = strpbrk(plain, ".,");
    if (mark) {
        /* Semicolons separate cells where the comma is the decimal mark. */
        bool is_doubtful =
            *mark == ',' && table->separator != ';' && could_be_thousands(plain, mark);
        if (strpbrk(mark + 1, ".,") ||
            (table->decimal_mark ? *mark != table->decimal_mark : is_doubtful))
            return CELL_AMBIGUOUS;
        table->decimal_mark = *mark;
        *mark = '.';
    }
    char *end = NULL;
    *number = strtod(plain, &end);
    return *end == '\0' && isfinite(*number) ? CELL_NUMBER : CELL_NO_NUMBER;
}
