/* A zone file that its loader and any number of engines hold together. */
#ifndef LIB_API_ZONES_HANDLE_H
#define LIB_API_ZONES_HANDLE_H

#include <picket/engine.h>

#include "lib/config/zone_file.h"

struct picket_zones {
    struct zone_file *file;
    _Atomic size_t references;
};

/* Undone by picket_zones_free(). */
static inline struct picket_zones *zones_ref(struct picket_zones *zones)
{
    zones->references++;
    return zones;
}

#endif
