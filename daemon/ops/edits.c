/* The ops that change zones and relations. */
#include "daemon/ops/op.h"
#include "daemon/os/log.h"
#include "lib/engine/model.h"
#include "lib/engine/preview.h"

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

/* A base that is captured by a faction with no enemies would otherwise fall silent unnoticed. */
static void warn_of_owner(const struct call *call, const struct value *edit)
{
    const struct world *world = map_find(&call->engine->worlds, text_of(call->world));
    struct text id = arena_copy(call->arena, value_name(value_find(edit, "id"), call->arena));
    const struct zone *zone = world && id.data ? layout_zone(&world->layout, id.data) : NULL;
    if (!zone || !value_is_given(value_find(edit, "owner")) || call->engine != call->server->engine)
        return;
    struct problems problems = {0};
    preview_warn(&world->layout, zone, &problems);
    for (size_t i = 0; i < problems.kept.count; i++)
        log_warn("world \"%s\": zone \"%s\": %s", call->world, zone->id,
                 problems.kept.items[i].line);
    problems_free(&problems);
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
    if (outcome == OUTCOME_DONE && value_is_given(one))
        warn_of_owner(call, one);
    bool is_done = outcome == OUTCOME_INVALID_ZONE ? refuse_zones(call, &problems)
                                                   : call_conclude(call, outcome);
    problems_free(&problems);
    return is_done;
}

static bool edit_by_id(struct call *call, typeof(engine_delete_zone) *edit)
{
    const char *id = request_name(call->request, "zone", call->arena, &call->refusal);
    bool transient = false;
    if (!id || !request_flag(call->request, "transient", &transient, &call->refusal))
        return false;
    enum outcome outcome = edit(call->engine, call->world, id, transient, server_now(call->server));
    if (outcome == OUTCOME_UNKNOWN_ZONE)
        return refuse(&call->refusal, CODE_UNKNOWN_ZONE, "world \"%s\" has no zone \"%s\"",
                      call->world, id);
    return call_conclude(call, outcome);
}

bool op_zone_delete(struct call *call)
{
    return edit_by_id(call, engine_delete_zone);
}

bool op_zone_revert(struct call *call)
{
    return edit_by_id(call, engine_revert_zone);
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
