#include "lib/base/value.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "lib/base/memory.h"

static bool is_whole(double real)
{
    return fabs(real) <= 0x1p53 && real == floor(real);
}

const struct value *value_find(const struct value *map, const char *key)
{
    struct text wanted = text_of(key);
    for (size_t i = value_is(map, VALUE_MAP) ? map->count : 0; i-- > 0;)
        if (map->items[2 * i].type == VALUE_TEXT &&
            text_equal(value_text(&map->items[2 * i]), wanted))
            return &map->items[2 * i + 1];
    return NULL;
}

bool value_number(const struct value *value, double *number)
{
    if (value_is(value, VALUE_REAL))
        *number = value->real;
    else if (value_is(value, VALUE_UNSIGNED))
        *number = (double)value->natural;
    else if (value_is(value, VALUE_NEGATIVE))
        *number = (double)value->negative;
    else
        return false;
    return true;
}

bool value_natural(const struct value *value, uint64_t *natural)
{
    if (value_is(value, VALUE_UNSIGNED))
        *natural = value->natural;
    else if (value_is(value, VALUE_REAL) && value->real >= 0 && is_whole(value->real))
        *natural = (uint64_t)value->real;
    else
        return false;
    return true;
}

struct text value_name(const struct value *value, struct arena *arena)
{
    char digits[24];
    if (value_is(value, VALUE_UNSIGNED))
        snprintf(digits, sizeof digits, "%" PRIu64, value->natural);
    else if (value_is(value, VALUE_NEGATIVE))
        snprintf(digits, sizeof digits, "%" PRId64, value->negative);
    else if (value_is(value, VALUE_REAL) && is_whole(value->real))
        snprintf(digits, sizeof digits, "%" PRId64, (int64_t)value->real);
    else
        return value_text(value);
    return arena_copy(arena, text_of(digits));
}

struct value value_of_bool(bool truth)
{
    return (struct value){.type = VALUE_BOOL, .truth = truth};
}

struct value value_of_natural(uint64_t natural)
{
    return (struct value){.type = VALUE_UNSIGNED, .natural = natural};
}

struct value value_of_real(double real)
{
    return (struct value){.type = VALUE_REAL, .real = real};
}

struct value value_of_text(struct text text)
{
    return (struct value){.type = text.data ? VALUE_TEXT : VALUE_NIL,
                          .count = (uint32_t)text.size,
                          .data = text.data};
}

struct value value_new_list(struct arena *arena, size_t count)
{
    struct value *items = arena_take(arena, count, sizeof *items);
    memset(items, 0, count * sizeof *items);
    return (struct value){.type = VALUE_LIST, .count = (uint32_t)count, .items = items};
}

struct value value_sized_map(struct arena *arena, size_t pairs)
{
    struct value *items = value_new_list(arena, 2 * pairs).items;
    return (struct value){.type = VALUE_MAP, .count = (uint32_t)pairs, .items = items};
}

/* What the items of a map that can grow lie in. */
struct growing_map {
    struct arena *arena;
    size_t capacity; /* in pairs */
    struct value items[];
};

static struct value *take_pairs(struct arena *arena, size_t capacity)
{
    struct growing_map *room =
        arena_take(arena, 1, sizeof *room + 2 * capacity * sizeof *room->items);
    room->arena = arena;
    room->capacity = capacity;
    return room->items;
}

struct value value_new_map(struct arena *arena)
{
    return (struct value){.type = VALUE_MAP, .can_grow = true, .items = take_pairs(arena, 4)};
}

void value_put_pair(struct value *map, struct value key, struct value value)
{
    assert(map->can_grow);
    const struct growing_map *room = CONTAINER_OF(map->items, struct growing_map, items);
    if (map->count == room->capacity)
        map->items = memcpy(take_pairs(room->arena, 2 * room->capacity), room->items,
                            2 * room->capacity * sizeof *room->items);
    struct value *pair = &map->items[2 * (size_t)map->count++];
    pair[0] = key;
    pair[1] = value;
}

void value_put(struct value *map, const char *key, struct value value)
{
    value_put_pair(map, value_of_text(text_of(key)), value);
}

struct value value_copy(const struct value *value, struct arena *arena)
{
    struct value copy = *value;
    copy.can_grow = false;
    if (value->type == VALUE_TEXT || value->type == VALUE_BYTES) {
        copy.data = arena_copy(arena, (struct text){value->data, value->count}).data;
    } else if (value->type == VALUE_LIST || value->type == VALUE_MAP) {
        size_t count = (size_t)value->count * (value->type == VALUE_MAP ? 2 : 1);
        copy.items = arena_take(arena, count, sizeof *copy.items);
        for (size_t i = 0; i < count; i++)
            copy.items[i] = value_copy(&value->items[i], arena);
    }
    return copy;
}
