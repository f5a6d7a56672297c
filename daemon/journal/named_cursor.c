#include "daemon/journal/named_cursor.h"

#include <stdlib.h>

#include "lib/base/memory.h"

static struct text name_key(const void *cursor)
{
    return text_of(((const struct named_cursor *)cursor)->name);
}

static void free_cursor(struct named_cursor *cursor)
{
    free(cursor->name);
    free(cursor);
}

struct named_cursor *cursor_set_find(const struct cursor_set *set, struct text name)
{
    return map_find(&set->by_name, name);
}

bool cursor_set_put(struct cursor_set *set, struct text name, uint64_t seq)
{
    struct named_cursor *cursor = cursor_set_find(set, name);
    bool is_change = !cursor || cursor->seq != seq;
    if (!cursor) {
        cursor = memory_new(1, sizeof *cursor);
        cursor->name = memory_copy(name.data, name.size);
        set->by_name.key_of = name_key;
        map_add(&set->by_name, cursor);
    }
    cursor->seq = seq;
    return is_change;
}

bool cursor_set_remove(struct cursor_set *set, struct text name)
{
    struct named_cursor *cursor = cursor_set_find(set, name);
    if (!cursor)
        return false;
    map_remove(&set->by_name, cursor);
    free_cursor(cursor);
    return true;
}

void cursor_set_free(struct cursor_set *set)
{
    size_t iter = 0;
    for (struct named_cursor *cursor; (cursor = map_next(&set->by_name, &iter));)
        free_cursor(cursor);
    map_free(&set->by_name);
}
