#include "daemon/notify/webhooks.h"

bool webhooks_status(const struct server *server, size_t index, struct webhook_status *status)
{
    if (index >= server->settings->webhook_count)
        return false;
    *status = (struct webhook_status){.name = server->settings->webhooks[index].name};
    return true;
}
