#include "daemon/ops/op_table.h"

extern const struct op op_positions, op_hello, op_ping, op_subscribe, op_events, op_state,
    op_entities, op_find, op_locate, op_zones, op_zones_export, op_map, op_zone_check, op_zone_set,
    op_zone_delete, op_zone_revert, op_relation_set, op_reset, op_reload, op_clients,
    op_zone_restore, op_relation_revert, op_token_issue, op_token_revoke, op_tokens, op_explain,
    op_forget, op_past, op_recording, op_recording_read, op_webhook_set, op_webhook_delete,
    op_webhooks;

/* The commonest come first. */
static const struct op *const ops[] = {
    &op_positions,    &op_hello,           &op_ping,         &op_subscribe,
    &op_events,       &op_state,           &op_entities,     &op_find,
    &op_locate,       &op_zones,           &op_zones_export, &op_map,
    &op_zone_check,   &op_zone_set,        &op_zone_delete,  &op_zone_revert,
    &op_relation_set, &op_reset,           &op_reload,       &op_clients,
    &op_zone_restore, &op_relation_revert, &op_token_issue,  &op_token_revoke,
    &op_tokens,       &op_explain,         &op_forget,       &op_past,
    &op_recording,    &op_recording_read,  &op_webhook_set,  &op_webhook_delete,
    &op_webhooks,
};

const struct op *op_table_find(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (text_is(name, ops[i]->name))
            return ops[i];
    return NULL;
}
