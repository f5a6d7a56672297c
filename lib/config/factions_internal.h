/* The inside of `struct factions`, for the files that read and check it. */
#ifndef LIB_CONFIG_FACTIONS_INTERNAL_H
#define LIB_CONFIG_FACTIONS_INTERNAL_H

#include "lib/base/list.h"
#include "lib/base/map.h"
#include "lib/config/factions.h"

/* One faction in one of an owner's lists. */
struct relation_entry {
    struct link in_owner;
    enum relation relation;
    struct place place;
    struct text faction;
    char name[];
};

struct owner_relations {
    struct link in_factions;
    struct place place;
    enum relation others;
    struct link entries;            /* enemies first, and each relation in the order given */
    struct link *first_other_entry; /* the one after the enemies, or `entries` */
    struct map by_faction;
    struct text owner;
    char name[];
};

struct factions {
    struct link owners; /* in the order given */
    struct map by_owner;
};

static inline struct owner_relations *owner_relations_at(struct link *link)
{
    return CONTAINER_OF(link, struct owner_relations, in_factions);
}

static inline struct relation_entry *relation_entry_at(struct link *link)
{
    return CONTAINER_OF(link, struct relation_entry, in_owner);
}

#endif
