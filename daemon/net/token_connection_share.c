#include "daemon/net/token_connection_share.h"

#include <stdlib.h>

enum { ISSUED_TOKEN_CONNECTIONS_MAX = 100 };

/* In place of a world, whose name is UTF-8: the count of all that a token has issued. */
#define ISSUED_BY "\xff"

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

/* The daemon file's tokens have the world "". With the token "" too, it is the count of all. */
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
    leave(table, share->issuer);
    *share = (struct connection_share){0};
}

/* The issuer's fixed share, if it has one. */
static size_t share_for_issued(const struct settings *settings, const char *issuer)
{
    for (size_t i = 0; i < settings->token_count; i++)
        if (strcmp(settings->tokens[i].name, issuer) == 0 && settings->tokens[i].limits.connections)
            return settings->tokens[i].limits.connections;
    return SHARE_HALF_OF_REST;
}

static size_t most_of(size_t share, size_t limit, const struct share_count *count,
                      const struct connection_share *taken)
{
    return share_usage(share, limit, count->connections, taken->all->connections).most;
}

/* Returns false with a refusal. A count that the connection was in before always has room. */
static bool has_room(const struct share_count *count, const struct share_count *before, size_t most,
                     const char *whose, struct refusal *refusal)
{
    return count == before || count->connections <= most ||
           refuse(refusal, CODE_BUSY, "%s share of %zu connections", whose, most);
}

bool connection_share_take(struct connection_share *share, struct map *table,
                           const struct settings *settings, const struct access *access,
                           size_t limit, struct refusal *refusal)
{
    const struct issued_token *issued = access->issued;
    struct connection_share taken = {
        .all = join(table, "", ""),
        .token = join(table, issued ? issued->world : "", access->token->name)};
    size_t most = ISSUED_TOKEN_CONNECTIONS_MAX;
    if (issued)
        taken.issuer = join(table, ISSUED_BY, issued->issuer);
    else
        most = most_of(settings_share(access->token).connections, limit, taken.token, &taken);
    if (!has_room(taken.token, share->token, most, "this token has its", refusal) ||
        (issued &&
         !has_room(taken.issuer, share->issuer,
                   most_of(share_for_issued(settings, issued->issuer), limit, taken.issuer, &taken),
                   "the tokens from this one's issuer have their", refusal))) {
        connection_share_leave(&taken, table);
        return false;
    }
    connection_share_leave(share, table);
    *share = taken;
    return true;
}
