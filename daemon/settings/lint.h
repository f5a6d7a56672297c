/* Names in the daemon file that can match nothing, and so would lose every alarm in silence. */
#ifndef DAEMON_SETTINGS_LINT_H
#define DAEMON_SETTINGS_LINT_H

#include "daemon/settings/settings.h"
#include "lib/config/zone_file.h"

/* Warns of each zone and owner, in a webhook's filters or a token's bounds, that none of the files
 * names. Where some client may edit, and so add it at run time, only if it looks like a slip for
 * one that they do name. */
void settings_lint(const struct settings *settings, const struct zone_file *const *files,
                   size_t file_count, struct problems *problems);

#endif
