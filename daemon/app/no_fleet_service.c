/* Stands for fleet_service.c in a build without NATS. */
#include "daemon/app/server.h"
#include "lib/engine/world_transfer.h"

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)state;
    if (server->live_config->settings->nats.url)
        return problems_error(
            problems, (struct place){0},
            "this build of Picket has no fleet: take `nats` out of the daemon file");
    epoch_forget_all(server->engine);
    return true;
}

const struct service fleet_service = {.start = start};
