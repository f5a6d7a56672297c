/* POST /v1/<op>: a JSON body in, and the op's reply out. */
#ifndef DAEMON_HTTP_API_H
#define DAEMON_HTTP_API_H

#include "daemon/http/http_connection.h"

#define API_PREFIX "/v1/"

void api_serve(struct http_connection *connection);

/* Answers with the reply that the client's call has ready. */
void api_answer(struct http_connection *connection);

#endif
