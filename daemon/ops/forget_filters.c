#include "daemon/ops/forget_filters.h"

#include <stdlib.h>

#include "daemon/ops/webhooks.h"
#include "lib/codec/pack.h"
#include "lib/engine/edits/named_values.h"

struct filter_change {
    const struct id_renaming *names;
    bool keeps_id;
    ARRAY(struct value) webhooks; /* as they are to be */
    struct arena arena;
};

static void note_if_it_has_id(void *context, const struct named_value *named)
{
    struct filter_change *change = context;
    struct arena *arena = &change->arena;
    if (!value_find(named->value, "entities"))
        return;
    struct value webhook = value_copy(named->value, arena);
    struct value *filter = (struct value *)value_find(&webhook, "entities");
    const struct value *old = filter->type == VALUE_LIST ? filter->items : filter;
    size_t count = filter->type == VALUE_LIST ? filter->count : 1;
    struct value list = value_new_list(arena, count + 1);
    bool has_id = false;
    list.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct text name = value_name(&old[i], arena);
        bool is_id = text_equal(name, change->names->id);
        has_id |= is_id;
        if (is_id ? change->keeps_id : !text_equal(name, change->names->alias))
            list.items[list.count++] = old[i];
    }
    list.items[list.count++] = value_of_text(change->names->alias);
    *filter = list;
    if (has_id)
        *ARRAY_ADD(&change->webhooks) = webhook;
}

/* Packs their names into `changed`, which may be NULL. */
static void apply_change(struct op_context *ops, const char *world, struct filter_change change,
                         struct pack_open *changed, struct refusal *refusal)
{
    named_values_visit(ops->engine, world, WEBHOOK_VALUE_KIND, note_if_it_has_id, &change);
    for (size_t i = 0; i < change.webhooks.count; i++) {
        const struct value *webhook = &change.webhooks.items[i];
        const char *name = arena_copy(&change.arena, value_text(value_find(webhook, "name"))).data;
        enum engine_status status =
            named_value_set(ops->engine, world, WEBHOOK_VALUE_KIND, name, webhook,
                            &(struct edit_options){.now = step_clock_now(ops->clock)});
        if (status != ENGINE_OK)
            refuse(refusal, CODE_STORAGE,
                   "webhook \"%s\" still names it, so delete that and ask again: %s", name,
                   engine_status_message(status));
        if (changed)
            pack_string(pack_item(changed), name);
    }
    free(change.webhooks.items);
    arena_free(&change.arena);
}

bool forget_filters_add_alias(struct op_context *ops, const char *world,
                              const struct id_renaming *names, struct buffer *out,
                              struct refusal *refusal)
{
    struct pack_open changed = pack_open_list(out);
    apply_change(ops, world, (struct filter_change){.names = names, .keeps_id = true}, &changed,
                 refusal);
    pack_close(&changed);
    return changed.count > 0;
}

void forget_filters_remove_id(struct op_context *ops, const char *world,
                              const struct id_renaming *names, struct refusal *refusal)
{
    apply_change(ops, world, (struct filter_change){.names = names}, NULL, refusal);
}
