/* From candidates to the zones of a zone file. */
#ifndef LIB_IMPORT_BUILD_ZONES_H
#define LIB_IMPORT_BUILD_ZONES_H

#include "lib/config/factions.h"
#include "lib/import/importer.h"

/* Names, selects, repairs and checks each candidate, reporting all that it changes or leaves out.
 * Returns a list of valid zones in the importer's arena. */
struct value build_zones(struct importer *importer, const struct import_options *options,
                         const struct factions *factions, const struct schedules *schedules);

#endif
