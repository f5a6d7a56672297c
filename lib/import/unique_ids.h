/* Unique ids for imported zones. */
#ifndef LIB_IMPORT_UNIQUE_IDS_H
#define LIB_IMPORT_UNIQUE_IDS_H

#include "lib/import/importer.h"

/* Start one with unique_ids_start(). Ids live in the importer's arena. */
struct unique_ids {
    struct arena *arena;
    struct map taken, nouns;
};

/* Reserves each candidate's own id for the first that has it, so that no made-up id can take it. */
void unique_ids_start(struct unique_ids *ids, const struct importer *importer);
void unique_ids_free(struct unique_ids *ids);

/* Call for each candidate in order. Gives its own id if no earlier one has it; otherwise that id
 * with a number, or its noun with its number among that noun. */
struct text unique_ids_choose(struct unique_ids *ids, const struct candidate *candidate);

/* `stem` if it is free, or else the first free of stem-2, stem-3... */
struct text unique_ids_make(struct unique_ids *ids, struct text stem);

#endif
