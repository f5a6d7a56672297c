#include "lib/recording/entry_line.h"

#include <math.h>

/* An edit has its request's. */
static const char *const ops[ENTRY_TYPE_COUNT] = {
    [ENTRY_BEGIN] = "recording", [ENTRY_ZONES] = "zones",     [ENTRY_STATE] = "state",
    [ENTRY_EVENT] = "event",     [ENTRY_REFUSED] = "refused", [ENTRY_POSITIONS] = "positions",
    [ENTRY_TICK] = "tick",       [ENTRY_OFFLINE] = "offline", [ENTRY_RELOAD] = "reload",
    [ENTRY_STOP] = "stop",
};

static struct value id_of(const struct row *row)
{
    return row->id_size ? value_of_text((struct text){row->id, row->id_size})
                        : value_of_natural(row->number);
}

static struct value row_to_value(const struct row *row, struct arena *arena)
{
    struct value list = value_new_list(arena, 6);
    list.count = 0;
    if (row->fault != ROW_BAD_ID)
        list.items[list.count++] = id_of(row);
    if (row->fault)
        return list;
    list.items[list.count++] = row->faction_size
                                   ? value_of_text((struct text){row->faction, row->faction_size})
                                   : (struct value){0};
    for (size_t axis = 0; axis < (row->has_height ? 3 : 2); axis++)
        list.items[list.count++] = value_of_real(row->pos[axis]);
    if (!row->kind_size && !row->label_size && row->heading == 0)
        return list;
    struct value details = value_new_map(arena);
    if (row->kind_size)
        value_put(&details, "kind", value_of_text((struct text){row->kind, row->kind_size}));
    if (row->label_size)
        value_put(&details, "label", value_of_text((struct text){row->label, row->label_size}));
    if (row->heading != 0)
        value_put(&details, "heading", value_of_real(row->heading));
    list.items[list.count++] = details;
    return list;
}

static void put_ids(struct value *line, const char *key, const struct text *ids, size_t count,
                    struct arena *arena)
{
    struct value list = value_new_list(arena, count);
    for (size_t i = 0; i < count; i++)
        list.items[i] = value_of_text(ids[i]);
    if (count)
        value_put(line, key, list);
}

static void put_batch(struct value *line, const struct batch *batch, struct arena *arena)
{
    if (batch->has_time)
        value_put(line, "time", value_of_real(batch->time));
    if (batch->has_date)
        value_put(line, "date", value_of_real(batch->date));
    if (batch->run.size)
        value_put(line, "run", value_of_text(batch->run));
    if (batch->full)
        value_put(line, "full", value_of_bool(true));
    put_ids(line, "gone", batch->gone, batch->gone_count, arena);
    put_ids(line, "teleported", batch->teleported, batch->teleported_count, arena);
    struct value rows = value_new_list(arena, batch->row_count);
    struct value rejected = value_new_list(arena, batch->row_count);
    rejected.count = 0;
    for (size_t i = 0; i < batch->row_count; i++) {
        const struct row *row = &batch->rows[i];
        rows.items[i] = row_to_value(row, arena);
        if (!row->fault)
            continue;
        struct value *map = &rejected.items[rejected.count++];
        *map = value_new_map(arena);
        value_put(map, "index", value_of_natural(i));
        value_put(map, "error", value_of_text(text_of(row_fault_message(row->fault))));
    }
    value_put(line, "entities", rows);
    if (rejected.count)
        value_put(line, "rejected", rejected);
}

struct value entry_to_line(const struct entry *entry, struct text world, struct arena *arena)
{
    struct value line = value_new_map(arena);
    value_put(&line, "op",
              value_of_text(ops[entry->type] ? text_of(ops[entry->type])
                                             : value_text(value_find(&entry->map, "op"))));
    value_put(&line, "world", value_of_text(world));
    value_put(&line, "at", value_of_natural(entry->at));
    value_put(&line, "now", value_of_real(entry->now));
    if (entry->type == ENTRY_POSITIONS)
        put_batch(&line, &entry->batch, arena);
    for (size_t i = 0; entry_has_map(entry->type) && i < entry->map.count; i++) {
        const struct value *pair = &entry->map.items[2 * i];
        if (!text_is(value_text(pair), "op") && !text_is(value_text(pair), "world"))
            value_put_pair(&line, pair[0], pair[1]);
    }
    return line;
}

bool entry_from_line(const struct value *line, struct entry *entry)
{
    *entry = (struct entry){.type = ENTRY_EDIT, .map = *line};
    for (enum entry_type type = 0; type < ENTRY_TYPE_COUNT; type++)
        if (ops[type] && text_is(value_text(value_find(line, "op")), ops[type]))
            entry->type = type;
    return value_natural(value_find(line, "at"), &entry->at) &&
           value_number(value_find(line, "now"), &entry->now) && isfinite(entry->now);
}
