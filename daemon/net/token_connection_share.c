#include "daemon/net/token_connection_share.h"

#include <stdlib.h>

enum { ISSUED_TOKEN_CONNECTIONS_MAX = 100 };

struct share_count {
    size_t connections, key_size;
    char key[];
};

static struct text key_of(const void *count)
{
    const struct share_count *each = count;
    return (struct text){each->key, each->key_size};
}

struct map connection_share_table(void)
{
    return (struct map){.key_of = key_of};
}

/* The daemon file's tokens have the world "", and a world's own count has the token "". With both,
 * it is the count of all. */
static struct share_count *count_new(const char *world, const char *token)
{
    size_t world_size = strlen(world) + 1, key_size = world_size + strlen(token);
    struct share_count *fresh = memory_new(1, sizeof *fresh + key_size + 1);
    fresh->key_size = key_size;
    memcpy(fresh->key, world, world_size);
    memcpy(fresh->key + world_size, token, key_size - world_size + 1);
    return fresh;
}

static size_t connections_of(const struct map *table, const char *token)
{
    struct share_count *sought = count_new("", token);
    const struct share_count *count = map_find(table, key_of(sought));
    free(sought);
    return count ? count->connections : 0;
}

struct share_usage connection_share_usage(const struct map *table, const char *token, size_t share,
                                          size_t limit)
{
    return share_usage(share, limit, connections_of(table, token), connections_of(table, ""));
}

static struct share_count *join(struct map *table, const char *world, const char *token)
{
    struct share_count *fresh = count_new(world, token);
    struct share_count *count = map_find(table, key_of(fresh));
    if (count)
        free(fresh);
    else
        map_add(table, count = fresh);
    count->connections++;
    return count;
}

static void leave(struct map *table, struct share_count *count)
{
    if (count && --count->connections == 0) {
        map_remove(table, count);
        free(count);
    }
}

void connection_share_leave(struct connection_share *share, struct map *table)
{
    leave(table, share->all);
    leave(table, share->token);
    leave(table, share->world);
    *share = (struct connection_share){0};
}

static bool is_over(const struct share_count *count, const struct share_count *before, size_t most)
{
    return count && count != before && count->connections > most;
}

bool connection_share_take(struct connection_share *share, struct map *table,
                           const struct access *access, size_t limit, struct refusal *refusal)
{
    const char *world = access->issued ? access->issued->world : "";
    struct connection_share taken = {join(table, "", ""), join(table, world, access->token->name),
                                     access->issued ? join(table, world, "") : NULL};
    size_t held = (taken.world ? taken.world : taken.token)->connections;
    size_t most =
        share_usage(settings_share(access->token).connections, limit, held, taken.all->connections)
            .most;
    size_t token_most =
        access->issued && most > ISSUED_TOKEN_CONNECTIONS_MAX ? ISSUED_TOKEN_CONNECTIONS_MAX : most;
    bool is_token_full = is_over(taken.token, share->token, token_most);
    if (is_token_full || is_over(taken.world, share->world, most)) {
        connection_share_leave(&taken, table);
        return refuse(refusal, CODE_BUSY, "%s share of %zu connections",
                      is_token_full ? "this token has its"
                                    : "this world's issued tokens have their",
                      is_token_full ? token_most : most);
    }
    connection_share_leave(share, table);
    *share = taken;
    return true;
}
