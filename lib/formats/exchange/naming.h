/* Unique ids for imported zones. */
#ifndef LIB_FORMATS_EXCHANGE_NAMING_H
#define LIB_FORMATS_EXCHANGE_NAMING_H

#include "lib/formats/exchange/importer.h"

/* Start one with naming_start(). Ids live in the importer's arena. */
struct naming {
    struct arena *arena;
    struct map taken, sorts;
};

/* Reserves each find's own id for the first that has it, so that no made-up id can take it. */
void naming_start(struct naming *naming, const struct importer *importer);
void naming_free(struct naming *naming);

/* Call for each find in order. Gives its own id if that is its to have; otherwise that id with a
 * number, or its sort with its number among that sort. */
struct text naming_choose(struct naming *naming, const struct find *find);

/* `stem` if it is free, or else the first free of stem-2, stem-3... */
struct text naming_make(struct naming *naming, struct text stem);

#endif
