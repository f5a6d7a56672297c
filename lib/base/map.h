/* A hash table of items that carry their own text key. It owns neither items nor keys.
 *
 * Hashes depend on a secret drawn when the process starts, so clients cannot choose keys that
 * collide. It follows that the order of iteration is random: nothing visible may depend on it. */
#ifndef LIB_BASE_MAP_H
#define LIB_BASE_MAP_H

#include "lib/base/text.h"

typedef struct text map_key_fn(const void *item);

/* Start one as `(struct map){.key_of = ...}`. */
struct map {
    map_key_fn *key_of;
    struct map_slot *slots;
    size_t count, capacity;
};

/* For items that are C strings, and so their own keys. */
struct text map_string_key(const void *item);

/* For items that begin with a uint64_t, which is their key. */
struct text map_number_key(const void *item);

/* Leaves the map empty and usable. */
void map_free(struct map *map);

/* Returns NULL where there is none. */
void *map_find(const struct map *map, struct text key);

/* Requires that no item has the same key. */
void map_add(struct map *map, const void *item);

/* Requires that the item is in the map. The table shrinks as it empties. */
void map_remove(struct map *map, const void *item);

/* Each item in turn, from `*cursor` = 0, then NULL. The map must not change meanwhile. */
void *map_next(const struct map *map, size_t *cursor);

#endif
