#include "proto/positions.h"

#include "daemon/ops/history.h"
#include "daemon/os/clock.h"
#include "daemon/os/log.h"

static bool read_event_request(struct call *call)
{
    call->filter = filter_new();
    filter_add(call->filter, FILTER_WORLDS, text_of(call->world));
    access_bound(call->access, call->filter);
    return call_require(call, RIGHT_WATCH) &&
           filter_read_field(call->filter, call->request, FILTER_TYPES, &call->refusal) &&
           history_read_request(call);
}

static void report_rows(struct call *call, const struct batch_result *result)
{
    struct tally *tally = &call->server->tally;
    tally->positions += result->accepted;
    pack_natural(pack_key(&call->reply, "accepted"), result->accepted);
    pack_list(pack_key(&call->reply, "rejected"), result->rejected_count);
    if (result->rejected_count == 0)
        return;
    for (size_t i = 0; i < result->rejected_count; i++) {
        pack_map(&call->bytes, 2);
        pack_string(&call->bytes, "index");
        pack_natural(&call->bytes, result->rejected[i].index);
        pack_string(&call->bytes, "error");
        pack_string(&call->bytes, row_fault_message(result->rejected[i].fault));
    }
    for (enum row_fault fault = 0; fault < ROW_FAULT_COUNT; fault++)
        tally->rejected_rows[fault] += result->faults[fault];
    log_warn("world \"%s\": rejected row %u: %s", call->world, result->rejected[0].index,
             row_fault_message(result->rejected[0].fault));
}

bool op_positions(struct call *call)
{
    struct server *server = call->server;
    double now = server_now(server);
    struct batch batch;
    struct batch_result result;
    bool wants_events = value_is_given(value_find(call->request, "after"));
    if ((wants_events && !read_event_request(call)) ||
        !positions_read(call->request, call->arena, &batch, &call->refusal) ||
        !call_conclude(call, engine_step(server->engine, call->world, &batch, now, &result))) {
        /* A game seldom shows its replies to anyone, and a world that is not heard is not watched.
         */
        log_warn("refused a batch of world \"%s\": %s", call->world, call->refusal.message);
        return false;
    }
    report_rows(call, &result);
    histogram_add(&server->tally.batch_seconds, clock_seconds() - server->last_awake);
    if (wants_events)
        history_reply(call);
    return true;
}
