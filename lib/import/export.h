/* A zone file as GeoJSON that imports back to the same zones. */
#ifndef LIB_IMPORT_EXPORT_H
#define LIB_IMPORT_EXPORT_H

#include "lib/base/buffer.h"
#include "lib/config/zone_file.h"

/* The collection's member for what belongs to no zone. */
#define EXPORT_SETTINGS_KEY "picket"

#define EXPORT_OUTLINE_POINTS_MAX 64

/* Appends a FeatureCollection, a feature to a line. */
void export_geojson(struct buffer *out, const struct zone_file *file);

/* The counter-clockwise outline that is written for a circle, rectangle or ellipse. Import takes
 * any other outline for an edit, so it must stay the same in later releases. */
struct ring export_outline(struct shape shape, struct point points[EXPORT_OUTLINE_POINTS_MAX]);

#endif
