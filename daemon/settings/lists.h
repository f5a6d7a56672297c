/* The daemon file's lists, whose entries have rules among themselves. The target of each is the
 * member of `struct settings` that has its name. */
#ifndef DAEMON_SETTINGS_LISTS_H
#define DAEMON_SETTINGS_LISTS_H

#include "daemon/settings/table.h"

setting_fn setting_worlds;
setting_fn setting_tokens;
setting_fn setting_webhooks;

#endif
