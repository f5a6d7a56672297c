/* A token that is given as PICKET_TOKEN or PICKET_TOKEN_FILE, to the daemon or to a command. */
#ifndef DAEMON_SETTINGS_TOKEN_VARIABLES_H
#define DAEMON_SETTINGS_TOKEN_VARIABLES_H

#include "lib/base/arena.h"
#include "lib/base/problems.h"

/* Reads it as a daemon file's secret is read, into `arena`. `*secret` is left alone if neither
 * variable is set, and PICKET_TOKEN goes first if both are. Returns false with an error. */
bool token_variables_read(size_t characters_min, struct arena *arena, const char **secret,
                          struct problems *problems);

/* The same for a file that errors call `name`. */
bool token_file_read(const char *name, const char *path, size_t characters_min, struct arena *arena,
                     const char **secret, struct problems *problems);

#endif
