/* CSV: a row for each position. Neighbouring rows with one time and world are a batch. */
#include <glib.h>
#include <stdlib.h>
#include <strings.h>

#include "lib/base/suggest.h"
#include "lib/config/field.h"
#include "lib/engine/position_batch.h"
#include "lib/recording/csv_records.h"
#include "lib/recording/reader_interface.h"

#define TITLE_LINES_MAX 100
#define ABSENT SIZE_MAX

enum csv_column { TIME, ID, FACTION, X, Y, Z, KIND, LABEL, WORLD, HEADING, DATE, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {
    "time", "id", "faction", "x", "y", "z", "kind", "label", "world", "heading", "date"};

struct csv_file {
    struct csv_records records;
    size_t index[COLUMN_COUNT];
    size_t width, needed_width; /* of the header, and up to its last required column */
    uint32_t header_line;
    enum csv_column vertical;
    bool has_record; /* the current record is not in a batch yet, and `time` is its time */
    double time;
    bool is_ignored[COLUMN_COUNT]; /* there has been a warning of a cell that cannot be read */
    ARRAY(struct value) rows;
};

static struct text cell(const struct csv_file *csv, enum csv_column column)
{
    return csv_records_cell(&csv->records, csv->index[column]);
}

static bool is_title(struct text text, enum csv_column column)
{
    const char *start = text.data + strspn(text.data, " #");
    size_t size = strlen(column_names[column]);
    return strncasecmp(start, column_names[column], size) == 0 &&
           start[size + strspn(start + size, " ")] == '\0';
}

/* Takes the current record for the header, and counts the columns that it names. */
static size_t find_columns(struct csv_file *csv)
{
    size_t found = 0;
    for (enum csv_column column = 0; column < COLUMN_COUNT; column++) {
        csv->index[column] = ABSENT;
        for (size_t i = csv->records.cells.count; i-- > 0;)
            if (is_title(csv_records_cell(&csv->records, i), column))
                csv->index[column] = i;
        found += csv->index[column] != ABSENT;
    }
    return found;
}

static bool is_used(const struct csv_file *csv, size_t index)
{
    for (enum csv_column column = 0; column < COLUMN_COUNT; column++)
        if (csv->index[column] == index)
            return true;
    return false;
}

/* Whether the title is `word` with a slip, or with something after it, as in "Heading (deg)". */
static bool resembles(struct text title, const char *word)
{
    size_t size = strlen(word);
    return (size >= 4 && suggest_is_typo(title, text_of(word))) ||
           (strncasecmp(title.data, word, size) == 0 && !g_ascii_isalpha(title.data[size]));
}

/* The title of an ignored column that may have been meant for an absent one, or NULL. */
static const char *find_near_title(const struct csv_file *csv, enum csv_column column)
{
    static const char *const headings[] = {"yaw",     "dir",    "direction", "bearing",
                                           "azimuth", "course", "hdg",       NULL};
    static const char *const heights[] = {"alt", "altitude", "height", "elevation", NULL};
    const char *const *synonyms = column == HEADING         ? headings
                                  : column == csv->vertical ? heights
                                                            : NULL;
    for (size_t i = 0; i < csv->records.cells.count; i++) {
        struct text title = csv_records_cell(&csv->records, i);
        bool is_near = resembles(title, column_names[column]);
        for (size_t k = 0; synonyms && synonyms[k]; k++)
            is_near |= text_is_ignoring_case(title, synonyms[k]);
        if (is_near && !is_used(csv, i))
            return title.data;
    }
    return NULL;
}

static bool check_header(struct csv_file *csv, struct problems *problems)
{
    const struct csv_records *records = &csv->records;
    csv->width = records->width;
    csv->header_line = records->place.line;
    for (enum csv_column column = 0; column < COLUMN_COUNT; column++) {
        size_t index = csv->index[column];
        bool is_required = column <= Z && column != csv->vertical;
        const char *title = index == ABSENT ? find_near_title(csv, column) : NULL;
        if (title && is_required)
            return problems_error(problems, records->place,
                                  "no column is headed \"%s\": is that column \"%.64s\"?",
                                  column_names[column], title);
        if (title)
            problems_warn(problems, records->place,
                          "column \"%.64s\" is ignored: did you mean \"%s\"?", title,
                          column_names[column]);
        if (index == ABSENT && is_required)
            return problems_error(problems, records->place,
                                  "no column is headed \"%s\": expected time,id,faction,x,y,z",
                                  column_names[column]);
        if (is_required && index >= csv->needed_width)
            csv->needed_width = index + 1;
        for (size_t i = 0; i < records->cells.count; i++)
            if (i != index && is_title(csv_records_cell(records, i), column))
                return problems_error(problems, records->place, "two columns are headed \"%s\"",
                                      column_names[column]);
    }
    return true;
}

static bool csv_start(struct recording *recording)
{
    struct csv_file *csv = recording->state;
    struct input *input = &recording->input;
    csv->records.input = input;
    csv->vertical = recording->up == UP_Y ? Y : Z;
    struct text line;
    while (input->line < TITLE_LINES_MAX && input_line(input, &line)) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            csv_records_split(&csv->records, line, *separator);
            if (csv->records.is_complete && find_columns(csv) >= 3)
                return check_header(csv, recording->problems);
        }
    }
    return !input->failed &&
           problems_error(recording->problems, (struct place){1, 1},
                          "not a recording: expected JSON Lines, OCAP, or CSV with the header "
                          "time,id,faction,x,y,z");
}

static bool refuse_number(struct recording *recording, enum csv_column column,
                          enum cell_number fault)
{
    const struct csv_file *csv = recording->state;
    struct text text = cell(csv, column);
    return problems_error(
        recording->problems, csv->records.place, "%s \"%.64s\" %s", column_names[column], text.data,
        fault == CELL_AMBIGUOUS ? "is ambiguous: use one decimal mark, and no thousands separator"
                                : "is not a number of seconds");
}

/* Such as "s,,,m,m,m" just below the header: its time and position have no digit. */
static bool is_row_of_units(const struct csv_file *csv)
{
    static const enum csv_column numbers[] = {TIME, X, Y, Z};
    bool is_units = csv->records.place.line == csv->header_line + 1;
    for (size_t i = 0; is_units && i < COUNT_OF(numbers); i++)
        is_units = !strpbrk(cell(csv, numbers[i]).data, "0123456789");
    return is_units;
}

/* Reads the next record, if there is one, as far as its time. Returns false after an error. */
static bool advance(struct recording *recording)
{
    struct csv_file *csv = recording->state;
    struct csv_records *records = &csv->records;
    /* Files that were joined repeat the header. */
    do
        csv->has_record = csv_records_next(records);
    while (csv->has_record && (is_title(cell(csv, TIME), TIME) || is_row_of_units(csv)));
    if (!csv->has_record)
        return !recording->input.failed;
    if (records->cells.count > csv->width || records->width < csv->needed_width)
        return problems_error(recording->problems, records->place,
                              "the row has %zu cell%s, but the header has %zu", records->width,
                              records->width == 1 ? "" : "s", csv->width);
    enum cell_number read = csv_records_number(records, cell(csv, TIME), &csv->time);
    return read == CELL_NUMBER || refuse_number(recording, TIME, read);
}

static struct value keep_cell(struct recording *recording, enum csv_column column)
{
    return value_of_text(arena_copy(&recording->arena, cell(recording->state, column)));
}

/* Other tools use these titles for other things, so a cell that cannot be read is ignored, and its
 * row is kept. */
static void ignore_cell(struct recording *recording, enum csv_column column, const char *expected)
{
    struct csv_file *csv = recording->state;
    if (!csv->is_ignored[column])
        problems_warn(recording->problems, csv->records.place,
                      "%s \"%.64s\" is not %s: such cells are ignored", column_names[column],
                      cell(csv, column).data, expected);
    csv->is_ignored[column] = true;
}

static void add_details(struct recording *recording, struct value *row)
{
    struct csv_file *csv = recording->state;
    if (cell(csv, KIND).size == 0 && cell(csv, LABEL).size == 0 && cell(csv, HEADING).size == 0)
        return;
    struct value details = value_new_map(&recording->arena);
    for (enum csv_column column = KIND; column <= LABEL; column++)
        if (cell(csv, column).size)
            value_put(&details, column_names[column], keep_cell(recording, column));
    double heading = 0;
    if (csv_records_number(&csv->records, cell(csv, HEADING), &heading) == CELL_NUMBER)
        value_put(&details, "heading", value_of_real(heading));
    else if (cell(csv, HEADING).size)
        ignore_cell(recording, HEADING, "a number of degrees");
    row->items[row->count++] = details;
}

/* A batch takes the first date in its rows. */
static void add_date(struct recording *recording, struct value *request)
{
    struct csv_file *csv = recording->state;
    struct text text = cell(csv, DATE);
    if (text.size == 0 || value_find(request, "date"))
        return;
    double date = 0;
    GDateTime *written = g_date_time_new_from_iso8601(text.data, NULL);
    if (written) {
        date = (double)g_date_time_to_unix(written) + g_date_time_get_microsecond(written) / 1e6;
        g_date_time_unref(written);
    } else if (strpbrk(text.data, "-/:") || strchr(text.data, '.') != strrchr(text.data, '.') ||
               csv_records_number(&csv->records, text, &date) != CELL_NUMBER) {
        ignore_cell(recording, DATE, "Unix seconds, or a time such as 2026-12-24T20:00:00+01:00");
        return;
    }
    value_put(request, "date", value_of_real(date));
}

static bool read_row(struct recording *recording, struct value *row)
{
    struct csv_file *csv = recording->state;
    *row = value_new_list(&recording->arena, 6);
    row->place = csv->records.place;
    if (field_is_rounded_id(cell(csv, ID)))
        return problems_error(recording->problems, row->place,
                              "id %.64s was rounded by a spreadsheet: format the column as text",
                              cell(csv, ID).data);
    row->count = 0;
    row->items[row->count++] = keep_cell(recording, ID);
    row->items[row->count++] = keep_cell(recording, FACTION);
    for (enum csv_column axis = X; axis <= Z; axis++) {
        if (axis == csv->vertical && cell(csv, axis).size == 0)
            continue;
        double number = 0;
        enum cell_number read = csv_records_number(&csv->records, cell(csv, axis), &number);
        if (read == CELL_AMBIGUOUS)
            return refuse_number(recording, axis, read);
        row->items[row->count++] =
            read == CELL_NUMBER ? value_of_real(number) : keep_cell(recording, axis);
    }
    add_details(recording, row);
    return true;
}

/* Gathers the rows that share the current record's time and `world`. */
static bool read_rows(struct recording *recording, struct text world, struct value *request)
{
    struct csv_file *csv = recording->state;
    double time = csv->time;
    csv->rows.count = 0;
    while (csv->has_record && text_equal(cell(csv, WORLD), world) && csv->time <= time) {
        if (csv->time < time)
            return problems_error(recording->problems, csv->records.place,
                                  "time goes back from %.15g to %.15g: sort the rows by time", time,
                                  csv->time);
        if (csv->rows.count == BATCH_ROWS_MAX)
            return problems_error(recording->problems, csv->records.place,
                                  "over the limit of %d rows with one time", BATCH_ROWS_MAX);
        add_date(recording, request);
        if (!read_row(recording, ARRAY_ADD(&csv->rows)) || !advance(recording))
            return false;
    }
    return true;
}

static bool csv_next(struct recording *recording, struct value *request)
{
    struct csv_file *csv = recording->state;
    if (!csv->has_record && !(advance(recording) && csv->has_record))
        return false;
    struct text world = arena_copy(&recording->arena, cell(csv, WORLD));
    if (world.size && !text_is_name(world))
        return problems_error(recording->problems, csv->records.place,
                              "world must be text of at most %d bytes", TEXT_NAME_MAX);
    *request = reader_new_request(recording, world, csv->records.place);
    value_put(request, "time", value_of_real(csv->time));
    if (!read_rows(recording, world, request))
        return false;
    value_put(request, "entities",
              (struct value){.type = VALUE_LIST,
                             .count = (uint32_t)csv->rows.count,
                             .items = csv->rows.items});
    return true;
}

static void csv_end(struct recording *recording)
{
    struct csv_file *csv = recording->state;
    csv_records_free(&csv->records);
    free(csv->rows.items);
}

const struct recording_format csv_reader = {
    .state_size = sizeof(struct csv_file), .start = csv_start, .next = csv_next, .end = csv_end};
