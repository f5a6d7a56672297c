#include "lib/recording/batch_delta.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* The bits of a batch's first byte. */
enum { HAS_TIME = 1, HAS_DATE = 2, IS_FULL = 4, HAS_RUN = 8, HAS_NEW_RUN = 16 };

/* The bits of a row's first byte say what follows. The lowest three are for its coordinates. */
enum { HAS_HEADING = 8, HAS_DETAILS = 16, HAS_INDEX = 32, HAS_FAULT = 64 };

/* The low bits of a number's code say how the rest differs from the number before it. */
enum number_form { AS_THOUSANDTHS, AS_FLOAT_THOUSANDTHS, AS_FLOAT_BITS, AS_DOUBLE, FORM_BITS = 2 };

enum {
    NUMBER_BYTES_MAX = 1 + VARINT_BYTES_MAX,
    ROW_BYTES_MAX = 3 + 2 * VARINT_BYTES_MAX + 4 * (1 + UINT8_MAX) + 4 * NUMBER_BYTES_MAX,
};

_Static_assert(ROW_BAD_ID == 2 && ROW_OVER_SHARE == 9, "the numbers of row faults are stored");

/* An entity's last valid row. */
struct known_row {
    struct row row;
    struct known_row *next; /* whose row came next last time */
    uint32_t index;
    uint8_t key_size;
    char key[]; /* a zero and the id's text, or a one and its number */
};

void batch_delta_free(struct batch_delta *delta)
{
    free(delta->rows.items);
    free(delta->read_rows.items);
    free(delta->read_ids.items);
    map_free(&delta->by_id);
    arena_free(&delta->arena);
    *delta = (struct batch_delta){0};
}

static int64_t thousandths(double number)
{
    return fabs(number) < 1e12 ? (int64_t)(number * 1000 + copysign(0.5, number)) : 0;
}

static uint32_t float_bits(double number)
{
    float single = fabs(number) <= FLT_MAX ? (float)number : 0;
    uint32_t bits = 0;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

static double float_of_bits(uint32_t bits)
{
    float single = 0;
    memcpy(&single, &bits, sizeof single);
    return single;
}

static bool is_same(double a, double b)
{
    return bits_of_double(a) == bits_of_double(b);
}

static char *put_number(char *at, double before, double number)
{
    int64_t whole = thousandths(number);
    uint64_t step = zigzag((uint64_t)(whole - thousandths(before))) << FORM_BITS;
    double rounded = (double)whole / 1000;
    if (is_same((float)rounded, number))
        return varint_put(at, step | AS_FLOAT_THOUSANDTHS);
    if (is_same(rounded, number))
        return varint_put(at, step | AS_THOUSANDTHS);
    if (is_same(float_of_bits(float_bits(number)), number))
        return varint_put(at, zigzag((uint64_t)float_bits(number) - float_bits(before))
                                      << FORM_BITS |
                                  AS_FLOAT_BITS);
    *at++ = AS_DOUBLE;
    return varint_put(at, zigzag(bits_of_double(number) - bits_of_double(before)));
}

static double take_number(struct byte_reader *in, double before)
{
    uint64_t code = varint_take(in);
    uint64_t step = unzigzag(code >> FORM_BITS);
    double rounded = (double)(int64_t)((uint64_t)thousandths(before) + step) / 1000;
    switch (code & ((1 << FORM_BITS) - 1)) {
    case AS_THOUSANDTHS:
        return rounded;
    case AS_FLOAT_THOUSANDTHS:
        return (float)rounded;
    case AS_FLOAT_BITS:
        return float_of_bits((uint32_t)(float_bits(before) + step));
    default:
        return double_of_bits(bits_of_double(before) + unzigzag(varint_take(in)));
    }
}

static char *put_name(char *at, const char *name, uint8_t size)
{
    *at++ = (char)size;
    if (size)
        memcpy(at, name, size);
    return at + size;
}

static struct text known_key(const void *item)
{
    const struct known_row *known = item;
    return (struct text){known->key, known->key_size};
}

static struct text make_key(const struct row *row, char key[1 + UINT8_MAX])
{
    size_t size = row->id_size ? row->id_size : sizeof row->number;
    key[0] = (char)(row->id_size == 0);
    memcpy(key + 1, row->id_size ? row->id : (const char *)&row->number, size);
    return (struct text){key, 1 + size};
}

static struct known_row *add_known(struct batch_delta *delta, const struct row *row)
{
    char room[1 + UINT8_MAX];
    struct text key = make_key(row, room);
    struct known_row *known = arena_take(&delta->arena, 1, sizeof *known + key.size);
    *known = (struct known_row){.row.id_size = row->id_size,
                                .index = (uint32_t)delta->rows.count,
                                .key_size = (uint8_t)key.size};
    memcpy(known->key, key.data, key.size);
    if (row->id_size)
        known->row.id = known->key + 1;
    else
        known->row.number = row->number;
    *ARRAY_ADD(&delta->rows) = known;
    return known;
}

static bool is_same_name(const char *a, uint8_t a_size, const char *b, uint8_t b_size)
{
    return text_equal((struct text){a, a_size}, (struct text){b, b_size});
}

static bool has_same_id(const struct row *a, const struct row *b)
{
    return a->id_size == b->id_size &&
           (a->id_size ? memcmp(a->id, b->id, a->id_size) == 0 : a->number == b->number);
}

static bool has_same_details(const struct row *a, const struct row *b)
{
    return a->has_height == b->has_height &&
           is_same_name(a->faction, a->faction_size, b->faction, b->faction_size) &&
           is_same_name(a->kind, a->kind_size, b->kind, b->kind_size) &&
           is_same_name(a->label, a->label_size, b->label, b->label_size);
}

static void keep_name(struct batch_delta *delta, const char **kept, uint8_t *kept_size,
                      struct text name)
{
    if (!text_equal((struct text){*kept, *kept_size}, name))
        *kept = arena_copy(&delta->arena, name).data;
    *kept_size = (uint8_t)name.size;
}

/* An index one past the last brings a new id. */
static char *put_index(struct batch_delta *delta, char *at, const struct row *row,
                       struct known_row **known)
{
    char room[1 + UINT8_MAX];
    *known = map_find(&delta->by_id, make_key(row, room));
    if (*known)
        return varint_put(at, (*known)->index);
    *known = add_known(delta, row);
    map_add(&delta->by_id, *known);
    at = put_name(varint_put(at, (*known)->index), row->id, row->id_size);
    return row->id_size ? at : varint_put(at, row->number);
}

static char *put_details(struct batch_delta *delta, char *at, const struct row *row,
                         struct row *last)
{
    last->has_height = row->has_height;
    keep_name(delta, &last->faction, &last->faction_size,
              (struct text){row->faction, row->faction_size});
    keep_name(delta, &last->kind, &last->kind_size, (struct text){row->kind, row->kind_size});
    keep_name(delta, &last->label, &last->label_size, (struct text){row->label, row->label_size});
    *at++ = (char)row->has_height;
    at = put_name(at, row->faction, row->faction_size);
    at = put_name(at, row->kind, row->kind_size);
    return put_name(at, row->label, row->label_size);
}

/* `*known` is the entity whose row is expected, and becomes this one. */
static char *put_row(struct batch_delta *delta, char *start, const struct row *row, uint8_t fault,
                     struct known_row **known)
{
    char *at = start + 1;
    unsigned flags = 0;
    if (!*known || !has_same_id(&(*known)->row, row)) {
        flags |= HAS_INDEX;
        at = put_index(delta, at, row, known);
    }
    if (fault) {
        *start = (char)(flags | HAS_FAULT);
        *at++ = (char)fault;
        return at;
    }
    struct row *last = &(*known)->row;
    if (!has_same_details(last, row)) {
        flags |= HAS_DETAILS;
        at = put_details(delta, at, row, last);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        if (is_same(last->pos[axis], row->pos[axis]))
            continue;
        flags |= 1U << axis;
        at = put_number(at, last->pos[axis], row->pos[axis]);
        last->pos[axis] = row->pos[axis];
    }
    if (isfinite(row->heading) ? last->heading != row->heading : last->heading != 0) {
        float heading = isfinite(row->heading) ? row->heading : 0;
        flags |= HAS_HEADING;
        at = put_number(at, last->heading, heading);
        last->heading = heading;
    }
    *start = (char)flags;
    return at;
}

static void write_text(struct buffer *out, struct text text)
{
    varint_append(out, text.size);
    buffer_append_text(out, text);
}

static void write_number(struct buffer *out, double *before, double number)
{
    char *at = buffer_reserve(out, NUMBER_BYTES_MAX);
    out->size += (size_t)(put_number(at, *before, number) - at);
    *before = number;
}

static void write_heading(struct batch_delta *delta, const struct batch *batch, struct buffer *out)
{
    bool has_new_run = batch->run.size && !text_equal(batch->run, delta->run);
    varint_append(out, (batch->has_time ? HAS_TIME : 0) | (batch->has_date ? HAS_DATE : 0) |
                           (batch->full ? IS_FULL : 0) | (batch->run.size ? HAS_RUN : 0) |
                           (has_new_run ? HAS_NEW_RUN : 0));
    if (batch->has_time)
        write_number(out, &delta->time, batch->time);
    if (batch->has_date)
        write_number(out, &delta->date, batch->date);
    if (has_new_run) {
        delta->run = arena_copy(&delta->arena, batch->run);
        write_text(out, batch->run);
    }
    varint_append(out, batch->gone_count);
    varint_append(out, batch->teleported_count);
    varint_append(out, batch->row_count);
    for (size_t i = 0; i < batch->gone_count; i++)
        write_text(out, batch->gone[i]);
    for (size_t i = 0; i < batch->teleported_count; i++)
        write_text(out, batch->teleported[i]);
}

void batch_delta_write(struct batch_delta *delta, const struct batch *batch,
                       const struct batch_result *result, struct buffer *out)
{
    static const struct row nameless = {0};
    delta->by_id.key_of = known_key;
    write_heading(delta, batch, out);
    size_t rejected = 0;
    struct known_row **known = &delta->first;
    for (size_t i = 0; i < batch->row_count; i++) {
        const struct row *row = &batch->rows[i];
        uint8_t fault = row->fault;
        if (result && rejected < result->rejected_count && result->rejected[rejected].index == i)
            fault = (uint8_t)result->rejected[rejected++].fault;
        char *at = buffer_reserve(out, ROW_BYTES_MAX);
        out->size +=
            (size_t)(put_row(delta, at, fault == ROW_BAD_ID ? &nameless : row, fault, known) - at);
        known = &(*known)->next;
    }
}

static struct text take_name(struct byte_reader *in, size_t size_max)
{
    uint8_t size = byte_take(in);
    in->is_damaged |= size > size_max;
    return bytes_take(in, size > size_max ? 0 : size);
}

static struct known_row *take_index(struct batch_delta *delta, struct byte_reader *in)
{
    uint64_t index = varint_take(in);
    if (index != delta->rows.count)
        return index < delta->rows.count ? delta->rows.items[index] : NULL;
    struct text id = take_name(in, TEXT_NAME_MAX);
    struct row row = {.id = id.data, .id_size = (uint8_t)id.size};
    if (id.size == 0)
        row.number = varint_take(in);
    return add_known(delta, &row);
}

static void take_row(struct batch_delta *delta, struct byte_reader *in, struct known_row **known)
{
    uint8_t flags = byte_take(in);
    if (flags & HAS_INDEX)
        *known = take_index(delta, in);
    uint8_t fault = flags & HAS_FAULT ? byte_take(in) : ROW_VALID;
    if (!*known || fault >= ROW_FAULT_COUNT) {
        in->is_damaged = true;
        return;
    }
    struct row *last = &(*known)->row;
    if (flags & HAS_DETAILS) {
        last->has_height = byte_take(in) != 0;
        keep_name(delta, &last->faction, &last->faction_size, take_name(in, TEXT_NAME_MAX));
        keep_name(delta, &last->kind, &last->kind_size, take_name(in, TEXT_NAME_MAX));
        keep_name(delta, &last->label, &last->label_size, take_name(in, UINT8_MAX));
    }
    for (unsigned axis = 0; axis < 3; axis++)
        if (flags & 1U << axis)
            last->pos[axis] = take_number(in, last->pos[axis]);
    if (flags & HAS_HEADING)
        last->heading = (float)float_of_bits(float_bits(take_number(in, last->heading)));
    struct row *row = ARRAY_ADD(&delta->read_rows);
    *row = *last;
    row->fault = fault;
}

static size_t take_count(struct byte_reader *in)
{
    uint64_t count = varint_take(in);
    in->is_damaged |= count > BATCH_ROWS_MAX;
    return in->is_damaged ? 0 : count;
}

void batch_delta_read(struct batch_delta *delta, struct byte_reader *in, struct batch *batch)
{
    uint8_t flags = byte_take(in);
    *batch = (struct batch){
        .has_time = flags & HAS_TIME, .has_date = flags & HAS_DATE, .full = flags & IS_FULL};
    if (batch->has_time)
        batch->time = delta->time = take_number(in, delta->time);
    if (batch->has_date)
        batch->date = delta->date = take_number(in, delta->date);
    if (flags & HAS_NEW_RUN)
        delta->run = arena_copy(&delta->arena, bytes_take(in, varint_take(in)));
    if (flags & HAS_RUN)
        batch->run = delta->run;
    in->is_damaged |=
        !isfinite(delta->time) || !isfinite(delta->date) || delta->run.size > TEXT_NAME_MAX;
    size_t gone_count = take_count(in);
    size_t id_count = gone_count + take_count(in);
    size_t row_count = take_count(in);
    delta->read_ids.count = delta->read_rows.count = 0;
    for (size_t i = 0; i < id_count && !in->is_damaged; i++)
        *ARRAY_ADD(&delta->read_ids) = bytes_take(in, varint_take(in));
    struct known_row **known = &delta->first;
    for (size_t i = 0; i < row_count && !in->is_damaged; i++) {
        take_row(delta, in, known);
        known = *known ? &(*known)->next : known;
    }
    if (in->is_damaged)
        return;
    batch->rows = delta->read_rows.items;
    batch->row_count = row_count;
    batch->gone = delta->read_ids.items;
    batch->gone_count = gone_count;
    batch->teleported = id_count ? delta->read_ids.items + gone_count : NULL;
    batch->teleported_count = id_count - gone_count;
}
