/* Every op, with the right that it takes; and the two that are only about the connection. */
#include "daemon/cli/command.h"
#include "daemon/ops/op.h"

enum { PROTOCOL_VERSION = 1 };

static const struct op ops[] = {
    {"positions", op_positions, OP_STEP, RIGHT_SEND, true},
    {"hello", op_hello, OP_PLAIN, 0, false},
    {"ping", op_ping, OP_PLAIN, 0, false},
    {"subscribe", op_subscribe, OP_HISTORY, RIGHT_WATCH, false},
    {"events", op_events, OP_HISTORY, RIGHT_WATCH, false},
    {"state", op_state, OP_VIEW, RIGHT_WATCH, false},
    {"entities", op_entities, OP_VIEW, RIGHT_WATCH, true},
    {"zones", op_zones, OP_VIEW, RIGHT_WATCH, true},
    {"locate", op_locate, OP_VIEW, RIGHT_WATCH, true},
    {"zones.export", op_zones_export, OP_VIEW, RIGHT_WATCH, true},
    {"map", op_map, OP_VIEW, RIGHT_WATCH, true},
    {"zone.check", op_zone_check, OP_VIEW, RIGHT_EDIT, true},
    {"zone.set", op_zone_set, OP_STEP, RIGHT_EDIT, true},
    {"zone.delete", op_zone_delete, OP_STEP, RIGHT_EDIT, true},
    {"zone.revert", op_zone_revert, OP_STEP, RIGHT_EDIT, true},
    {"relation.set", op_relation_set, OP_STEP, RIGHT_EDIT, true},
    {"reset", op_reset, OP_STEP, 0, true}, /* `send`, or with `edits`, `edit` */
    {"reload", op_reload, OP_STEP, RIGHT_ADMIN, false},
};

const struct op *op_find(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (text_is(name, ops[i].name))
            return &ops[i];
    return NULL;
}

static const struct {
    enum right right;
    const char *name;
} rights[] = {
    {RIGHT_SEND, "send"}, {RIGHT_WATCH, "watch"}, {RIGHT_EDIT, "edit"}, {RIGHT_ADMIN, "admin"}};

bool call_require(struct call *call, enum right right)
{
    for (size_t i = 0; i < COUNT_OF(rights); i++)
        if (rights[i].right == right && !(call->access->rights & right))
            return refuse(&call->refusal, CODE_FORBIDDEN, "this takes a token that can `%s`",
                          rights[i].name);
    return true;
}

bool op_hello(struct call *call)
{
    const struct server *server = call->server;
    const struct value *token = value_find(call->request, "token");
    if (value_is_given(token) &&
        !access_log_in(call->access, server->settings, value_text(token))) {
        call->had_wrong_token = true;
        return refuse(&call->refusal, CODE_UNAUTHORIZED, "the token is wrong");
    }
    if (!call->access->rights)
        return refuse(&call->refusal, CODE_UNAUTHORIZED, "this daemon needs a token");
    pack_natural(pack_key(&call->reply, "protocol"), PROTOCOL_VERSION);
    pack_string(pack_key(&call->reply, "version"), picket_version);
    pack_string(pack_key(&call->reply, "kernel"), kernel_name(server->options.kernel));
    pack_string(pack_key(&call->reply, "journal"), server->store.journal_name);
    struct pack_open can = pack_open_list(pack_key(&call->reply, "can"));
    for (size_t i = 0; i < COUNT_OF(rights); i++)
        if (call->access->rights & rights[i].right)
            pack_string(pack_item(&can), rights[i].name);
    pack_close(&can);
    return true;
}

bool op_ping(struct call *call)
{
    (void)call;
    return true;
}
