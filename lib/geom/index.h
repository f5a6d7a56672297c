/* A spatial index of boxes. It does not own its items. Searches may run on several threads. */
#ifndef LIB_GEOM_INDEX_H
#define LIB_GEOM_INDEX_H

#include "lib/base/memory.h"
#include "lib/geom/kernel.h"
#include "lib/geom/point.h"

struct index;

struct index_entry {
    struct box box;
    const void *item;
};

struct index_hits {
    ARRAY(const void *) found;
};

/* Copies the entries, of which there may be none. Release with index_free(). */
struct index *index_new(const struct index_entry *entries, size_t count);

/* Accepts NULL. */
void index_free(struct index *index);

/* Both take logarithmic time, averaged over many. An entry is removed by the box and item that it
 * was added with. */
void index_add(struct index *index, struct index_entry entry);
void index_remove(struct index *index, struct index_entry entry);

/* Appends, once each, every item whose box touches the path from `from` to `to` or lies within
 * `radius` of `to`; it may append others that are close. Returns a distance from `to`, at least
 * `radius` and perhaps infinite, within which no other item's box lies. Items come in
 * no particular order. */
double index_search(const struct index *index, const struct kernel *kernel, struct point from,
                    struct point to, double radius, struct index_hits *hits);

/* The radius up to which a search finds few boxes if they are evenly spread; perhaps infinite. */
double index_near_radius(const struct index *index);

#endif
