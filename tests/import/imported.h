/* Importing as the command does, and asking the resulting zones about points. */
#ifndef TESTS_IMPORT_IMPORTED_H
#define TESTS_IMPORT_IMPORTED_H

#include "lib/config/zone_file.h"

/* Imports, prints and reads back. Returns NULL if the import fails, and fails the test if what it
 * printed is no valid zone file. Leaves the import's messages in `problems`. */
struct zone_file *imported_try(struct text source, struct problems *problems);

/* Fails the test unless the formatted source imports. */
__attribute__((format(printf, 1, 2))) struct zone_file *imported(const char *format, ...);

/* Whether the first zone holds a position, given on the game's own axes. */
bool imported_holds(const struct zone_file *file, double x, double y, double z);

#endif
