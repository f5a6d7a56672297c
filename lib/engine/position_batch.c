#include "lib/engine/position_batch.h"

static const struct {
    const char *name, *message;
} faults[ROW_FAULT_COUNT] = {
    [ROW_VALID] = {"valid", "valid"},
    [ROW_BAD_SHAPE] = {"shape", "a row is [id, faction, x, y, z] or [id, faction, a, b], and may "
                                "end with a map {kind, label, heading}"},
    [ROW_BAD_ID] = {"id", "a row is a list that begins with an id: an integer, or UTF-8 text of 1 "
                          "to 128 bytes"},
    [ROW_BAD_FACTION] = {"faction", "the faction must be nil, an integer, or UTF-8 text of at most "
                                    "128 bytes other than \"*\"; in columns, an index to one"},
    [ROW_BAD_POSITION] = {"position", "each coordinate must be a number from -1e9 to 1e9"},
    [ROW_BAD_DETAIL] = {"detail", "the kind must be UTF-8 text of at most 128 bytes"},
    [ROW_OVER_ENTITIES] = {"entities", "over the daemon's limit of entities"},
    [ROW_OVER_PRESENCES] = {"presences", "over the daemon's limit of presences"},
    [ROW_OVER_EVENTS] = {"events", "over the daemon's limit of events in one step"},
    [ROW_OVER_SHARE] =
        {"share",
         "over this token's share of the entities or presences; raise its `limits.entities`"},
};

const char *row_fault_name(enum row_fault fault)
{
    return faults[fault].name;
}

const char *row_fault_message(enum row_fault fault)
{
    return faults[fault].message;
}

struct text row_id(const struct row *row, char digits[ROW_DIGITS_MAX])
{
    if (row->fault == ROW_BAD_ID)
        return (struct text){0};
    if (row->id_size)
        return (struct text){row->id, row->id_size};
    char *end = digits + ROW_DIGITS_MAX;
    char *start = end;
    for (uint64_t rest = row->number; rest || start == end; rest /= 10)
        *--start = (char)('0' + rest % 10);
    return (struct text){start, (size_t)(end - start)};
}
