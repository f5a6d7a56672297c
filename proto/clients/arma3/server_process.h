/* What the extension can learn of the server that has loaded it. */
#ifndef PROTO_CLIENTS_ARMA3_SERVER_PROCESS_H
#define PROTO_CLIENTS_ARMA3_SERVER_PROCESS_H

#include "lib/base/arena.h"

/* An environment variable as UTF-8, in `arena`. NULL if it is absent or empty. */
const char *server_process_variable(const char *name, struct arena *arena);

/* The `-port` on its command line, which scripts cannot read; without one, the game's default. */
unsigned server_process_port(void);

#endif
