#include "daemon/util/socket.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

uv_os_sock_t socket_listen(const struct addrinfo *address)
{
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
         listen(listener, SOMAXCONN) == 0))
        return listener;
    int failure = errno;
    close(listener);
    errno = failure;
    return SOCKET_NONE;
}

uv_os_sock_t socket_accept(uv_os_sock_t listener, struct sockaddr_storage *peer, socklen_t *size)
{
    *size = sizeof *peer;
    return accept4(listener, (struct sockaddr *)peer, size, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

uv_os_sock_t socket_duplicate(uv_os_sock_t socket)
{
    return fcntl(socket, F_DUPFD_CLOEXEC, 0);
}

int socket_error(void)
{
    return uv_translate_sys_error(errno);
}

void socket_end_sending(uv_os_sock_t socket)
{
    shutdown(socket, SHUT_WR);
}

void socket_close(uv_os_sock_t socket)
{
    close(socket);
}

bool socket_has_peer_gone(uv_os_sock_t socket)
{
    return poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, 0) > 0;
}

size_t socket_raise_limit(size_t wanted)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted && limit.rlim_cur < limit.rlim_max) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
    return limit.rlim_cur;
}
