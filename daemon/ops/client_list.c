#include "daemon/ops/client_list.h"

#include <stdio.h>

enum { IDLE_MS = 60000, SHARED_RECORDS_MAX = 10000, WORLD_NAMES_MAX = 100000 };

static struct text key_of(const void *record)
{
    return text_of(((const struct client_record *)record)->key);
}

void client_list_init(struct client_list *list)
{
    *list = (struct client_list){.shared = {.key_of = key_of}};
    list_init(&list->records);
    list_init(&list->idle);
}

static void record_free(struct client_list *list, struct client_record *record)
{
    if (record->key)
        map_remove(&list->shared, record);
    list_remove(&record->link);
    list_remove(&record->in_idle);
    list->world_count -= record->worlds.count;
    size_t iter = 0;
    for (char *world = NULL; (world = map_next(&record->worlds, &iter));)
        free(world);
    map_free(&record->worlds);
    free(record->refusal.message);
    free(record->token);
    free(record->key);
    free(record);
}

void client_list_free(struct client_list *list)
{
    LIST_EACH(link, &list->records)
        record_free(list, CONTAINER_OF(link, struct client_record, link));
    map_free(&list->shared);
}

static void format_address(char *out, size_t size, const struct sockaddr_storage *address,
                           bool with_port)
{
    char host[INET6_ADDRSTRLEN] = "";
    uv_ip_name((const struct sockaddr *)address, host, sizeof host);
    if (!with_port)
        snprintf(out, size, "%s", host);
    else if (address->ss_family == AF_INET6)
        snprintf(out, size, "[%s]:%u", host,
                 ntohs(((const struct sockaddr_in6 *)address)->sin6_port));
    else
        snprintf(out, size, "%s:%u", host, ntohs(((const struct sockaddr_in *)address)->sin_port));
}

static struct client_record *find_or_add(struct client_list *list, const struct client *client,
                                         const char *token, bool is_shared)
{
    struct client_record draft = {.is_http = client->is_http, .worlds = {.key_of = map_string_key}};
    format_address(draft.address, sizeof draft.address, &client->address, !is_shared);
    draft.key = is_shared ? memory_format("%s %s", draft.address, token ? token : "") : NULL;
    struct client_record *record = is_shared ? map_find(&list->shared, text_of(draft.key)) : NULL;
    if (record) {
        free(draft.key);
        return record;
    }
    draft.token = memory_copy_string(token);
    record = memory_copy(&draft, sizeof draft);
    list_insert(&list->records, &record->link);
    list_init(&record->in_idle);
    if (is_shared)
        map_add(&list->shared, record);
    return record;
}

static struct client_record *join(struct client_list *list, struct client *client, bool is_shared,
                                  uint64_t now_ms)
{
    const char *token = client->access.token ? client->access.token->name : NULL;
    struct client_record *record = client->record;
    if (!record || is_shared != (record->key != NULL) || !text_is(text_of(record->token), token)) {
        client_list_leave(list, client);
        record = client->record = find_or_add(list, client, token, is_shared);
        record->connections++;
        list_remove(&record->in_idle);
    }
    record->heard_ms = now_ms;
    return record;
}

static void add_world(struct client_list *list, struct client_record *record, struct text world)
{
    if (list->world_count == WORLD_NAMES_MAX || map_find(&record->worlds, world) ||
        !text_is_name(world))
        return;
    map_add(&record->worlds, memory_copy(world.data, world.size));
    list->world_count++;
}

void client_list_note_sender(struct client_list *list, struct client *client, const char *world,
                             uint64_t now_ms)
{
    struct client_record *record = join(list, client, client->is_http, now_ms);
    record->sends = true;
    add_world(list, record, text_of(world));
}

void client_list_note_subscriber(struct client_list *list, struct client *client,
                                 const struct value *worlds, uint64_t now_ms)
{
    struct client_record *record = join(list, client, false, now_ms);
    record->subscribes = true;
    for (size_t i = 0; i < value_length(worlds); i++)
        add_world(list, record, value_text(&worlds->items[i]));
}

void client_list_leave(struct client_list *list, struct client *client)
{
    struct client_record *record = client->record;
    client->record = NULL;
    if (!record || --record->connections > 0)
        return;
    if (record->key && list->shared.count <= SHARED_RECORDS_MAX)
        list_insert(&list->idle, &record->in_idle);
    else
        record_free(list, record);
}

void client_list_expire(struct client_list *list, uint64_t now_ms)
{
    LIST_EACH(link, &list->idle) {
        struct client_record *record = CONTAINER_OF(link, struct client_record, in_idle);
        if (record->heard_ms + IDLE_MS > now_ms)
            return;
        record_free(list, record);
    }
}
