/* Factions, kinds and labels, stored once for all the entities that bear them. */
#ifndef LIB_ENGINE_NAME_H
#define LIB_ENGINE_NAME_H

#include <stdint.h>

#include "lib/base/map.h"

struct name {
    uint32_t uses;
    uint8_t size;
    char data[];
};

/* The map_key_fn of a table of names. */
struct text name_key(const void *name);

/* Makes `*name` the table's name for `text`, or NULL for empty text, and lets go of the one that it
 * was. A name is freed when its last user lets go. */
void name_assign(struct map *table, struct name **name, struct text text);

static inline struct text name_text(const struct name *name)
{
    return name ? (struct text){name->data, name->size} : (struct text){0};
}

#endif
