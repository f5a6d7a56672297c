#include "daemon/net/login.h"

#include "daemon/ops/request_hook.h"
#include "daemon/util/clock.h"
#include "daemon/util/log.h"

static void log_wrong_token(const struct sockaddr *peer)
{
    char name[INET6_ADDRSTRLEN] = "";
    uv_ip_name(peer, name, sizeof name);
    log_warn("a wrong token from %s", name);
}

/* Clients give up on `unauthorized`, so it is only said where it is certain. */
static void refuse_token(struct request_hook *hook, struct refusal *refusal)
{
    if (hook && hook->may_lack_tokens(hook))
        refuse(refusal, CODE_BUSY,
               "the token is wrong, or was issued while this node could not reach NATS; try again");
    else
        refuse(refusal, CODE_UNAUTHORIZED, "the token is wrong");
}

enum login_result login_attempt(struct connection *connection, struct text secret,
                                struct refusal *refusal)
{
    struct net *net = connection->net;
    struct access access = access_initial(net_settings(net));
    if (!access.rights) {
        const struct sockaddr *peer = (const struct sockaddr *)&connection->client.address;
        struct auth_attempt attempt = auth_attempt_of(peer, secret);
        double now = clock_seconds();
        if (!auth_throttle_allows(net->throttle, &attempt, now)) {
            refuse(refusal, CODE_BUSY,
                   "too many wrong tokens have come from this address; try again");
            return LOGIN_LATER;
        }
        bool is_right = access_log_in(&access, net_settings(net), &net->ops->issued_tokens, secret);
        auth_throttle_note(net->throttle, &attempt, is_right, now);
        if (!is_right) {
            log_wrong_token(peer);
            refuse_token(net->ops->request_hook, refusal);
            return LOGIN_REFUSED;
        }
    }
    /* The feed has the first token's bounds, and must end when that token is withdrawn. */
    if (connection->feed && access.token != connection->client.access.token) {
        refuse(refusal, CODE_UNAUTHORIZED, "a subscriber cannot change its token");
        return LOGIN_REFUSED;
    }
    if (access.token && !connection_share_take(&connection->share, &net->shares, net_settings(net),
                                               &access, net->connections_max, refusal)) {
        log_warn("refused a connection of token \"%s\": %s", access.token->name, refusal->message);
        return LOGIN_REFUSED;
    }
    connection->client.access = access;
    return LOGIN_RIGHT;
}

void login_renew_all(struct net *net)
{
    struct refusal refusal;
    refuse(&refusal, CODE_UNAUTHORIZED, "the daemon's tokens have changed");
    LIST_EACH(link, &net->connections) {
        struct connection *connection = connection_at(link);
        /* An HTTP request that began without rights has skipped the checks on its origin. */
        if (connection->client.is_http && !connection->client.access.rights)
            continue;
        if (!access_renew(&connection->client.access, net_settings(net)))
            connection->type->end(connection, &refusal);
    }
}
