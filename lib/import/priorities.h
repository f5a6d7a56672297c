/* A zone shields its visitors from every zone of lower priority. In the games, a safe zone or a
 * priority overrides much less, so their priorities cannot simply be copied. */
#ifndef LIB_IMPORT_PRIORITIES_H
#define LIB_IMPORT_PRIORITIES_H

#include "lib/import/importer.h"

/* Gives each candidate its `priority` field from its `access`, so that no private zone is silenced
 * without a warning. The candidates are polygons and unturned rectangles. */
void priorities_assign(struct importer *importer);

#endif
