#include "lib/base/map.h"

#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/base/memory.h"

enum { SMALLEST_CAPACITY = 8 };

struct map_slot {
    uint64_t hash;
    const void *item;
};

/* The library's only global: written once, before main(). */
static unsigned char secret[XXH3_SECRET_DEFAULT_SIZE];

__attribute__((constructor)) static void draw_secret(void)
{
    if (getentropy(secret, sizeof secret) != 0)
        abort();
}

static uint64_t hash_of(struct text key)
{
    return XXH3_64bits_withSecret(key.data, key.size, secret, sizeof secret);
}

static void place(struct map *map, struct map_slot slot)
{
    size_t mask = map->capacity - 1;
    size_t at = slot.hash & mask;
    while (map->slots[at].item)
        at = (at + 1) & mask;
    map->slots[at] = slot;
}

static void resize(struct map *map, size_t capacity)
{
    struct map old = *map;
    map->slots = memory_new(capacity, sizeof *map->slots);
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].item)
            place(map, old.slots[i]);
    free(old.slots);
}

struct text map_string_key(const void *item)
{
    return text_of(item);
}

struct text map_number_key(const void *item)
{
    return (struct text){item, sizeof(uint64_t)};
}

void map_free(struct map *map)
{
    free(map->slots);
    *map = (struct map){.key_of = map->key_of};
}

void *map_find(const struct map *map, struct text key)
{
    if (map->count == 0)
        return NULL;
    uint64_t hash = hash_of(key);
    size_t mask = map->capacity - 1;
    for (size_t at = hash & mask; map->slots[at].item; at = (at + 1) & mask)
        if (map->slots[at].hash == hash && text_equal(map->key_of(map->slots[at].item), key))
            return (void *)map->slots[at].item;
    return NULL;
}

void map_add(struct map *map, const void *item)
{
    if (++map->count * 4 > map->capacity * 3)
        resize(map, map->capacity ? map->capacity * 2 : SMALLEST_CAPACITY);
    place(map, (struct map_slot){hash_of(map->key_of(item)), item});
}

void map_remove(struct map *map, const void *item)
{
    size_t mask = map->capacity - 1;
    size_t hole = hash_of(map->key_of(item)) & mask;
    while (map->slots[hole].item != item)
        hole = (hole + 1) & mask;
    /* Later items of the same run move up, unless that would put them before their home slot. */
    for (size_t at = (hole + 1) & mask; map->slots[at].item; at = (at + 1) & mask) {
        if (((at - map->slots[at].hash) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].item = NULL;
    if (--map->count * 8 < map->capacity && map->capacity > SMALLEST_CAPACITY)
        resize(map, map->capacity / 2);
}

void *map_next(const struct map *map, size_t *cursor)
{
    while (*cursor < map->capacity)
        if (map->slots[(*cursor)++].item)
            return (void *)map->slots[*cursor - 1].item;
    return NULL;
}
