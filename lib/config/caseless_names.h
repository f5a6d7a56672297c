/* Names that are looked up in any letter case, to point out a likely slip. */
#ifndef LIB_CONFIG_CASELESS_NAMES_H
#define LIB_CONFIG_CASELESS_NAMES_H

#include "lib/base/arena.h"
#include "lib/base/map.h"

/* Empty when zeroed. */
struct caseless_names {
    struct map by_folded;
    struct arena arena;
};

/* A form, in `arena`, that is the same for names that differ only in case. */
struct text name_fold_case(struct text name, struct arena *arena);

/* Copies the name, unless one is there that differs only in case. */
void caseless_names_add(struct caseless_names *names, struct text name);

/* The name as it was added, or NULL. */
const char *caseless_names_find(const struct caseless_names *names, struct text name);

void caseless_names_free(struct caseless_names *names);

#endif
