/* The live map's files. */
#ifndef DAEMON_HTTP_FILES_H
#define DAEMON_HTTP_FILES_H

#include "daemon/http/client.h"

/* Requires that page_find() knows the client's path. */
void files_serve_page(struct client *client);

/* GET /background?world=NAME. Sets `client->download` while the image is being read. */
void files_serve_background(struct client *client);

/* Its client has gone. Accepts NULL. */
void files_abandon(struct download *download);

#endif
