#include "daemon/net/gate.h"

#include <gnutls/crypto.h>
#include <math.h>
#include <stdlib.h>

#include "daemon/os/clock.h"
#include "daemon/os/log.h"

enum { ALLOWANCE = 20, NOTES_MAX = 10000, IPV6_NETWORK_BYTES = 8 };

static const double seconds_a_guess = 0.25;

struct key {
    unsigned char address[16];
    unsigned char digest[32]; /* of a secret; zero in a note on the address itself */
};

struct note {
    struct key key;
    struct link link;
    double paid_off; /* when the address will have its whole allowance again */
};

/* When it is full it forgets the note that has gone longest unused. */
struct notebook {
    struct map by_key;
    struct link by_use;
};

/* Right tokens are kept apart, so that no number of wrong ones can push them out. */
struct gate {
    struct notebook addresses, right, wrong;
};

extern const struct service gate_service;

static struct text key_of(const void *key)
{
    return (struct text){key, sizeof(struct key)};
}

static void notebook_init(struct notebook *notebook)
{
    notebook->by_key.key_of = key_of;
    list_init(&notebook->by_use);
}

static void notebook_free(struct notebook *notebook)
{
    LIST_EACH(link, &notebook->by_use)
        free(OWNER_OF(link, struct note, link));
    map_free(&notebook->by_key);
}

static struct note *recall(struct notebook *notebook, const struct key *key)
{
    struct note *note = map_find(&notebook->by_key, key_of(key));
    if (note)
        list_move(&notebook->by_use, &note->link);
    return note;
}

static struct note *remember(struct notebook *notebook, const struct key *key)
{
    struct note *note = recall(notebook, key);
    if (note)
        return note;
    if (notebook->by_key.count == NOTES_MAX) {
        note = OWNER_OF(notebook->by_use.next, struct note, link);
        list_remove(&note->link);
        map_remove(&notebook->by_key, note);
    } else {
        note = memory_new(1, sizeof *note);
    }
    *note = (struct note){.key = *key};
    list_insert(&notebook->by_use, &note->link);
    map_add(&notebook->by_key, note);
    return note;
}

/* An IPv6 client has a whole /64 to choose from, and an IPv4 one is the same on either socket. */
static struct key key_for_address(const struct sockaddr *peer)
{
    struct key key = {0};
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

static void log_wrong_token(const struct sockaddr *peer)
{
    char name[INET6_ADDRSTRLEN] = "";
    uv_ip_name(peer, name, sizeof name);
    log_warn("a wrong token from %s", name);
}

enum gate_verdict gate_log_in(struct server *server, const struct sockaddr *peer,
                              struct text secret, struct access *access)
{
    *access = access_initial(server->settings);
    if (access->rights)
        return GATE_RIGHT;
    struct gate *gate = server_service(server, &gate_service);
    struct key address = key_for_address(peer);
    struct key attempt = address;
    gnutls_hash_fast(GNUTLS_DIG_SHA256, secret.data, secret.size, attempt.digest);

    double now = clock_seconds();
    bool is_guess = !recall(&gate->right, &attempt) && !recall(&gate->wrong, &attempt);
    const struct note *debtor = is_guess ? recall(&gate->addresses, &address) : NULL;
    if (debtor && debtor->paid_off - now > (ALLOWANCE - 1) * seconds_a_guess)
        return GATE_LATER;
    if (access_log_in(access, server->settings, secret)) {
        remember(&gate->right, &attempt);
        return GATE_RIGHT;
    }
    log_wrong_token(peer);
    if (is_guess) {
        remember(&gate->wrong, &attempt);
        struct note *note = remember(&gate->addresses, &address);
        note->paid_off = fmax(note->paid_off, now) + seconds_a_guess;
    }
    return GATE_WRONG;
}

static bool start(struct server *server, void **state, struct problems *problems)
{
    (void)server;
    (void)problems;
    struct gate *gate = *state = memory_new(1, sizeof *gate);
    notebook_init(&gate->addresses);
    notebook_init(&gate->right);
    notebook_init(&gate->wrong);
    return true;
}

static void release(void *state)
{
    struct gate *gate = state;
    notebook_free(&gate->addresses);
    notebook_free(&gate->right);
    notebook_free(&gate->wrong);
    free(gate);
}

const struct service gate_service = {.start = start, .release = release};
