#include "daemon/net/auth_throttle.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/list.h"
#include "lib/base/map.h"
#include "lib/base/memory.h"

enum { ALLOWANCE = 20, ENTRIES_MAX = 10000, IPV6_NETWORK_BYTES = 8 };

static const double seconds_a_guess = 0.25;

struct remembered_attempt {
    struct auth_attempt key;
    struct link link;
    double refilled_at; /* when the address will have its whole allowance again */
};

/* When it is full it forgets the entry that has gone longest unused. */
struct lru {
    struct map by_key;
    struct link by_use;
};

/* Right tokens are kept apart, so that no number of wrong ones can push them out. */
struct auth_throttle {
    struct lru addresses, right, wrong;
};

static struct text key_of(const void *key)
{
    return (struct text){key, sizeof(struct auth_attempt)};
}

static void lru_init(struct lru *lru)
{
    lru->by_key.key_of = key_of;
    list_init(&lru->by_use);
}

static void lru_free(struct lru *lru)
{
    LIST_EACH(link, &lru->by_use)
        free(CONTAINER_OF(link, struct remembered_attempt, link));
    map_free(&lru->by_key);
}

static struct remembered_attempt *lru_find(struct lru *lru, const struct auth_attempt *key)
{
    struct remembered_attempt *entry = map_find(&lru->by_key, key_of(key));
    if (entry)
        list_move(&lru->by_use, &entry->link);
    return entry;
}

static struct remembered_attempt *lru_add(struct lru *lru, const struct auth_attempt *key)
{
    struct remembered_attempt *entry = lru_find(lru, key);
    if (entry)
        return entry;
    if (lru->by_key.count == ENTRIES_MAX) {
        entry = CONTAINER_OF(lru->by_use.next, struct remembered_attempt, link);
        list_remove(&entry->link);
        map_remove(&lru->by_key, entry);
    } else {
        entry = memory_new(1, sizeof *entry);
    }
    *entry = (struct remembered_attempt){.key = *key};
    list_insert(&lru->by_use, &entry->link);
    map_add(&lru->by_key, entry);
    return entry;
}

/* An IPv6 client has a whole /64 to choose from, and an IPv4 one is the same on either socket. */
static struct auth_attempt key_for_address(const struct sockaddr *peer)
{
    struct auth_attempt key = {0};
    if (peer->sa_family == AF_INET6) {
        const struct in6_addr *address = &((const struct sockaddr_in6 *)peer)->sin6_addr;
        memcpy(key.address, address,
               IN6_IS_ADDR_V4MAPPED(address) ? sizeof *address : IPV6_NETWORK_BYTES);
    } else if (peer->sa_family == AF_INET) {
        key.address[10] = key.address[11] = 0xff;
        memcpy(&key.address[12], &((const struct sockaddr_in *)peer)->sin_addr, 4);
    }
    return key;
}

struct auth_attempt auth_attempt_of(const struct sockaddr *peer, struct text secret)
{
    struct auth_attempt attempt = key_for_address(peer);
    secret_digest(secret, attempt.digest);
    return attempt;
}

/* An entry for the address itself has a digest of zeros. */
static struct auth_attempt address_of(struct auth_attempt attempt)
{
    memset(attempt.digest, 0, sizeof attempt.digest);
    return attempt;
}

static bool is_guess(struct auth_throttle *throttle, const struct auth_attempt *attempt)
{
    return !lru_find(&throttle->right, attempt) && !lru_find(&throttle->wrong, attempt);
}

bool auth_throttle_allows(struct auth_throttle *throttle, const struct auth_attempt *attempt,
                          double now)
{
    struct auth_attempt address = address_of(*attempt);
    const struct remembered_attempt *entry =
        is_guess(throttle, attempt) ? lru_find(&throttle->addresses, &address) : NULL;
    return !entry || entry->refilled_at - now <= (ALLOWANCE - 1) * seconds_a_guess;
}

void auth_throttle_note(struct auth_throttle *throttle, const struct auth_attempt *attempt,
                        bool is_right, double now)
{
    if (is_right) {
        lru_add(&throttle->right, attempt);
    } else if (is_guess(throttle, attempt)) {
        struct auth_attempt address = address_of(*attempt);
        lru_add(&throttle->wrong, attempt);
        struct remembered_attempt *entry = lru_add(&throttle->addresses, &address);
        entry->refilled_at = fmax(entry->refilled_at, now) + seconds_a_guess;
    }
}

struct auth_throttle *auth_throttle_new(void)
{
    struct auth_throttle *throttle = memory_new(1, sizeof *throttle);
    lru_init(&throttle->addresses);
    lru_init(&throttle->right);
    lru_init(&throttle->wrong);
    return throttle;
}

void auth_throttle_free(struct auth_throttle *throttle)
{
    lru_free(&throttle->addresses);
    lru_free(&throttle->right);
    lru_free(&throttle->wrong);
    free(throttle);
}
