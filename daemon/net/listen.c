#include "daemon/net/listen.h"

#include <stdlib.h>

#include "daemon/systemd/sockets.h"
#include "daemon/util/log.h"

enum { RESERVED_DESCRIPTORS = 48 };

static const struct place nowhere;

static struct addrinfo *resolve(const char *address, struct problems *problems)
{
    const char *colon = strrchr(address, ':');
    char *end = NULL;
    if (!colon || colon == address || strtoul(colon + 1, &end, 10) > UINT16_MAX || *end ||
        end == colon + 1) {
        problems_error(problems, nowhere, "\"%s\" is not HOST:PORT, such as 127.0.0.1:7420",
                       address);
        return NULL;
    }
    size_t brackets = address[0] == '[' && colon[-1] == ']';
    char *host = memory_copy(address + brackets, (size_t)(colon - address) - 2 * brackets);
    struct addrinfo *found = NULL;
    int status =
        getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    free(host);
    if (status != 0)
        problems_error(problems, nowhere, "cannot listen on %s: %s", address, gai_strerror(status));
    return found;
}

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
}

/* Where a socket is bound. */
struct bound_address {
    struct sockaddr_storage address;
    char text[NI_MAXHOST + NI_MAXSERV + 4];
};

static struct bound_address endpoint_of(uv_os_sock_t descriptor)
{
    struct bound_address endpoint = {0};
    struct sockaddr *address = (struct sockaddr *)&endpoint.address;
    socklen_t size = sizeof endpoint.address;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(descriptor, address, &size);
    getnameinfo(address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool is_six = address->sa_family == AF_INET6;
    snprintf(endpoint.text, sizeof endpoint.text, "%s%s%s:%s", is_six ? "[" : "", host,
             is_six ? "]" : "", port);
    return endpoint;
}

bool listen_needs_tokens(const struct net *net, const struct settings *settings)
{
    return net->is_exposed && settings->token_count == 0 && !net->is_insecure;
}

static bool may_listen(struct net *net, const struct sockaddr *address, const char *text,
                       struct problems *problems)
{
    net->is_exposed |= !is_loopback(address);
    return !listen_needs_tokens(net, net_settings(net)) ||
           problems_error(problems, nowhere,
                          "%s is beyond loopback, where anyone could watch and edit: put tokens in "
                          "a daemon file, or give --insecure",
                          text);
}

static uv_os_sock_t open_own(struct net *net, const char *address, struct problems *problems)
{
    struct addrinfo *found = resolve(address, problems);
    if (!found)
        return SOCKET_NONE;
    uv_os_sock_t descriptor = SOCKET_NONE;
    if (may_listen(net, found->ai_addr, address, problems) &&
        (descriptor = socket_listen(found)) == SOCKET_NONE)
        problems_error(problems, nowhere, "cannot listen on %s: %s", address,
                       uv_strerror(socket_error()));
    freeaddrinfo(found);
    return descriptor;
}

bool listen_skip(enum port port, struct problems *problems)
{
    int descriptor = -1;
    if (!sockets_inherited(port == PORT_HTTP, &descriptor, problems))
        return false;
    if (descriptor >= 0)
        log_warn("a socket was passed for HTTP, which is off: its clients will get no answer");
    return true;
}

uv_os_sock_t listen_open(struct net *net, enum port port, const char *address,
                         struct problems *problems)
{
    int inherited = -1;
    if (!sockets_inherited(port == PORT_HTTP, &inherited, problems))
        return SOCKET_NONE;
    const char *label = port == PORT_TCP    ? "listening on"
                        : net->requires_tls ? "serving HTTPS on"
                                            : "serving HTTP on";
    bool is_inherited = inherited >= 0;
    uv_os_sock_t descriptor =
        is_inherited ? (uv_os_sock_t)inherited : open_own(net, address, problems);
    if (descriptor == SOCKET_NONE)
        return SOCKET_NONE;
    struct bound_address endpoint = endpoint_of(descriptor);
    if (is_inherited &&
        !may_listen(net, (struct sockaddr *)&endpoint.address, endpoint.text, problems))
        return SOCKET_NONE;
    log_info("%s %s%s", label, endpoint.text, is_inherited ? " (passed by systemd)" : "");
    return descriptor;
}

size_t listen_connections_max(size_t wanted)
{
    size_t limit = socket_raise_limit(wanted + RESERVED_DESCRIPTORS);
    size_t room = limit > RESERVED_DESCRIPTORS ? limit - RESERVED_DESCRIPTORS : 1;
    return wanted < room ? wanted : room;
}
