/* Copies, in the data folder, of the zone files in force. A start that finds a file broken or
 * missing serves its copy. Every call blocks. */
#ifndef DAEMON_SETTINGS_LAST_GOOD_ZONES_H
#define DAEMON_SETTINGS_LAST_GOOD_ZONES_H

#include "lib/config/zone_file.h"

/* The file that was last in force at `path`; NULL if there is no valid copy. */
struct zone_file *zone_copy_read(const char *folder, const char *path);

/* Writes the copy unless it is the same already. Returns false, with a warning, on failure. */
bool zone_copy_write(const char *folder, const char *path, const struct zone_file *file,
                     struct problems *problems);

/* Removes the copies of all paths but these. */
void zone_copy_keep_only(const char *folder, const char *const *paths, size_t count);

#endif
