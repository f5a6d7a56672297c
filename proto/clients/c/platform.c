#include "proto/clients/c/platform.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#define MSG_NOSIGNAL 0
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#endif

enum { SOCKET_READY = 1, WAKER_RANG = 2 };

bool failure_set(struct failure *failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->text, sizeof failure->text, format, arguments);
    va_end(arguments);
    return false;
}

#ifdef _WIN32

static int last_error(void)
{
    return WSAGetLastError();
}

static bool means_later(int error)
{
    return error == WSAEWOULDBLOCK;
}

static bool describe(int error, struct failure *failure)
{
    char text[256] = "network error";
    FormatMessageA(
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
        NULL, (DWORD)error, MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), text, sizeof text, NULL);
    return failure_set(failure, "%s (%d)", text, error);
}

static platform_socket open_socket(int family, int type)
{
    SOCKET opened = WSASocketW(family, type, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
    if (opened != INVALID_SOCKET)
        ioctlsocket(opened, FIONBIO, &(u_long){1});
    return (platform_socket)opened;
}

void platform_close(platform_socket socket)
{
    closesocket(socket);
}

/* Windows waits only for sockets and has no socketpair(), so a socket talks to itself. */
bool waker_open(struct waker *waker, struct failure *failure)
{
    WSADATA details;
    int error = WSAStartup(MAKEWORD(2, 2), &details);
    if (error)
        return describe(error, failure);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *place = (struct sockaddr *)&address;
    int size = sizeof address;
    platform_socket own = open_socket(AF_INET, SOCK_DGRAM);
    *waker = (struct waker){.ends = {own, own}};
    if (!bind(own, place, size) && !getsockname(own, place, &size) && !connect(own, place, size))
        return true;
    describe(last_error(), failure);
    waker_close(waker);
    return false;
}

void waker_close(struct waker *waker)
{
    closesocket(waker->ends[0]);
    WSACleanup();
}

/* By select(), since WSAPoll() does not report a refused connection on older systems. */
static unsigned wait_once(platform_socket socket, unsigned wanted, platform_socket bell, int ms)
{
    fd_set reads = {0}, writes = {0}, faults = {0};
    if (socket != PLATFORM_NO_SOCKET) {
        if (wanted & WAIT_READ)
            FD_SET((SOCKET)socket, &reads);
        if (wanted & WAIT_WRITE)
            FD_SET((SOCKET)socket, &writes);
        FD_SET((SOCKET)socket, &faults);
    }
    if (bell != PLATFORM_NO_SOCKET)
        FD_SET((SOCKET)bell, &reads);
    int count = select(0, &reads, &writes, &faults, &(struct timeval){ms / 1000, ms % 1000 * 1000});
    int rang = count > 0 && FD_ISSET((SOCKET)bell, &reads);
    return (rang ? WAKER_RANG : 0) | (count > rang ? SOCKET_READY : 0);
}

#else

static int last_error(void)
{
    return errno;
}

static bool means_later(int error)
{
    return error == EAGAIN || error == EINPROGRESS || error == EINTR;
}

static bool describe(int error, struct failure *failure)
{
    return failure_set(failure, "%s", strerror(error));
}

static platform_socket open_socket(int family, int type)
{
    return socket(family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

void platform_close(platform_socket socket)
{
    close((int)socket);
}

bool waker_open(struct waker *waker, struct failure *failure)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0)
        return describe(errno, failure);
    *waker = (struct waker){.ends = {ends[0], ends[1]}};
    return true;
}

void waker_close(struct waker *waker)
{
    platform_close(waker->ends[0]);
    platform_close(waker->ends[1]);
}

static unsigned wait_once(platform_socket socket, unsigned wanted, platform_socket bell, int ms)
{
    short events = (wanted & WAIT_READ ? POLLIN : 0) | (wanted & WAIT_WRITE ? POLLOUT : 0);
    struct pollfd watched[] = {{(int)socket, events, 0}, {(int)bell, POLLIN, 0}};
    if (poll(watched, 2, ms) <= 0)
        return 0;
    return (watched[0].revents ? SOCKET_READY : 0) | (watched[1].revents ? WAKER_RANG : 0);
}

#endif

void waker_ring(struct waker *waker)
{
    /* This fails only if earlier rings have filled the socket, and then they do the job. */
    send(waker->ends[1], "", 1, MSG_NOSIGNAL);
}

void waker_stop(struct waker *waker)
{
    waker->stopped = true;
    waker_ring(waker);
}

double platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void platform_unique_word(char word[static 48])
{
    static atomic_uint calls;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(word, 48, "%x-%x-%x-%x", (unsigned)now.tv_sec, (unsigned)now.tv_nsec,
             (unsigned)getpid(), calls++);
}

enum wait_end platform_wait(platform_socket socket, unsigned wanted, struct waker *waker,
                            double deadline)
{
    platform_socket bell = waker ? waker->ends[0] : PLATFORM_NO_SOCKET;
    while (!waker_is_stopped(waker)) {
        double left_seconds = fmin(fmax(deadline - platform_seconds(), 0), 3600);
        unsigned found = wait_once(socket, wanted, bell, (int)ceil(left_seconds * 1000));
        if (found & WAKER_RANG) {
            /* The ring that stops is left there, for other threads that wait. */
            char rings[256];
            if (!waker_is_stopped(waker))
                recv(bell, rings, sizeof rings, 0);
            break;
        }
        if (found & SOCKET_READY)
            return WAIT_READY;
        if (platform_seconds() >= deadline)
            return WAIT_EXPIRED;
    }
    return WAIT_WOKEN;
}

bool platform_await(platform_socket socket, unsigned wanted, struct waker *waker, double deadline)
{
    enum wait_end end = WAIT_WOKEN;
    while (end == WAIT_WOKEN && !waker_is_stopped(waker))
        end = platform_wait(socket, wanted, waker, deadline);
    return end == WAIT_READY;
}

static bool reach(platform_socket socket, const struct addrinfo *address, double deadline,
                  struct waker *waker, struct failure *failure)
{
    if (connect(socket, address->ai_addr, address->ai_addrlen) != 0 && !means_later(last_error()))
        return describe(last_error(), failure);
    if (!platform_await(socket, WAIT_WRITE, waker, deadline))
        return failure_set(failure, "no answer");
    int error = 0;
    getsockopt(socket, SOL_SOCKET, SO_ERROR, (void *)&error, &(socklen_t){sizeof error});
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, (void *)&(int){1}, sizeof(int));
    return error == 0 || describe(error, failure);
}

platform_socket platform_connect(const char *host, const char *port, double timeout_seconds,
                                 struct waker *waker, struct failure *failure)
{
    struct addrinfo *found = NULL;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error) {
        failure_set(failure, "%s", gai_strerror(error));
        return PLATFORM_NO_SOCKET;
    }
    platform_socket socket = PLATFORM_NO_SOCKET;
    for (struct addrinfo *at = found; at && socket == PLATFORM_NO_SOCKET; at = at->ai_next) {
        socket = open_socket(at->ai_family, SOCK_STREAM);
        if (socket == PLATFORM_NO_SOCKET) {
            describe(last_error(), failure);
        } else if (!reach(socket, at, platform_seconds() + timeout_seconds, waker, failure)) {
            platform_close(socket);
            socket = PLATFORM_NO_SOCKET;
        }
    }
    freeaddrinfo(found);
    return socket;
}

static ptrdiff_t io_result(ptrdiff_t count, struct failure *failure)
{
    if (count >= 0)
        return count;
    if (means_later(last_error()))
        return IO_LATER;
    describe(last_error(), failure);
    return IO_FAILED;
}

ptrdiff_t platform_send(platform_socket socket, const void *data, size_t size,
                        struct failure *failure)
{
    return io_result(send(socket, data, size, MSG_NOSIGNAL), failure);
}

ptrdiff_t platform_receive(platform_socket socket, void *data, size_t size, struct failure *failure)
{
    return io_result(recv(socket, data, size, 0), failure);
}
