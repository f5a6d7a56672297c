#include "lib/engine/name.h"

#include <stdlib.h>

#include "lib/base/memory.h"

struct text name_key(const void *name)
{
    return name_text(name);
}

void name_assign(struct map *table, struct name **name, struct text text)
{
    struct name *old = *name;
    if (text_equal(name_text(old), text))
        return;
    *name = text.size ? map_find(table, text) : NULL;
    if (text.size && !*name) {
        *name = memory_new(1, sizeof **name + text.size);
        (*name)->size = (uint8_t)text.size;
        memcpy((*name)->data, text.data, text.size);
        map_add(table, *name);
    }
    if (*name)
        (*name)->uses++;
    if (old && --old->uses == 0) {
        map_remove(table, old);
        free(old);
    }
}
