#include "lib/engine/batch.h"

static const struct {
    const char *name, *message;
} faults[ROW_FAULT_COUNT] = {
    [ROW_VALID] = {"valid", "valid"},
    [ROW_BAD_SHAPE] = {"shape", "a row is [id, faction, x, y, z] or [id, faction, a, b], and may "
                                "end with a map {kind, label}"},
    [ROW_BAD_ID] = {"id", "a row is a list that begins with an id: an integer, or UTF-8 text of 1 "
                          "to 128 bytes"},
    [ROW_BAD_FACTION] = {"faction", "the faction must be nil, an integer, or UTF-8 text of at most "
                                    "128 bytes other than \"*\"; in columns, an index to one"},
    [ROW_BAD_POSITION] = {"position", "each coordinate must be a number from -1e9 to 1e9"},
    [ROW_BAD_DETAIL] = {"detail", "kind and label must be UTF-8 text of at most 128 bytes"},
    [ROW_OVER_ENTITIES] = {"entities", "over the daemon's limit of entities"},
    [ROW_OVER_PRESENCES] = {"presences", "over the daemon's limit of presences"},
    [ROW_OVER_EVENTS] = {"events", "over the daemon's limit of events in one step"},
    [ROW_OVER_WORK] = {"work", "over the limit of zone tests in one step: send smaller batches"},
};

const char *row_fault_name(enum row_fault fault)
{
    return faults[fault].name;
}

const char *row_fault_message(enum row_fault fault)
{
    return faults[fault].message;
}
