#include "daemon/systemd/sockets.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>

static const struct place nowhere;

static bool is_named(const char *name)
{
    return strcmp(name, "listen") == 0 || strcmp(name, "http") == 0;
}

/* `ports` has the descriptor for msgpack, then that for HTTP. */
static bool assign(int descriptor, const char *name, int ports[2], struct problems *problems)
{
    if (sd_is_socket_inet(descriptor, AF_UNSPEC, SOCK_STREAM, 1, 0) <= 0)
        return problems_error(problems, nowhere,
                              "the passed socket \"%s\" is not a listening TCP socket: use "
                              "ListenStream= with a port, and Accept=no",
                              name);
    int *port = &ports[is_named(name) ? strcmp(name, "http") == 0 : ports[0] >= 0];
    if (*port >= 0)
        return problems_error(problems, nowhere,
                              "the passed socket \"%s\" is one too many: each port takes one. An "
                              "empty ListenStream= takes away those before it",
                              name);
    *port = descriptor;
    fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) | O_NONBLOCK);
    return true;
}

bool sockets_inherited(bool is_http, int *descriptor, struct problems *problems)
{
    char **names = NULL;
    int count = sd_listen_fds_with_names(0, &names);
    bool is_valid = count >= 0 || problems_error(problems, nowhere, "cannot take LISTEN_FDS: %s",
                                                 strerror(-count));
    int ports[2] = {-1, -1};
    for (int i = 0; i < count; i++)
        if (is_valid && is_named(names[i]))
            is_valid = assign(SD_LISTEN_FDS_START + i, names[i], ports, problems);
    for (int i = 0; i < count; i++) {
        if (is_valid && !is_named(names[i]))
            is_valid = assign(SD_LISTEN_FDS_START + i, names[i], ports, problems);
        free(names[i]);
    }
    free(names);
    *descriptor = ports[is_http];
    return is_valid;
}
