#include "lib/config/name_set.h"

#include "lib/config/field.h"

void name_set_add_list(struct name_set *set, const struct value *list, const char *label,
                       const char *item_label, struct arena *arena, struct problems *problems)
{
    struct field_list added = field_names(list, label, problems);
    if (added.count == 0)
        return;
    const char **names = arena_take(arena, set->count + added.count, sizeof *names);
    for (size_t i = 0; i < set->count; i++)
        names[i] = set->names[i];
    set->names = names;
    set->lookup.key_of = map_string_key;
    for (size_t i = 0; i < added.count; i++) {
        const char *name = field_name(&added.items[i], item_label, arena, problems);
        if (name && !name_set_has(set, text_of(name))) {
            map_add(&set->lookup, name);
            names[set->count++] = name;
        }
    }
}

void name_set_subtract(struct name_set *set, const struct name_set *unwanted)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (name_set_has(unwanted, text_of(set->names[i])))
            map_remove(&set->lookup, set->names[i]);
        else
            set->names[kept++] = set->names[i];
    }
    set->count = kept;
}

const char *name_set_first_shared(const struct name_set *set, const struct name_set *other)
{
    for (size_t i = 0; i < set->count; i++)
        if (name_set_has(other, text_of(set->names[i])))
            return set->names[i];
    return NULL;
}

bool name_set_equal(const struct name_set *a, const struct name_set *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = name_set_has(b, text_of(a->names[i]));
    return equal;
}

struct value name_set_to_value(const struct name_set *set, struct arena *arena)
{
    struct value list = value_new_list(arena, set->count);
    for (size_t i = 0; i < set->count; i++)
        list.items[i] = value_of_text(text_of(set->names[i]));
    return list;
}

void name_set_free(struct name_set *set)
{
    map_free(&set->lookup);
}
