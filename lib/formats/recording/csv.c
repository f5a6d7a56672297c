/* CSV: a row for each position. Neighbouring rows with one time and world are a batch. */
#include <stdlib.h>
#include <strings.h>

#include "lib/engine/batch.h"
#include "lib/formats/recording/reader.h"
#include "lib/formats/recording/table.h"

#define TITLE_LINES_MAX 100
#define ABSENT SIZE_MAX

enum column { TIME, ID, FACTION, X, Y, Z, KIND, LABEL, WORLD, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"time", "id",   "faction", "x",    "y",
                                                       "z",    "kind", "label",   "world"};

struct sheet {
    struct table table;
    size_t index[COLUMN_COUNT];
    size_t width, needed_width; /* of the header, and up to its last required column */
    enum column vertical;
    bool has_record; /* the table's record is yet to be given, and has `time` */
    double time;
    ARRAY(struct value) rows;
};

static struct text cell(const struct sheet *sheet, enum column column)
{
    return table_cell(&sheet->table, sheet->index[column]);
}

static bool is_heading(struct text text, enum column column)
{
    const char *start = text.data + strspn(text.data, " #");
    size_t size = strlen(column_names[column]);
    return strncasecmp(start, column_names[column], size) == 0 &&
           start[size + strspn(start + size, " ")] == '\0';
}

/* Takes the current record for the header, and counts the headings that it has. */
static size_t find_columns(struct sheet *sheet)
{
    size_t found = 0;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        sheet->index[column] = ABSENT;
        for (size_t i = sheet->table.cells.count; i-- > 0;)
            if (is_heading(table_cell(&sheet->table, i), column))
                sheet->index[column] = i;
        found += sheet->index[column] != ABSENT;
    }
    return found;
}

static bool check_header(struct sheet *sheet, struct problems *problems)
{
    const struct table *table = &sheet->table;
    sheet->width = table->width;
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        size_t index = sheet->index[column];
        bool is_required = column <= Z && column != sheet->vertical;
        if (index == ABSENT && is_required)
            return problems_error(problems, table->place,
                                  "no column is headed \"%s\": expected time,id,faction,x,y,z",
                                  column_names[column]);
        if (is_required && index >= sheet->needed_width)
            sheet->needed_width = index + 1;
        for (size_t i = 0; i < table->cells.count; i++)
            if (i != index && is_heading(table_cell(table, i), column))
                return problems_error(problems, table->place, "two columns are headed \"%s\"",
                                      column_names[column]);
    }
    return true;
}

static bool csv_start(struct recording *recording)
{
    struct sheet *sheet = recording->state;
    struct input *input = &recording->input;
    sheet->table.input = input;
    sheet->vertical = recording->up == UP_Y ? Y : Z;
    struct text line;
    while (input->line < TITLE_LINES_MAX && input_line(input, &line)) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            table_split(&sheet->table, line, *separator);
            if (sheet->table.is_complete && find_columns(sheet) >= 3)
                return check_header(sheet, recording->problems);
        }
    }
    return !input->failed &&
           problems_error(recording->problems, (struct place){1, 1},
                          "not a recording: expected JSON Lines, OCAP, or CSV with the header "
                          "time,id,faction,x,y,z");
}

static bool refuse_number(struct recording *recording, enum column column, enum cell_number fault)
{
    const struct sheet *sheet = recording->state;
    struct text text = cell(sheet, column);
    return problems_error(
        recording->problems, sheet->table.place, "%s \"%.64s\" %s", column_names[column], text.data,
        fault == CELL_AMBIGUOUS ? "is ambiguous: use one decimal mark, and no thousands separator"
                                : "is not a number of seconds");
}

/* Reads the next record, if there is one, as far as its time. Returns false after an error. */
static bool advance(struct recording *recording)
{
    struct sheet *sheet = recording->state;
    struct table *table = &sheet->table;
    /* Files that were joined repeat the header. */
    do
        sheet->has_record = table_next(table);
    while (sheet->has_record && is_heading(cell(sheet, TIME), TIME));
    if (!sheet->has_record)
        return !recording->input.failed;
    if (table->cells.count > sheet->width || table->width < sheet->needed_width)
        return problems_error(recording->problems, table->place,
                              "the row has %zu cells, but the header has %zu", table->width,
                              sheet->width);
    enum cell_number read = table_number(table, cell(sheet, TIME), &sheet->time);
    return read == CELL_NUMBER || refuse_number(recording, TIME, read);
}

static struct value keep_cell(struct recording *recording, enum column column)
{
    return value_of_text(arena_copy(&recording->arena, cell(recording->state, column)));
}

/* Such as 7.65612E+16, which is what a spreadsheet leaves of every Steam id. */
static bool is_rounded(struct text id)
{
    size_t digits = strspn(id.data, "0123456789.,");
    return digits > 0 && id.size == digits + 4 && strncasecmp(id.data + digits, "E+", 2) == 0;
}

static void add_details(struct recording *recording, struct value *row)
{
    const struct sheet *sheet = recording->state;
    if (cell(sheet, KIND).size == 0 && cell(sheet, LABEL).size == 0)
        return;
    struct value details = value_new_map(&recording->arena, 2);
    details.count = 0;
    for (enum column column = KIND; column <= LABEL; column++)
        if (cell(sheet, column).size)
            value_put(&details, column_names[column], keep_cell(recording, column));
    row->items[row->count++] = details;
}

static bool read_row(struct recording *recording, struct value *row)
{
    struct sheet *sheet = recording->state;
    *row = value_new_list(&recording->arena, 6);
    row->place = sheet->table.place;
    if (is_rounded(cell(sheet, ID)))
        return problems_error(recording->problems, row->place,
                              "id %.64s was rounded by a spreadsheet: format the column as text",
                              cell(sheet, ID).data);
    row->count = 0;
    row->items[row->count++] = keep_cell(recording, ID);
    row->items[row->count++] = keep_cell(recording, FACTION);
    for (enum column axis = X; axis <= Z; axis++) {
        if (axis == sheet->vertical && cell(sheet, axis).size == 0)
            continue;
        double number = 0;
        enum cell_number read = table_number(&sheet->table, cell(sheet, axis), &number);
        if (read == CELL_AMBIGUOUS)
            return refuse_number(recording, axis, read);
        row->items[row->count++] =
            read == CELL_NUMBER ? value_of_real(number) : keep_cell(recording, axis);
    }
    add_details(recording, row);
    return true;
}

/* Gathers the rows that share the current record's time and `world`. */
static bool read_rows(struct recording *recording, struct text world)
{
    struct sheet *sheet = recording->state;
    double time = sheet->time;
    sheet->rows.count = 0;
    while (sheet->has_record && text_equal(cell(sheet, WORLD), world) && sheet->time <= time) {
        if (sheet->time < time)
            return problems_error(recording->problems, sheet->table.place,
                                  "time goes back from %.15g to %.15g: sort the rows by time", time,
                                  sheet->time);
        if (sheet->rows.count == BATCH_ROWS_MAX)
            return problems_error(recording->problems, sheet->table.place,
                                  "over the limit of %d rows with one time", BATCH_ROWS_MAX);
        if (!read_row(recording, ARRAY_ADD(&sheet->rows)) || !advance(recording))
            return false;
    }
    return true;
}

static bool csv_next(struct recording *recording, struct value *request)
{
    struct sheet *sheet = recording->state;
    if (!sheet->has_record && !(advance(recording) && sheet->has_record))
        return false;
    struct text world = arena_copy(&recording->arena, cell(sheet, WORLD));
    if (world.size && !text_is_name(world))
        return problems_error(recording->problems, sheet->table.place,
                              "world must be text of at most %d bytes", TEXT_NAME_MAX);
    *request = recording_new_request(recording, world, sheet->table.place, 2);
    value_put(request, "time", value_of_real(sheet->time));
    if (!read_rows(recording, world))
        return false;
    value_put(request, "entities",
              (struct value){.type = VALUE_LIST,
                             .count = (uint32_t)sheet->rows.count,
                             .items = sheet->rows.items});
    return true;
}

static void csv_end(struct recording *recording)
{
    struct sheet *sheet = recording->state;
    table_free(&sheet->table);
    free(sheet->rows.items);
}

const struct reader csv_reader = {
    .state_size = sizeof(struct sheet), .start = csv_start, .next = csv_next, .end = csv_end};
