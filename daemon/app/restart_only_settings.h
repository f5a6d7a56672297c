/* The settings that only a restart can change. */
#ifndef DAEMON_APP_RESTART_ONLY_SETTINGS_H
#define DAEMON_APP_RESTART_ONLY_SETTINGS_H

#include "daemon/app/options.h"

struct fixed_settings;

/* Copies those that the daemon starts with. Release with fixed_settings_free(). */
struct fixed_settings *fixed_settings_new(const struct server_options *options,
                                          const struct settings *settings);
void fixed_settings_free(struct fixed_settings *fixed);

/* Warns of each that these settings would change. */
void fixed_settings_warn(const struct fixed_settings *fixed, const struct server_options *options,
                         const struct settings *settings, struct problems *problems);

#endif
