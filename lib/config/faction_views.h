/* The inside of `struct factions`, for the files that read and check it. */
#ifndef LIB_CONFIG_FACTION_VIEWS_H
#define LIB_CONFIG_FACTION_VIEWS_H

#include "lib/base/map.h"
#include "lib/base/memory.h"
#include "lib/config/factions.h"

/* One faction in one of an owner's lists. */
struct stance {
    struct text faction;
    enum relation relation;
    struct place place;
};

struct view {
    struct text owner;
    struct place place;
    enum relation others;
    ARRAY(struct stance *) stances; /* in the order written */
    struct map by_faction;
};

struct factions {
    ARRAY(struct view *) views; /* in the order written */
    struct map by_owner;
    struct arena arena;
};

#endif
