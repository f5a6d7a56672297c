/* The `reload` op. */
#include "daemon/ops/op.h"

static void on_reloaded(struct reload_request *request)
{
    struct call *call = CONTAINER_OF(request, struct call, reload);
    const struct live_config *config = call->ops->config;
    size_t errors = config->problems.errors;
    if (errors == 1) {
        refuse(&call->refusal, CODE_BAD_CONFIG, "%s", problems_first_error(&config->problems));
    } else if (errors > 1) {
        refuse(&call->refusal, CODE_BAD_CONFIG, "%s (and %zu more)",
               problems_first_error(&config->problems), errors - 1);
    } else {
        struct arena arena = {0};
        struct value warnings = live_config_problems(config, false, &arena);
        call_reply_status(call, ENGINE_OK);
        pack_value(pack_key(&call->reply, "warnings"), &warnings);
        arena_free(&arena);
    }
    if (!call->ops->journal->failure)
        call->commit_id = journal_commit_id(call->ops->journal);
    call_finish(call);
}

/* It is served while the journal cannot store, for a lower `retain` may be the cure. */
static bool reload(struct call *call)
{
    if (!call_require_running(call))
        return false;
    call->is_deferred = true;
    call->reload.done = on_reloaded;
    live_config_reload(call->ops->config, &call->reload);
    return true;
}

const struct op op_reload = {
    .name = "reload",
    .run = reload,
    .effect = OP_HISTORY,
    .right = RIGHT_ADMIN,
};
