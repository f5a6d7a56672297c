/* The ops that change zones and relations. */
#include "daemon/ops/op.h"

static bool refuse_zones(struct call *call, const struct problems *problems)
{
    struct buffer lines = {0};
    for (size_t i = 0; i < problems->kept.count && lines.size < sizeof call->refusal.message; i++)
        if (problems->kept.items[i].is_error)
            buffer_format(&lines, "%s%s", lines.size ? "; " : "", problems->kept.items[i].line);
    refuse(&call->refusal, CODE_BAD_REQUEST, "%s", buffer_string(&lines));
    buffer_free(&lines);
    return false;
}

bool op_zone_set(struct call *call)
{
    const struct value *one = value_find(call->request, "zone");
    const struct value *many = value_find(call->request, "zones");
    bool transient = false;
    if (value_is_given(one) ? value_is_given(many) : !value_is(many, VALUE_LIST))
        return refuse(&call->refusal, CODE_BAD_REQUEST, "give `zone`, a map, or `zones`, a list");
    if (!request_flag(call->request, "transient", &transient, &call->refusal))
        return false;
    struct problems problems = {0};
    enum outcome outcome = engine_set_zones(
        call->engine, call->world, value_is_given(one) ? one : many->items,
        value_is_given(one) ? 1 : many->count, transient, server_now(call->server), &problems);
    bool is_done = outcome == OUTCOME_INVALID_ZONE ? refuse_zones(call, &problems)
                                                   : call_conclude(call, outcome);
    problems_free(&problems);
    return is_done;
}

bool op_zone_delete(struct call *call)
{
    const char *id = request_name(call->request, "zone", call->arena, &call->refusal);
    bool transient = false;
    if (!id || !request_flag(call->request, "transient", &transient, &call->refusal))
        return false;
    enum outcome outcome =
        engine_delete_zone(call->engine, call->world, id, transient, server_now(call->server));
    if (outcome == OUTCOME_UNKNOWN_ZONE)
        return refuse(&call->refusal, CODE_UNKNOWN_ZONE, "world \"%s\" has no zone \"%s\"",
                      call->world, id);
    return call_conclude(call, outcome);
}

bool op_relation_set(struct call *call)
{
    const struct value *request = call->request;
    struct refusal *refusal = &call->refusal;
    const char *owner = request_name(request, "owner", call->arena, refusal);
    const char *faction = owner ? request_name(request, "faction", call->arena, refusal) : NULL;
    bool transient = false;
    if (!faction || !request_flag(request, "transient", &transient, refusal))
        return false;
    if (strcmp(faction, "*") == 0)
        return refuse(refusal, CODE_BAD_REQUEST, "\"*\" may be the owner, but not the faction");
    struct relation_edit edit = {text_of(owner), text_of(faction),
                                 relation_parse(value_text(value_find(request, "relation")))};
    if (edit.relation == RELATION_UNSTATED)
        return refuse(refusal, CODE_BAD_REQUEST, "relation must be enemy, neutral or friendly");
    return call_conclude(call, engine_set_relation(call->engine, call->world, edit, transient,
                                                   server_now(call->server)));
}

bool op_reset(struct call *call)
{
    bool all_edits = false;
    return request_flag(call->request, "edits", &all_edits, &call->refusal) &&
           call_require(call, all_edits ? RIGHT_EDIT : RIGHT_SEND) &&
           call_conclude(
               call, engine_reset(call->engine, call->world, all_edits, server_now(call->server)));
}

static void on_reloaded(struct reload_request *request)
{
    struct call *call = OWNER_OF(request, struct call, reload);
    const struct reloader *reloader = &call->server->reloader;
    size_t errors = reloader->problems.errors;
    if (errors == 1) {
        refuse(&call->refusal, CODE_BAD_CONFIG, "%s", problems_first_error(&reloader->problems));
    } else if (errors > 1) {
        refuse(&call->refusal, CODE_BAD_CONFIG, "%s (and %zu more)",
               problems_first_error(&reloader->problems), errors - 1);
    } else {
        struct arena arena = {0};
        struct value warnings = reloader_lines(reloader, false, &arena);
        call_conclude(call, OUTCOME_DONE);
        pack_value(pack_key(&call->reply, "warnings"), &warnings);
        arena_free(&arena);
    }
    call->ticket = store_ticket(&call->server->store);
    call_finish(call);
}

bool op_reload(struct call *call)
{
    call->is_deferred = true;
    call->reload.done = on_reloaded;
    reloader_ask(&call->server->reloader, &call->reload);
    return true;
}
