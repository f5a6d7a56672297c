/* Checking an HTTPS server's certificate, where libcurl's own check cannot be relied on. */
#ifndef DAEMON_WEBHOOKS_VERIFY_SERVER_H
#define DAEMON_WEBHOOKS_VERIFY_SERVER_H

#include <curl/curl.h>

/* Makes the request fail, before anything is sent, unless the system trusts its server. */
void verify_server(CURL *easy);

#endif
