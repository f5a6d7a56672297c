/* A zone file that its loader and any number of engines hold together. */
#ifndef LIB_API_ZONES_H
#define LIB_API_ZONES_H

#include <picket/engine.h>

#include "lib/config/zone_file.h"

struct picket_zones {
    struct zone_file *file;
    _Atomic size_t holders;
};

/* Undone by picket_zones_free(). */
static inline struct picket_zones *zones_hold(struct picket_zones *zones)
{
    zones->holders++;
    return zones;
}

#endif
