/* Other tools' zones as a zone file. docs/import.md says how each format is understood. */
#ifndef LIB_IMPORT_IMPORT_H
#define LIB_IMPORT_IMPORT_H

#include "lib/config/zone.h"
#include "lib/import/script_set.h"

#define IMPORT_BYTES_MAX (64 << 20)
#define IMPORT_FORMAT_NAMES "geojson, dayz, pvez, arma3, reforger, worldguard, luanti or polyzone"

struct import_format;

/* By one of those names, in any letter case; NULL for another. */
const struct import_format *import_format_named(const char *name);

/* Each may be NULL. */
struct import_options {
    const struct import_format *format; /* otherwise recognised by content */
    const char *owner;                  /* for every zone */
    const double *ring;                 /* for every zone */
    const enum up *up;                  /* otherwise the format's own */
    const char *time_zone;              /* of schedules that come without one */
    const char *match; /* a shell pattern for an id or name, or a plain part of one; any case */
};

/* Makes the tree of a valid zone file in `arena`, with a warning for all that was skipped, renamed
 * or repaired. Returns false, with errors, if the source is damaged or gives no zone. */
bool import_zones(struct text source, const struct import_options *options, struct arena *arena,
                  struct value *document, struct problems *problems);

/* The same for the files of one FiveM resource, in the order in which it loads them. `problems`
 * must be empty. */
bool import_scripts(struct script *scripts, size_t count, const struct import_options *options,
                    struct arena *arena, struct value *document, struct problems *problems);

#endif
