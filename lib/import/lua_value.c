#include "lib/import/lua_value.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/suggest.h"

/* A table with no more entries than this is searched in order. */
#define SMALL_TABLE_MAX 16
/* Joined strings are only wanted as names, and a loop could double one without end. */
#define JOINED_BYTES_MAX 256

void lua_heap_free(struct lua_heap *heap)
{
    for (size_t i = 0; i < heap->tables.count; i++)
        map_free(&heap->tables.items[i]->by_key);
    free(heap->tables.items);
}

struct lua_value lua_number(double number)
{
    return (struct lua_value){.type = isfinite(number) ? LUA_NUMBER : LUA_UNKNOWN,
                              .number = number};
}

struct lua_value lua_string(struct text text)
{
    return (struct lua_value){.type = LUA_STRING, .text = text};
}

static struct lua_value lua_bool(bool truth)
{
    return (struct lua_value){.type = LUA_BOOL, .truth = truth};
}

static struct text entry_key(const void *entry)
{
    return ((const struct lua_entry *)entry)->key;
}

struct lua_value lua_new_table(struct lua_heap *heap, struct place place)
{
    struct lua_table *table = arena_take(heap->arena, 1, sizeof *table);
    *table = (struct lua_table){.place = place, .by_key.key_of = entry_key};
    *ARRAY_ADD(&heap->tables) = table;
    return (struct lua_value){.type = LUA_TABLE, .place = place, .table = table};
}

/* A number's key is its bytes. No string can equal those of an index, which include a zero. */
static struct text key_bytes(const struct lua_value *key)
{
    if (key->type == LUA_NUMBER)
        return (struct text){(const char *)&key->number, sizeof key->number};
    return key->type == LUA_STRING ? key->text : (struct text){0};
}

static struct lua_entry *find_entry(const struct lua_table *table, struct text key)
{
    if (table->entry_count > SMALL_TABLE_MAX)
        return map_find(&table->by_key, key);
    struct lua_entry *entry = table->first;
    while (entry && !text_equal(entry->key, key))
        entry = entry->next;
    return entry;
}

struct lua_entry *lua_entry(struct lua_heap *heap, struct lua_table *table, struct lua_value key)
{
    if (key.type != LUA_NUMBER && key.type != LUA_STRING)
        return NULL;
    struct lua_entry *entry = find_entry(table, key_bytes(&key));
    if (entry)
        return entry;
    entry = arena_take(heap->arena, 1, sizeof *entry);
    *entry = (struct lua_entry){.key = key_bytes(&key)};
    if (key.type == LUA_NUMBER) {
        entry->key = arena_copy(heap->arena, entry->key);
        entry->index = key.number >= 1 && key.number < 1e9 ? (size_t)key.number : 0;
    }
    *(table->last ? &table->last->next : &table->first) = entry;
    table->last = entry;
    heap->entry_count++;
    if (++table->entry_count == SMALL_TABLE_MAX + 1)
        for (struct lua_entry *each = table->first; each; each = each->next)
            map_add(&table->by_key, each);
    else if (table->entry_count > SMALL_TABLE_MAX)
        map_add(&table->by_key, entry);
    return entry;
}

void lua_store(const struct lua_table *table, struct lua_entry *entry, struct lua_value value)
{
    entry->value = value;
    if (value.type == LUA_TABLE && !value.table->parent_entry) {
        value.table->parent = table;
        value.table->parent_entry = entry;
    }
}

/* Such as `.x`, `.xy` or `[1]`. */
static struct lua_value index_vector(struct lua_value vector, struct lua_value key)
{
    if (key.type == LUA_NUMBER && key.number >= 1 && key.number <= vector.axis_count)
        return lua_number(vector.axes[(size_t)key.number - 1]);
    if (key.type != LUA_STRING || key.text.size == 0 || key.text.size > 4)
        return key.type == LUA_UNKNOWN ? key : (struct lua_value){0};
    static const char names[4] = {'x', 'y', 'z', 'w'};
    struct lua_value part = {.type = LUA_VECTOR, .place = vector.place};
    for (size_t i = 0; i < key.text.size; i++) {
        const char *name = memchr(names, key.text.data[i], vector.axis_count);
        if (!name)
            return (struct lua_value){0};
        part.axes[part.axis_count++] = vector.axes[name - names];
    }
    return part.axis_count == 1 ? lua_number(part.axes[0]) : part;
}

struct lua_value lua_index(struct lua_value container, struct lua_value key)
{
    if (container.type == LUA_VECTOR)
        return index_vector(container, key);
    if (container.type != LUA_TABLE || (key.type != LUA_NUMBER && key.type != LUA_STRING))
        return LUA_UNKNOWN_VALUE;
    const struct lua_entry *entry = find_entry(container.table, key_bytes(&key));
    if (entry)
        return entry->value;
    return (struct lua_value){.type = container.table->is_partial ? LUA_UNKNOWN : LUA_NIL};
}

struct lua_value lua_item(struct lua_value container, size_t index)
{
    return lua_index(container, lua_number((double)index));
}

struct lua_value lua_member(struct lua_value table, const char *name)
{
    if (table.type != LUA_TABLE)
        return (struct lua_value){0};
    const struct lua_entry *entry = find_entry(table.table, text_of(name));
    if (entry)
        return entry->value;
    entry = table.table->first;
    for (size_t i = 0; entry && i < 4 * SMALL_TABLE_MAX; i++, entry = entry->next)
        if (text_is_ignoring_case(entry->key, name))
            return entry->value;
    return (struct lua_value){0};
}

size_t lua_length(struct lua_value value)
{
    if (value.type != LUA_TABLE)
        return 0;
    struct lua_table *table = value.table;
    while (table->length && lua_item(value, table->length).type == LUA_NIL)
        table->length--;
    for (;; table->length++) {
        struct lua_value key = lua_number((double)table->length + 1);
        const struct lua_entry *entry = find_entry(table, key_bytes(&key));
        if (!entry || entry->value.type == LUA_NIL)
            return table->length;
    }
}

double lua_to_number(struct lua_value value)
{
    char digits[64] = {0}, *end;
    if (value.type != LUA_STRING || value.text.size == 0 || value.text.size >= sizeof digits)
        return value.type == LUA_NUMBER ? value.number : NAN;
    memcpy(digits, value.text.data, value.text.size);
    double number = strtod(digits, &end);
    return *end ? NAN : number;
}

struct text lua_to_text(struct lua_value value, struct arena *arena)
{
    if (value.type != LUA_NUMBER)
        return value.type == LUA_STRING ? value.text : (struct text){0};
    char digits[32];
    snprintf(digits, sizeof digits, "%.14g", value.number);
    return arena_copy(arena, text_of(digits));
}

static struct lua_value join(struct text a, struct text b, struct arena *arena)
{
    if (!a.data || !b.data || a.size + b.size > JOINED_BYTES_MAX)
        return LUA_UNKNOWN_VALUE;
    char *joined = arena_take(arena, a.size + b.size + 1, 1);
    memcpy(joined, a.data, a.size);
    memcpy(joined + a.size, b.data, b.size);
    return lua_string((struct text){joined, a.size + b.size});
}

static double calculate(struct text sign, double a, double b)
{
    switch (sign.data[0]) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return sign.size == 1 ? a / b : floor(a / b);
    case '%':
        return a - floor(a / b) * b;
    case '^':
        return isnan(a + b) ? NAN : pow(a, b);
    default:
        return NAN;
    }
}

static struct lua_value compare(struct text sign, struct lua_value a, struct lua_value b)
{
    bool is_equality = sign.data[0] == '=' || sign.data[0] == '~';
    if (a.type == LUA_NUMBER && b.type == LUA_NUMBER && !is_equality)
        return lua_bool(a.number == b.number ? sign.size == 2
                                             : (a.number < b.number) == (sign.data[0] == '<'));
    if (!is_equality || a.type == LUA_UNKNOWN || b.type == LUA_UNKNOWN ||
        (a.type == b.type && a.type >= LUA_VECTOR))
        return LUA_UNKNOWN_VALUE;
    bool is_equal =
        a.type == b.type &&
        (a.type == LUA_BOOL ? a.truth == b.truth : text_equal(key_bytes(&a), key_bytes(&b)));
    return lua_bool(is_equal == (sign.data[0] == '='));
}

struct lua_value lua_binary(struct text sign, struct lua_value a, struct lua_value b,
                            struct arena *arena)
{
    if (text_is(sign, "and") || text_is(sign, "or"))
        return a.type == LUA_UNKNOWN || lua_is_false(a) == text_is(sign, "and") ? a : b;
    if (text_is(sign, ".."))
        return join(lua_to_text(a, arena), lua_to_text(b, arena), arena);
    if (sign.size == 1 ? strchr("<>", sign.data[0]) != NULL : sign.data[1] == '=')
        return compare(sign, a, b);
    if (a.type != LUA_VECTOR && b.type != LUA_VECTOR)
        return lua_number(calculate(sign, lua_to_number(a), lua_to_number(b)));
    if (a.type == b.type && a.axis_count != b.axis_count)
        return LUA_UNKNOWN_VALUE;
    struct lua_value result = a.type == LUA_VECTOR ? a : b;
    for (size_t i = 0; i < result.axis_count; i++)
        result.axes[i] = calculate(sign, a.type == LUA_VECTOR ? a.axes[i] : lua_to_number(a),
                                   b.type == LUA_VECTOR ? b.axes[i] : lua_to_number(b));
    return result;
}

struct lua_value lua_unary(struct text sign, struct lua_value a)
{
    if (text_is(sign, "-"))
        return lua_binary(TEXT("*"), a, lua_number(-1), NULL);
    if (text_is(sign, "not") && a.type != LUA_UNKNOWN)
        return lua_bool(lua_is_false(a));
    if (text_is(sign, "#") && a.type == LUA_TABLE && !a.table->is_partial)
        return lua_number((double)lua_length(a));
    if (!text_is(sign, "#") || a.type != LUA_VECTOR)
        return LUA_UNKNOWN_VALUE;
    double length = 0;
    for (size_t i = 0; i < a.axis_count; i++)
        length = hypot(length, a.axes[i]);
    return lua_number(length);
}

struct lua_value lua_vector(const struct lua_value *arguments, size_t count, unsigned axis_count)
{
    struct lua_value vector = {.type = LUA_VECTOR};
    for (size_t i = 0; i < count; i++) {
        bool is_vector = arguments[i].type == LUA_VECTOR;
        for (size_t j = 0; j < (is_vector ? arguments[i].axis_count : 1) && vector.axis_count < 4;
             j++)
            vector.axes[vector.axis_count++] =
                is_vector ? arguments[i].axes[j] : lua_to_number(arguments[i]);
    }
    /* One number stands for all of them. */
    for (size_t i = vector.axis_count; i < axis_count; i++)
        vector.axes[i] = vector.axis_count == 1 ? vector.axes[0] : NAN;
    if (axis_count)
        vector.axis_count = axis_count;
    return vector.axis_count >= 2 ? vector : LUA_UNKNOWN_VALUE;
}
