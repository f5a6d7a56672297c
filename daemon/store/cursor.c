#include "daemon/store/cursor.h"

#include <stdlib.h>
#include <string.h>

struct cursor *cursor_find(const struct cursor_set *set, const char *name)
{
    for (size_t i = 0; i < set->list.count; i++)
        if (strcmp(set->list.items[i].name, name) == 0)
            return &set->list.items[i];
    return NULL;
}

void cursor_put(struct cursor_set *set, const char *name, uint64_t seq)
{
    struct cursor *cursor = cursor_find(set, name);
    set->has_changed |= !cursor || cursor->seq != seq;
    if (cursor)
        cursor->seq = seq;
    else
        *ARRAY_ADD(&set->list) = (struct cursor){memory_copy_string(name), seq};
}

void cursor_remove(struct cursor_set *set, size_t index)
{
    struct cursor *cursor = &set->list.items[index];
    free(cursor->name);
    memmove(cursor, cursor + 1, (--set->list.count - index) * sizeof *cursor);
    set->has_changed = true;
}

void cursor_set_free(struct cursor_set *set)
{
    for (size_t i = 0; i < set->list.count; i++)
        free(set->list.items[i].name);
    free(set->list.items);
    *set = (struct cursor_set){0};
}
