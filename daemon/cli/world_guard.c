#include "daemon/cli/world_guard.h"

#include "daemon/cli/fleet_status.h"
#include "daemon/cli/print.h"

bool world_guard_reset(struct client_connection *connection, struct text world)
{
    struct pack_open request = client_connection_begin(connection, "reset");
    pack_text(pack_key(&request, "world"), world);
    return remote_call(connection, &request) != NULL;
}

/* How a token that cannot watch learns whether a world is in use: it sends an empty batch with a
 * time of 0 or less. A world that a game is using refuses that as stale, and an unused one is not
 * harmed. */
static const struct value *send_empty_batch(struct client_connection *connection, struct text world,
                                            double first_time)
{
    struct pack_open request = client_connection_begin(connection, "positions");
    pack_text(pack_key(&request, "world"), world);
    pack_real(pack_key(&request, "time"), fmin(first_time, 0));
    return client_connection_call(connection, &request);
}

bool world_guard_is_free(struct client_connection *connection, struct text world, double first_time,
                         const char *sender)
{
    struct pack_open request = client_connection_begin(connection, "state");
    pack_list(pack_key(&request, "worlds"), 1);
    pack_text(request.out, world);
    pack_bool(pack_key(&request, "alarmed"), true);
    const struct value *reply = client_connection_call(connection, &request);
    const struct value *worlds = value_find(reply, "worlds");
    bool is_online =
        (value_length(worlds) > 0 && value_is_true(value_find(worlds->items, "online"))) ||
        fleet_status_other_node(reply, world).size > 0;
    if (reply && !reply_is_ok(reply)) {
        reply = send_empty_batch(connection, world, first_time);
        struct text code = reply_error(reply, "code");
        is_online = text_is(code, "stale") || text_is(code, "bad_request");
        if (reply_is_ok(reply) && isnan(first_time))
            return world_guard_reset(connection, world);
    }
    if (!reply)
        return remote_report_loss(connection);
    if (is_online)
        command_fail("world \"%.*s\" is online, and %s would end its alarms: choose another with "
                     "--world, or give --reset",
                     TEXT_ARGS(world), sender);
    return !is_online;
}
