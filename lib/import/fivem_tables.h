/* Zones that a FiveM script keeps in tables, for some other file to loop over. */
#ifndef LIB_IMPORT_FIVEM_TABLES_H
#define LIB_IMPORT_FIVEM_TABLES_H

#include "lib/import/fivem_shapes.h"

/* If the table looks like a zone, fills in the zone and its candidate, which may be skipped, and
 * returns true. Ask of a table before those that it holds. */
bool fivem_read_table(struct lua_table *table, struct fivem_zone *zone);

#endif
