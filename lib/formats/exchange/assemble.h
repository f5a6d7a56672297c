/* From finds to the zones of a zone file. */
#ifndef LIB_FORMATS_EXCHANGE_ASSEMBLE_H
#define LIB_FORMATS_EXCHANGE_ASSEMBLE_H

#include "lib/config/factions.h"
#include "lib/formats/exchange/importer.h"

/* Names, selects, repairs and checks each find, reporting all that it changes or leaves out.
 * Returns a list of valid zones in the importer's arena. */
struct value assemble_zones(struct importer *importer, const struct import_options *options,
                            const struct factions *factions);

#endif
