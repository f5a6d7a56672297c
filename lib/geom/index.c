#include "lib/geom/index.h"

#include <stdlib.h>

#include "lib/geom/segment.h"

struct index {
    ARRAY(struct index_entry) entries;
};

struct index *index_new(const struct index_entry *entries, size_t count)
{
    struct index *index = memory_new(1, sizeof *index);
    for (size_t i = 0; i < count; i++)
        index_add(index, entries[i]);
    return index;
}

void index_free(struct index *index)
{
    if (index)
        free(index->entries.items);
    free(index);
}

void index_add(struct index *index, struct index_entry entry)
{
    *ARRAY_ADD(&index->entries) = entry;
}

void index_remove(struct index *index, struct index_entry entry)
{
    for (size_t i = 0; i < index->entries.count; i++) {
        if (index->entries.items[i].item == entry.item) {
            index->entries.items[i] = index->entries.items[--index->entries.count];
            return;
        }
    }
}

double index_search(const struct index *index, const struct kernel *kernel, struct point from,
                    struct point to, double radius, struct index_hits *hits)
{
    (void)kernel;
    double clearance = INFINITY;
    radius = greater(radius, point_length(point_minus(from, to)));
    for (size_t i = 0; i < index->entries.count; i++) {
        struct box box = index->entries.items[i].box;
        double gap = greater(greater(box.min.x - to.x, to.x - box.max.x),
                             greater(box.min.y - to.y, to.y - box.max.y));
        if (gap <= radius)
            *ARRAY_ADD(&hits->found) = index->entries.items[i].item;
        else
            clearance = lesser(clearance, gap);
    }
    return clearance;
}
