/* On Linux, libcurl checks a webhook's certificate by itself. */
#include "daemon/webhooks/verify_server.h"

void verify_server(CURL *easy)
{
    (void)easy;
}
