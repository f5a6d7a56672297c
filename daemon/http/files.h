/* The live map's files. */
#ifndef DAEMON_HTTP_FILES_H
#define DAEMON_HTTP_FILES_H

#include "daemon/http/http_connection.h"

/* Requires that assets_find() knows the client's path. */
void files_serve_page(struct http_connection *connection);

/* GET /background?world=NAME. */
void files_serve_background(struct http_connection *connection);

#endif
