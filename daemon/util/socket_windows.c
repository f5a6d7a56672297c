/* The socket calls that libuv lacks, by Winsock. */
#include "daemon/util/socket.h"

enum { SOCKET_FLAGS = WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT };

static SOCKET without_blocking(SOCKET socket)
{
    if (socket != INVALID_SOCKET)
        ioctlsocket(socket, (long)FIONBIO, &(u_long){1});
    return socket;
}

/* SO_REUSEADDR would let another program take the port; here a restart does not need it. */
uv_os_sock_t socket_listen(const struct addrinfo *address)
{
    SOCKET listener = WSASocketW(address->ai_family, SOCK_STREAM, 0, NULL, 0, SOCKET_FLAGS);
    if (listener == INVALID_SOCKET ||
        (bind(listener, address->ai_addr, (int)address->ai_addrlen) == 0 &&
         listen(listener, SOMAXCONN) == 0))
        return without_blocking(listener);
    int failure = WSAGetLastError();
    closesocket(listener);
    WSASetLastError(failure);
    return SOCKET_NONE;
}

uv_os_sock_t socket_accept(uv_os_sock_t listener, struct sockaddr_storage *peer, socklen_t *size)
{
    *size = sizeof *peer;
    return without_blocking(accept(listener, (struct sockaddr *)peer, size));
}

uv_os_sock_t socket_duplicate(uv_os_sock_t socket)
{
    WSAPROTOCOL_INFOW about;
    if (WSADuplicateSocketW(socket, GetCurrentProcessId(), &about) != 0)
        return SOCKET_NONE;
    return without_blocking(WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO,
                                       &about, 0, SOCKET_FLAGS));
}

int socket_error(void)
{
    return uv_translate_sys_error(WSAGetLastError());
}

void socket_end_sending(uv_os_sock_t socket)
{
    shutdown(socket, SD_SEND);
}

void socket_close(uv_os_sock_t socket)
{
    closesocket(socket);
}

bool socket_has_peer_gone(uv_os_sock_t socket)
{
    char byte = 0;
    int size = recv(socket, &byte, 1, MSG_PEEK);
    return size == 0 || (size < 0 && WSAGetLastError() != WSAEWOULDBLOCK);
}

/* The HTTP library lists its sockets in an fd_set. */
size_t socket_raise_limit(size_t wanted)
{
    (void)wanted;
    return FD_SETSIZE;
}
