/* Factions, kinds and labels, stored once for all the entities that bear them. */
#ifndef LIB_ENGINE_INTERN_H
#define LIB_ENGINE_INTERN_H

#include <stdint.h>

#include "lib/base/map.h"

/* `data` has the bytes as they came, to which rows are compared, then any repaired form. */
struct interned {
    uint32_t uses;
    uint8_t size, repaired_size;
    char data[];
};

/* The map_key_fn of a table of names. */
struct text intern_key(const void *name);

/* Makes `*name` the table's name for `text`, of at most 255 bytes, or NULL for empty text. Releases
 * the one that it was, which is freed with its last user. */
void intern_assign(struct map *table, struct interned **name, struct text text);

static inline struct text intern_text(const struct interned *name)
{
    return name ? (struct text){name->data, name->size} : (struct text){0};
}

/* As UTF-8 of at most TEXT_NAME_MAX bytes: bad bytes are U+FFFD, and it is cut at a character. */
static inline struct text intern_repaired(const struct interned *name)
{
    return name && name->repaired_size ? (struct text){name->data + name->size, name->repaired_size}
                                       : intern_text(name);
}

#endif
