/* What a GeoJSON feature's properties say of its zone. */
#ifndef LIB_IMPORT_PROPERTIES_H
#define LIB_IMPORT_PROPERTIES_H

#include "lib/import/importer.h"

/* Start one as `(struct properties){.importer = ..., .unused.key_of = map_string_key}`, and free
 * `unused` when done. */
struct properties {
    struct importer *importer;
    struct map unused;      /* the keys that have been reported as skipped */
    const struct value *up; /* the first such property, which marks an export of Picket's */
};

/* Fills the candidate's id and fields. Its shape becomes the circle, rectangle or ellipse that they
 * describe, if there is one. In an export a field that is not valid is an error; elsewhere it may
 * mean something else, and is skipped with a warning. */
void properties_read(struct properties *reader, const struct value *feature,
                     struct candidate *candidate);

#endif
