/* The `forget` op: takes a person's id and label out of all that is stored of one world. */
#include "daemon/journal/forget.h"

#include <stdlib.h>

#include "daemon/ops/forget_remains.h"
#include "daemon/ops/webhooks.h"
#include "daemon/recorder/recorder.h"
#include "daemon/util/log.h"
#include "lib/engine/edits/named_values.h"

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

struct renamed_webhooks {
    struct forgetting *forgetting;
    ARRAY(struct value) list;
};

static void note_webhook_if_renamed(void *context, const struct named_value *named)
{
    struct renamed_webhooks *renamed = context;
    struct arena *arena = &renamed->forgetting->arena;
    const struct id_renaming *names = &renamed->forgetting->journal.names;
    if (!value_find(named->value, "entities"))
        return;
    struct value webhook = value_copy(named->value, arena);
    struct value *filter = (struct value *)value_find(&webhook, "entities");
    bool is_list = filter->type == VALUE_LIST;
    bool is_changed = false;
    for (size_t i = 0; i < (is_list ? filter->count : 1); i++) {
        struct value *entity = is_list ? &filter->items[i] : filter;
        if (text_equal(value_name(entity, arena), names->id)) {
            *entity = value_of_text(names->alias);
            is_changed = true;
        }
    }
    if (is_changed)
        *ARRAY_ADD(&renamed->list) = webhook;
}

/* The run-time webhooks whose `entities` have the id, with the alias in its place. To take it out
 * would leave some with no filter. Release with free(list.items). */
static struct renamed_webhooks find_webhooks(struct forgetting *forgetting)
{
    struct renamed_webhooks renamed = {.forgetting = forgetting};
    named_values_visit(forgetting->ops->engine, forgetting->journal.world, WEBHOOK_VALUE_KIND,
                       note_webhook_if_renamed, &renamed);
    return renamed;
}

/* A changed webhook reads its waiting events again, so those must have the alias by now. */
static void rename_in_webhooks(struct forget_request *request)
{
    struct forgetting *forgetting = CONTAINER_OF(request, struct forgetting, journal);
    struct op_context *ops = forgetting->ops;
    end_paused_step(ops, request->world);
    struct renamed_webhooks renamed = find_webhooks(forgetting);
    for (size_t i = 0; i < renamed.list.count; i++) {
        const struct value *webhook = &renamed.list.items[i];
        const char *name =
            arena_copy(&forgetting->arena, value_text(value_find(webhook, "name"))).data;
        enum engine_status status =
            named_value_set(ops->engine, request->world, WEBHOOK_VALUE_KIND, name, webhook,
                            &(struct edit_options){.now = step_clock_now(ops->clock)});
        if (status != ENGINE_OK)
            refuse(&forgetting->refusal, CODE_STORAGE,
                   "webhook \"%s\" still names it, so delete that and ask again: %s", name,
                   engine_status_message(status));
    }
    free(renamed.list.items);
}

/* Returns whether there are any. */
static bool pack_webhooks(struct forgetting *forgetting)
{
    struct renamed_webhooks renamed = find_webhooks(forgetting);
    struct pack_open list = pack_open_list(pack_key(&forgetting->call->reply, "webhooks"));
    for (size_t i = 0; i < renamed.list.count; i++)
        pack_value(pack_item(&list), value_find(&renamed.list.items[i], "name"));
    pack_close(&list);
    free(renamed.list.items);
    return list.count > 0;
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
    if (pack_webhooks(forgetting)) {
        forgetting->has_matched = true;
        forgetting->journal.before_erasing = rename_in_webhooks;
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
