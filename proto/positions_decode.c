#include "proto/positions_decode.h"

#include <math.h>

#include "proto/request.h"
#include "proto/rows_decode.h"

static bool fits_batch(size_t count, struct refusal *refusal)
{
    return count <= BATCH_ROWS_MAX ||
           refuse(refusal, CODE_TOO_LARGE, "%zu rows are over the limit of %d a batch", count,
                  BATCH_ROWS_MAX);
}

static bool read_rows(const struct value *entities, struct arena *arena, struct batch *batch,
                      struct refusal *refusal)
{
    size_t count = 0;
    if (!rows_count(entities, &count))
        return refuse(refusal, CODE_BAD_REQUEST, "entities must be a list of rows");
    if (!fits_batch(count, refusal))
        return false;
    batch->rows = rows_read(entities, arena);
    batch->row_count = count;
    return true;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are read in place");

enum column {
    COLUMN_ID,
    COLUMN_FACTION,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_HEADING,
    COLUMN_COUNT
};

/* Finds each column and how many rows they hold. */
static bool find_columns(const struct value *columns, const char *data[COLUMN_COUNT], size_t *count,
                         struct refusal *refusal)
{
    static const struct {
        const char *key;
        size_t width;
    } shapes[COLUMN_COUNT] = {{"id", 8}, {"faction", 2}, {"x", 4},
                              {"y", 4},  {"z", 4},       {"heading", 4}};

    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const struct value *column = value_find(columns, shapes[i].key);
        if (i == COLUMN_HEADING && !value_is_given(column))
            continue;
        if (!value_is(column, VALUE_BYTES))
            return refuse(refusal, CODE_BAD_REQUEST, "columns.%s must be a bin", shapes[i].key);
        if (i == COLUMN_ID)
            *count = column->count / shapes[i].width;
        if (column->count != *count * shapes[i].width)
            return refuse(refusal, CODE_BAD_REQUEST,
                          "columns.%s has %u bytes, but %zu rows of %zu bytes make %zu",
                          shapes[i].key, column->count, *count, shapes[i].width,
                          *count * shapes[i].width);
        data[i] = column->data;
    }
    return true;
}

static bool read_columns(const struct value *columns, struct arena *arena, struct batch *batch,
                         struct refusal *refusal)
{
    const char *data[COLUMN_COUNT] = {"", "", "", "", "", NULL};
    size_t count = 0;
    if (!find_columns(columns, data, &count, refusal))
        return false;
    const struct value *factions = value_find(columns, "factions");
    if (value_is_given(factions) && factions->type != VALUE_LIST)
        return refuse(refusal, CODE_BAD_REQUEST, "columns.factions must be a list");
    if (!fits_batch(count, refusal))
        return false;
    struct row *rows = arena_take(arena, count, sizeof *rows);
    batch->rows = rows;
    batch->row_count = count;

    /* A row for each faction to start from, and one more for an index past them. */
    size_t named = value_length(factions) > UINT16_MAX ? UINT16_MAX + 1 : value_length(factions);
    struct row *blanks = arena_take(arena, named + 1, sizeof *blanks);
    for (size_t i = 0; i <= named; i++) {
        blanks[i] = (struct row){.has_height = true};
        if (i == named || !rows_read_name(&factions->items[i], arena, &blanks[i].faction,
                                          &blanks[i].faction_size))
            blanks[i].fault = ROW_BAD_FACTION;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t faction = 0;
        memcpy(&faction, data[COLUMN_FACTION] + 2 * i, 2);
        rows[i] = blanks[faction < named ? faction : named];
        memcpy(&rows[i].number, data[COLUMN_ID] + 8 * i, 8);
        for (size_t axis = 0; axis < 3; axis++) {
            float coordinate = 0;
            memcpy(&coordinate, data[COLUMN_X + axis] + 4 * i, 4);
            rows[i].pos[axis] = coordinate;
        }
    }
    for (size_t i = 0; data[COLUMN_HEADING] && i < count; i++)
        memcpy(&rows[i].heading, data[COLUMN_HEADING] + 4 * i, 4);
    return true;
}

static bool read_ids(const struct value *request, const char *key, struct arena *arena,
                     const struct text **ids, size_t *count, struct refusal *refusal)
{
    const struct value *list = value_find(request, key);
    if (!value_is_given(list))
        return true;
    if (list->type != VALUE_LIST)
        return refuse(refusal, CODE_BAD_REQUEST, "%s must be a list of ids", key);
    if (list->count > BATCH_ROWS_MAX)
        return refuse(refusal, CODE_TOO_LARGE, "%s has %u ids, over the limit of %d", key,
                      list->count, BATCH_ROWS_MAX);
    struct text *names = arena_take(arena, list->count, sizeof *names);
    for (size_t i = 0; i < list->count; i++) {
        names[i] = value_name(&list->items[i], arena);
        if (!names[i].data)
            return refuse(refusal, CODE_BAD_REQUEST, "%s[%zu] must be a string or an integer", key,
                          i);
    }
    *ids = names;
    *count = list->count;
    return true;
}

static bool read_header(const struct value *request, struct arena *arena, struct batch *batch,
                        struct refusal *refusal)
{
    const struct value *time = value_find(request, "time");
    batch->has_time = value_is_given(time);
    if (batch->has_time && !(value_number(time, &batch->time) && isfinite(batch->time)))
        return refuse(refusal, CODE_BAD_REQUEST, "time must be a finite number of seconds");
    batch->has_date = value_is_given(value_find(request, "date"));
    if ((batch->has_date && !request_date(request, "date", &batch->date, refusal)) ||
        !request_text(request, "run", arena, &batch->run, refusal))
        return false;
    if (batch->run.size == 0)
        batch->run.data = NULL;
    return request_flag(request, "full", &batch->full, refusal);
}

bool positions_read(const struct value *request, struct arena *arena, struct batch *batch,
                    struct refusal *refusal)
{
    *batch = (struct batch){0};
    if (!read_header(request, arena, batch, refusal) ||
        !read_ids(request, "gone", arena, &batch->gone, &batch->gone_count, refusal) ||
        !read_ids(request, "teleported", arena, &batch->teleported, &batch->teleported_count,
                  refusal))
        return false;
    const struct value *entities = value_find(request, "entities");
    const struct value *columns = value_find(request, "columns");
    if (value_is_given(entities) && value_is_given(columns))
        return refuse(refusal, CODE_BAD_REQUEST, "give entities or columns, not both");
    if (value_is_given(columns))
        return read_columns(columns, arena, batch, refusal);
    return !value_is_given(entities) || read_rows(entities, arena, batch, refusal);
}
