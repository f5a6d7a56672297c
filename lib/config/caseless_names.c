#include "lib/config/caseless_names.h"

#include <stdlib.h>
#include <unicase.h>

struct folded_name {
    struct text folded;
    const char *name;
};

static struct text folded_key(const void *entry)
{
    return ((const struct folded_name *)entry)->folded;
}

struct text name_fold_case(struct text name, struct arena *arena)
{
    size_t size = 0;
    uint8_t *folded = u8_casefold((const uint8_t *)name.data, name.size, NULL, NULL, NULL, &size);
    struct text copy = folded ? arena_copy(arena, (struct text){(char *)folded, size}) : name;
    free(folded);
    return copy;
}

void caseless_names_add(struct caseless_names *names, struct text name)
{
    if (caseless_names_find(names, name))
        return;
    struct folded_name *entry = arena_take(&names->arena, 1, sizeof *entry);
    name = arena_copy(&names->arena, name);
    *entry = (struct folded_name){name_fold_case(name, &names->arena), name.data};
    names->by_folded.key_of = folded_key;
    map_add(&names->by_folded, entry);
}

const char *caseless_names_find(const struct caseless_names *names, struct text name)
{
    if (names->by_folded.count == 0)
        return NULL;
    struct arena scratch = {0};
    const struct folded_name *entry = map_find(&names->by_folded, name_fold_case(name, &scratch));
    arena_free(&scratch);
    return entry ? entry->name : NULL;
}

void caseless_names_free(struct caseless_names *names)
{
    map_free(&names->by_folded);
    arena_free(&names->arena);
}
