#include "lib/recording/csv_records.h"

#include <math.h>
#include <stdlib.h>

#define RECORD_BYTES_MAX (64 << 10)

static void on_cell(void *data, size_t size, void *context)
{
    struct csv_records *records = context;
    records->width++;
    *ARRAY_ADD(&records->cells) =
        arena_copy(&records->arena, (struct text){size ? data : "", size});
}

static void on_record(int ending, void *context)
{
    (void)ending;
    struct csv_records *records = context;
    records->is_complete = true;
    while (records->cells.count && records->cells.items[records->cells.count - 1].size == 0)
        records->cells.count--;
}

static void begin_record(struct csv_records *records)
{
    arena_clear(&records->arena);
    records->cells.count = records->width = 0;
    records->is_complete = false;
}

static void add_line(struct csv_records *records, struct text line)
{
    csv_parse(&records->parser, line.data, line.size, on_cell, on_record, records);
    csv_parse(&records->parser, "\n", 1, on_cell, on_record, records);
}

void csv_records_free(struct csv_records *records)
{
    csv_free(&records->parser);
    arena_free(&records->arena);
    free(records->cells.items);
}

void csv_records_split(struct csv_records *records, struct text line, char separator)
{
    csv_free(&records->parser);
    csv_init(&records->parser, CSV_REPALL_NL);
    csv_set_delim(&records->parser, (unsigned char)separator);
    records->separator = separator;
    records->place = (struct place){records->input->line, 1};
    begin_record(records);
    if (line.size <= RECORD_BYTES_MAX)
        add_line(records, line);
}

static bool read_record(struct csv_records *records)
{
    struct input *input = records->input;
    records->place = (struct place){input->line + 1, 1};
    begin_record(records);
    size_t size = 0;
    struct text line;
    while (!records->is_complete && input_line(input, &line) &&
           (size += line.size + 1) <= RECORD_BYTES_MAX)
        add_line(records, line);
    if (records->is_complete || input->failed || size == 0)
        return records->is_complete;
    input->failed = true;
    if (size > RECORD_BYTES_MAX)
        return problems_error(input->problems, records->place,
                              "the row is over the limit of %d KiB; is a quote never closed?",
                              RECORD_BYTES_MAX >> 10);
    return problems_error(input->problems, records->place, "a quote is never closed");
}

bool csv_records_next(struct csv_records *records)
{
    while (read_record(records))
        if (records->cells.count)
            return true;
    return false;
}

struct text csv_records_cell(const struct csv_records *records, size_t index)
{
    return index < records->cells.count ? records->cells.items[index] : TEXT("");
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
static void drop_thousands_marks(struct csv_records *records, char *plain)
{
    const char *point = strrchr(plain, '.'), *comma = strrchr(plain, ',');
    if (point && comma && !records->thousands_mark) {
        char first = comma < point ? ',' : '.';
        if (first != records->decimal_mark) {
            records->thousands_mark = first;
            records->decimal_mark = first == ',' ? '.' : ',';
        }
    }
    char *to = plain;
    for (const char *from = plain; *from; from++)
        if (*from != records->thousands_mark || !is_group(from + 1))
            *to++ = *from;
    *to = '\0';
}

/* Such as 1,234: a thousand and more, or one and a bit. */
static bool could_be_thousands(const char *digits, const char *mark)
{
    digits += strspn(digits, "+-");
    return *digits != '0' && mark > digits && mark - digits <= 3 && is_group(mark + 1);
}

enum cell_number csv_records_number(struct csv_records *records, struct text cell, double *number)
{
    char plain[NUMBER_BYTES_MAX] = "";
    if (!copy_plainly(cell, plain))
        return CELL_NO_NUMBER;
    drop_thousands_marks(records, plain);
    char *mark = strpbrk(plain, ".,");
    if (mark) {
        /* Semicolons separate cells where the comma is the decimal mark. */
        bool is_doubtful =
            *mark == ',' && records->separator != ';' && could_be_thousands(plain, mark);
        if (strpbrk(mark + 1, ".,") ||
            (records->decimal_mark ? *mark != records->decimal_mark : is_doubtful))
            return CELL_AMBIGUOUS;
        records->decimal_mark = *mark;
        *mark = '.';
    }
    char *end = NULL;
    *number = strtod(plain, &end);
    return *end == '\0' && isfinite(*number) ? CELL_NUMBER : CELL_NO_NUMBER;
}
