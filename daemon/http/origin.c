#include "daemon/http/origin.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

bool origin_is_loopback_host(const char *host)
{
    bool is_six = host[0] == '[';
    size_t size = strcspn(host + is_six, is_six ? "]" : ":");
    char name[INET6_ADDRSTRLEN];
    if (size >= sizeof name || (is_six && host[size + 1] != ']'))
        return false;
    const char *port = host + size + 2 * (size_t)is_six;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")]))
        return false;
    snprintf(name, sizeof name, "%.*s", (int)size, host + is_six);

    struct in6_addr six;
    struct in_addr four;
    if (is_six)
        return uv_inet_pton(AF_INET6, name, &six) == 0 && IN6_IS_ADDR_LOOPBACK(&six);
    return strcasecmp(name, "localhost") == 0 ||
           (uv_inet_pton(AF_INET, name, &four) == 0 && ntohl(four.s_addr) >> 24 == 127);
}

/* Either scheme will do, for a proxy in front may have taken TLS off. */
bool origin_is_own(const char *origin, const char *host)
{
    bool is_web = strncmp(origin, "http://", 7) == 0 || strncmp(origin, "https://", 8) == 0;
    return host && is_web && strcasecmp(strchr(origin, '/') + 2, host) == 0;
}
