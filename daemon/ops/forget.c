/* The `forget` op: takes a person's id and label out of all that is stored of one world. */
#include "daemon/journal/forget.h"

#include <stdlib.h>

#include "daemon/ops/forget_filters.h"
#include "daemon/ops/forget_remains.h"
#include "daemon/ops/webhooks.h"
#include "daemon/recorder/recorder.h"
#include "daemon/util/log.h"

struct forgetting {
    struct call *call;
    struct op_context *ops;
    struct forget_request journal;
    int waiting; /* for the journal, and for the recorder */
    bool has_matched;
    struct refusal refusal;
    struct arena arena;
};

static void finish_part(struct forgetting *forgetting, const char *part, const char *failure,
                        bool has_matched)
{
    forgetting->has_matched |= has_matched;
    if (failure)
        refuse(&forgetting->refusal, CODE_STORAGE, "%s may still name it, so ask again: %s", part,
               failure);
    if (--forgetting->waiting > 0)
        return;
    if (forgetting->refusal.code == CODE_OK && forgetting->has_matched)
        log_info("world \"%s\": an entity is forgotten, and is now %s", forgetting->journal.world,
                 forgetting->journal.names.alias.data);
    struct call *call = forgetting->call;
    if (call_end_job(call)) {
        pack_bool(pack_key(&call->reply, "found"), forgetting->has_matched);
        call->refusal = forgetting->refusal;
        call_finish(call);
    }
    arena_free(&forgetting->arena);
    free(forgetting);
}

static void on_journal_done(struct forget_request *request)
{
    finish_part(CONTAINER_OF(request, struct forgetting, journal), "the journal", request->failure,
                request->has_matched);
}

static void on_recorder_done(void *forgetting, int error, bool has_matched)
{
    finish_part(forgetting, "the recordings", error ? uv_strerror(error) : NULL, has_matched);
}

static bool make_alias(char alias[static TEXT_NAME_MAX], struct refusal *refusal)
{
    uint64_t random = 0;
    int error = uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
    snprintf(alias, TEXT_NAME_MAX, "forgotten-%012jx", (uintmax_t)(random >> 16));
    return !error || refuse(refusal, CODE_BUSY, "no random bytes: %s", uv_strerror(error));
}

static bool is_in_engine(const struct call *call, struct text id)
{
    struct world_view world;
    struct entity_view entity;
    return query_world(call->engine, call->world, &world) && world.is_known &&
           (query_entity(&world, id, &entity) || refusals_find(world.refusals, id));
}

/* A side's history must not be renamed for having the name that a player has as an id. */
static bool is_shared_faction(const struct call *call, struct text name)
{
    struct world_view world;
    bool is_shared = text_is(name, "*");
    if (!query_world(call->engine, call->world, &world))
        return is_shared;
    for (struct entity_view entity = {0}; !is_shared && query_next_entity(&world, &entity);)
        is_shared = text_equal(entity.faction, name);
    return is_shared || map_find(&world.zones->file->named, name);
}

static void end_paused_step(struct op_context *ops, const char *world)
{
    while (engine_is_busy(ops->engine, world))
        engine_continue(ops->engine, world);
    recorder_end_pause(ops->recorder, world, NULL);
}

/* Stored events have the alias by now. */
static void take_id_from_webhooks(struct forget_request *request)
{
    struct forgetting *forgetting = CONTAINER_OF(request, struct forgetting, journal);
    end_paused_step(forgetting->ops, request->world);
    forget_filters_remove_id(forgetting->ops, request->world, &request->names,
                             &forgetting->refusal);
}

/* A world that is no longer served may still have events and recordings. */
static bool forget(struct call *call)
{
    const char *id = request_name(call->request, "entity", call->arena, &call->refusal);
    char alias[TEXT_NAME_MAX];
    if (!id || !make_alias(alias, &call->refusal))
        return false;
    end_paused_step(call->ops, call->world);
    double now = call_now(call);
    bool has_matched = is_in_engine(call, text_of(id));
    engine_drop_entity(call->engine, call->world, text_of(id), now);
    has_matched |= edits_rename_entity(call->engine, call->world, text_of(id), text_of(alias), now);
    pack_string(pack_key(&call->reply, "alias"), alias);
    has_matched |= forget_remains_pack(call, text_of(id));
    call_reply_status(call, ENGINE_OK);

    struct forgetting *forgetting = memory_new(1, sizeof *forgetting);
    struct arena *arena = &forgetting->arena;
    forgetting->call = call;
    forgetting->ops = call->ops;
    forgetting->waiting = 2;
    forgetting->has_matched = has_matched;
    forgetting->journal = (struct forget_request){
        .world = arena_copy(arena, text_of(call->world)).data,
        .names = {arena_copy(arena, text_of(id)), arena_copy(arena, text_of(alias)),
                  !is_shared_faction(call, text_of(id))},
        .done = on_journal_done};
    if (forget_filters_add_alias(call->ops, call->world, &forgetting->journal.names,
                                 pack_key(&call->reply, "webhooks"), &forgetting->refusal)) {
        forgetting->has_matched = true;
        forgetting->journal.before_erasing = take_id_from_webhooks;
    }
    call_begin_job(call);
    journal_forget(call->ops->journal, &forgetting->journal);
    call->ops->webhooks->forget(call->ops->webhooks);
    recorder_forget(call->ops->recorder, call->world, &forgetting->journal.names, on_recorder_done,
                    forgetting);
    return true;
}

const struct op op_forget = {
    .name = "forget",
    .run = forget,
    .effect = OP_CONTROL,
    .right = RIGHT_ADMIN,
    .keys = OP_KEYS("entity"),
    .has_world = true,
};
