/* What the command line and the environment say, which goes before the daemon file. */
#ifndef DAEMON_APP_OPTIONS_H
#define DAEMON_APP_OPTIONS_H

#include "daemon/settings/config_loader.h"

#define OPTIONS_TOKEN_FILE "admin.token"

/* Text is NULL where it is not given. */
struct server_options {
    struct sources sources;
    const char *listen, *http, *data;
    bool is_insecure, records, forbids_recording;
    bool makes_token; /* see options_find_token() */
    const struct kernel *kernel;

    bool has_log;
    enum settings_log log;
    /* The secret of an admin token, and whether it is only for a daemon file that has none. */
    const char *admin_secret;
    bool is_secret_a_fallback;
};

/* Fills in, from the PICKET_ variables, what has not been given. Returns false with an error. */
bool options_read_environment(struct server_options *options, struct problems *problems);

/* With `makes_token`, sets `admin_secret` from the environment. Failing that, if the settings have
 * no token, it takes the one in the data folder, which it makes if need be. The secret lives in
 * `arena`. Returns false with an error. */
bool options_find_token(struct server_options *options, const struct settings *settings,
                        const char *data_dir, struct arena *arena, struct problems *problems);

/* Changes settings that have just been read. */
void options_apply(const struct server_options *options, struct settings *settings);

#endif
