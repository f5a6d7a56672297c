/* The daemon file's lists, whose entries have rules among themselves. The target of each is the
 * member of `struct settings` that has its name. */
#ifndef DAEMON_SETTINGS_LIST_SECTIONS_H
#define DAEMON_SETTINGS_LIST_SECTIONS_H

#include "daemon/settings/schema.h"

setting_fn setting_worlds;
setting_fn setting_tokens;
setting_fn setting_webhooks;

#endif
