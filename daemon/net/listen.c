#include "daemon/net/listen.h"

#include <errno.h>
#include <netdb.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "daemon/os/log.h"
#include "daemon/service/sockets.h"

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
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static int bind_to(const struct addrinfo *address)
{
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0 ||
        (setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 &&
         listen(descriptor, SOMAXCONN) == 0))
        return descriptor;
    int failure = errno;
    close(descriptor);
    errno = failure;
    return -1;
}

/* Where a socket is bound. */
struct endpoint {
    struct sockaddr_storage address;
    char text[NI_MAXHOST + NI_MAXSERV + 4];
};

static struct endpoint endpoint_of(int descriptor)
{
    struct endpoint endpoint = {0};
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

static bool may_listen(struct server *server, const struct sockaddr *address, const char *text,
                       struct problems *problems)
{
    server->is_exposed |= !is_loopback(address);
    return !server->is_exposed || server->settings->token_count > 0 ||
           server->options.is_insecure ||
           problems_error(problems, nowhere,
                          "%s is beyond loopback, where anyone could watch and edit: put tokens in "
                          "a daemon file, or give --insecure",
                          text);
}

static int open_own(struct server *server, const char *address, struct problems *problems)
{
    struct addrinfo *found = resolve(address, problems);
    if (!found)
        return -1;
    int descriptor = -1;
    if (may_listen(server, found->ai_addr, address, problems) && (descriptor = bind_to(found)) < 0)
        problems_error(problems, nowhere, "cannot listen on %s: %s", address, strerror(errno));
    freeaddrinfo(found);
    return descriptor;
}

static const char *http_address(const struct server *server)
{
    const char *address = server->options.http ? server->options.http : server->settings->http;
    return address && strcasecmp(address, "off") != 0 ? address : NULL;
}

int listen_open(struct server *server, const char *address, const char *label,
                struct problems *problems)
{
    int descriptor = -1;
    const char *http = http_address(server);
    if (!http && sockets_inherited(true, &descriptor, problems) && descriptor >= 0)
        log_warn("a socket was passed for HTTP, which is off: its clients will get no answer");
    if (problems->errors || !sockets_inherited(http && address == http, &descriptor, problems))
        return -1;
    bool is_inherited = descriptor >= 0;
    if (!is_inherited && (descriptor = open_own(server, address, problems)) < 0)
        return -1;
    struct endpoint endpoint = endpoint_of(descriptor);
    if (is_inherited &&
        !may_listen(server, (struct sockaddr *)&endpoint.address, endpoint.text, problems))
        return -1;
    log_info("%s %s%s", label, endpoint.text, is_inherited ? " (passed by systemd)" : "");
    return descriptor;
}

size_t listen_connections_max(const struct server *server)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    size_t wanted = server->settings->limits.connections;
    if (limit.rlim_cur < wanted + RESERVED_DESCRIPTORS && limit.rlim_cur < limit.rlim_max) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    size_t room = limit.rlim_cur > RESERVED_DESCRIPTORS ? limit.rlim_cur - RESERVED_DESCRIPTORS : 1;
    return wanted < room ? wanted : room;
}
