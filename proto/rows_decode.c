#include "proto/rows_decode.h"

#include "lib/base/memory.h"
#include "proto/row_fast_path.h"

bool rows_read_name(const struct value *value, struct arena *arena, const char **data,
                    uint8_t *size)
{
    if (!value_is_given(value))
        return true;
    struct text name = value->type == VALUE_TEXT ? value_text(value) : value_name(value, arena);
    if (!name.data || name.size > TEXT_NAME_MAX)
        return false;
    *data = name.data;
    *size = (uint8_t)name.size;
    return true;
}

static bool read_id(const struct value *value, struct arena *arena, struct row *row)
{
    return value_natural(value, &row->number) ||
           (rows_read_name(value, arena, &row->id, &row->id_size) && row->id_size > 0);
}

/* A label or heading that makes no sense is left out, for the row matters more than either. */
static enum row_fault read_details(const struct value *map, struct arena *arena, struct row *row)
{
    const struct value *label = value_find(map, "label");
    row_set_label(row,
                  value_is(label, VALUE_BYTES) ? value_bytes(label) : value_name(label, arena));
    double heading = 0;
    if (value_number(value_find(map, "heading"), &heading))
        row->heading = plain_heading(heading);
    return rows_read_name(value_find(map, "kind"), arena, &row->kind, &row->kind_size)
               ? ROW_VALID
               : ROW_BAD_DETAIL;
}

/* The id is read first, so that `full` can spare the entity of a row that is otherwise bad. */
static enum row_fault read_row(const struct value *value, struct arena *arena, struct row *row)
{
    size_t count = value_length(value);
    if (count == 0)
        return ROW_BAD_ID;
    const struct value *items = value->items;
    if (!read_id(&items[0], arena, row))
        return ROW_BAD_ID;

    /* Lua writes an empty table as null or as a list. A nil in fifth place is a missing number. */
    const struct value *last = &items[count - 1];
    bool has_details = last->type == VALUE_MAP || (last->type == VALUE_LIST && last->count == 0) ||
                       (last->type == VALUE_NIL && count == 6);
    count -= has_details;
    if (count != 4 && count != 5)
        return ROW_BAD_SHAPE;
    if (!rows_read_name(&items[1], arena, &row->faction, &row->faction_size))
        return ROW_BAD_FACTION;
    row->has_height = count == 5;
    for (size_t i = 2; i < count; i++)
        if (!value_number(&items[i], &row->pos[i - 2]))
            return ROW_BAD_POSITION;
    return has_details ? read_details(last, arena, row) : ROW_VALID;
}

static void read_tree(const struct value *tree, struct arena *arena, struct row *row)
{
    *row = (struct row){0};
    row->fault = (uint8_t)read_row(tree, arena, row);
}

struct packed_rows {
    struct text bytes;
    size_t count;
    struct row *rows; /* NULL if there are too many for a batch */
};

/* Reads rows for as long as they are short, and returns how many. */
__attribute__((noinline)) static size_t read_short_rows(struct unpacker *in, struct row *rows,
                                                        size_t count)
{
    enum { ITEMS = 5 };
    const uint8_t *at = (const uint8_t *)in->rest.data, *end = at + in->rest.size;
    struct row *row = rows;
    const struct row *last =
        rows + (count < in->items_left / ITEMS ? count : in->items_left / ITEMS);
    for (const uint8_t *next; row < last && (next = plain_short_row(at, end, row)); row++)
        at = next;
    in->rest = (struct text){(const char *)at, (size_t)(end - at)};
    in->items_left -= ITEMS * (size_t)(row - rows);
    return (size_t)(row - rows);
}

/* Reads rows for as long as they are plain, and returns how many. Its copies of the reader's fields
 * stay in registers, where a row's bytes could otherwise alias them. */
static size_t read_plain_rows(struct unpacker *in, struct row *rows, size_t count)
{
    size_t done = read_short_rows(in, rows, count);
    struct text rest = in->rest;
    size_t items_left = in->items_left;
    for (size_t items = 0; done < count && items_left >= PLAIN_ROW_ITEMS_MAX &&
                           (items = plain_row_read(&rest, &rows[done]));
         done++)
        items_left -= items;
    in->rest = rest;
    in->items_left = items_left;
    return done;
}

/* Reads the list at the front of `in`. Its heading is believed only as far as bytes follow it. */
static enum unpack_result unpack_rows(struct unpacker *in, struct value *entities)
{
    struct packed_rows *packed = arena_take(in->arena, 1, sizeof *packed);
    *packed = (struct packed_rows){.bytes = in->rest};
    *entities = (struct value){.type = VALUE_BYTES, .is_packed = true, .packed = &packed->bytes};
    enum unpack_result result = unpack_heading(in, VALUE_LIST, &packed->count);
    if (result == UNPACK_OK && packed->count <= BATCH_ROWS_MAX && packed->count <= in->rest.size)
        packed->rows = arena_take(in->arena, packed->count, sizeof *packed->rows);
    struct row unkept;
    for (size_t i = 0; i < packed->count && result == UNPACK_OK;) {
        struct row *row = packed->rows ? &packed->rows[i] : &unkept;
        size_t plain = read_plain_rows(in, row, packed->rows ? packed->count - i : 1);
        i += plain ? plain : 1;
        struct value tree;
        if (!plain && (result = unpack_next(in, 2, &tree)) == UNPACK_OK)
            read_tree(&tree, in->arena, row);
    }
    packed->bytes.size -= in->rest.size;
    return result;
}

/* Leaves `entities` packed if it is a list; `*has_packed` then says so. */
static enum unpack_result unpack_pairs(struct unpacker *in, struct value *map, bool *has_packed)
{
    size_t count = 0;
    enum unpack_result result = unpack_heading(in, VALUE_MAP, &count);
    *map = value_sized_map(in->arena, result == UNPACK_OK ? count : 0);
    for (struct value *pair = map->items; pair < map->items + 2 * (size_t)map->count; pair += 2) {
        result = unpack_next(in, 1, &pair[0]);
        if (result != UNPACK_OK)
            break;
        if (!*has_packed && text_equal(value_text(&pair[0]), TEXT("entities")) &&
            unpack_is_next(in, VALUE_LIST)) {
            result = unpack_rows(in, &pair[1]);
            *has_packed = true;
        } else {
            result = unpack_next(in, 1, &pair[1]);
        }
        if (result != UNPACK_OK)
            break;
    }
    return result;
}

enum unpack_result rows_unpack_request(struct text *bytes, struct arena *arena,
                                       struct value *request)
{
    struct unpacker in = unpacker_of(*bytes, UNPACK_ITEMS_MAX, arena);
    bool has_packed = false;
    if (unpack_is_next(&in, VALUE_MAP)) {
        enum unpack_result result = unpack_pairs(&in, request, &has_packed);
        /* To other ops, `entities` is a filter. */
        if (result != UNPACK_OK || !has_packed ||
            text_equal(value_text(value_find(request, "op")), TEXT("positions"))) {
            *bytes = in.rest;
            return result;
        }
    }
    return unpack_value(bytes, UNPACK_ITEMS_MAX, arena, request);
}

enum unpack_result rows_unpack_positions(struct text bytes, struct arena *arena,
                                         struct value *request)
{
    struct unpacker in = unpacker_of(bytes, UNPACK_ITEMS_MAX, arena);
    return unpack_is_next(&in, VALUE_MAP) ? unpack_pairs(&in, request, &(bool){false})
                                          : UNPACK_MALFORMED;
}

static const struct packed_rows *packed_of(const struct value *entities)
{
    return CONTAINER_OF(entities->packed, struct packed_rows, bytes);
}

bool rows_count(const struct value *entities, size_t *count)
{
    *count = entities->is_packed ? packed_of(entities)->count : value_length(entities);
    return entities->is_packed || entities->type == VALUE_LIST;
}

const struct row *rows_read(const struct value *entities, struct arena *arena)
{
    if (entities->is_packed)
        return packed_of(entities)->rows;
    struct row *rows = arena_take(arena, entities->count, sizeof *rows);
    for (size_t i = 0; i < entities->count; i++)
        read_tree(&entities->items[i], arena, &rows[i]);
    return rows;
}
