/* The `clients` op: who sends, and who subscribes. */
#include "daemon/ops/op.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void pack_worlds(struct buffer *out, const struct map *worlds, struct arena *arena)
{
    const char **names = arena_take(arena, worlds->count, sizeof *names);
    size_t iter = 0;
    for (size_t i = 0; i < worlds->count; i++)
        names[i] = map_next(worlds, &iter);
    qsort(names, worlds->count, sizeof *names, compare_names);
    pack_list(out, worlds->count);
    for (size_t i = 0; i < worlds->count; i++)
        pack_string(out, names[i]);
}

static bool list_clients(struct call *call)
{
    struct pack_open list = pack_open_list(pack_key(&call->reply, "clients"));
    LIST_EACH(link, &call->ops->clients.records) {
        const struct client_record *record = CONTAINER_OF(link, struct client_record, link);
        struct pack_open map = pack_open_map(pack_item(&list));
        pack_string(pack_key(&map, "address"), record->address);
        pack_string(pack_key(&map, "transport"), record->is_http ? "http" : "tcp");
        if (record->token)
            pack_string(pack_key(&map, "token"), record->token);
        pack_bool(pack_key(&map, "sends"), record->sends);
        pack_bool(pack_key(&map, "subscribes"), record->subscribes);
        pack_worlds(pack_key(&map, "worlds"), &record->worlds, call->arena);
        pack_natural(pack_key(&map, "heard_at"), record->heard_ms);
        last_refusal_pack(&map, "refusal", &record->refusal);
        pack_close(&map);
    }
    pack_close(&list);
    return true;
}

const struct op op_clients = {.name = "clients", .run = list_clients, .right = RIGHT_ADMIN};
