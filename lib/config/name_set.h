/* A zone's lists of ids, kinds and factions. */
#ifndef LIB_CONFIG_NAME_SET_H
#define LIB_CONFIG_NAME_SET_H

#include "lib/base/map.h"
#include "lib/base/problems.h"

/* Distinct names in the order written, and a map of the same strings. Empty when zeroed. */
struct name_set {
    const char **names;
    size_t count;
    struct map lookup;
};

static inline bool name_set_has(const struct name_set *set, struct text name)
{
    return set->count > 0 && map_find(&set->lookup, name);
}

/* Adds the names of a list, which may be NULL, copying them to `arena`. Errors call the list
 * `label` and a name in it `item_label`. */
void name_set_add_list(struct name_set *set, const struct value *list, const char *label,
                       const char *item_label, struct arena *arena, struct problems *problems);

void name_set_subtract(struct name_set *set, const struct name_set *unwanted);

/* The first name of `set` that `other` has too, or NULL. */
const char *name_set_first_shared(const struct name_set *set, const struct name_set *other);

/* The order does not count. */
bool name_set_equal(const struct name_set *a, const struct name_set *b);

/* A list that borrows the names. */
struct value name_set_to_value(const struct name_set *set, struct arena *arena);

/* Frees what is not in the arena. */
void name_set_free(struct name_set *set);

#endif
