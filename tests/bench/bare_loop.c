/* Reads frames on a loopback port and answers each with a few fixed bytes: the floor under serving
 * batches. It prints its port, and runs until it is killed.
 *
 * With the arguments FILE and SHARE, that share of the frames also has a thread overwrite one page
 * of the file, sync it and wake the loop: the floor under a commit. */
#include <err.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { SOCKETS_MAX = 4096, READY_MAX = 64, HEADER_BYTES = 4, PAGE_BYTES = 4096 };

/* How far a connection is through its frame. */
struct progress {
    size_t header_bytes, body_left;
};

static struct {
    int file, synced;
    sem_t wanted;
    double share, due;
} syncs = {.synced = -1};

static void *sync_on_demand(void *unused)
{
    static const char page[PAGE_BYTES];
    while (sem_wait(&syncs.wanted) == 0)
        if (pwrite(syncs.file, page, sizeof page, 0) < 0 || fdatasync(syncs.file) ||
            eventfd_write(syncs.synced, 1))
            err(1, "sync");
    return unused;
}

static void start_syncs(int poller, const char *path, double share)
{
    pthread_t thread;
    syncs.share = share;
    syncs.file = open(path, O_WRONLY);
    syncs.synced = eventfd(0, 0);
    struct epoll_event event = {.events = EPOLLIN, .data.fd = syncs.synced};
    if (syncs.file < 0 || epoll_ctl(poller, EPOLL_CTL_ADD, syncs.synced, &event) ||
        sem_init(&syncs.wanted, 0, 0) || pthread_create(&thread, NULL, sync_on_demand, NULL))
        err(1, "%s", path);
}

static void sync_if_due(void)
{
    syncs.due += syncs.share;
    if (syncs.due < 1)
        return;
    syncs.due--;
    sem_post(&syncs.wanted);
}

static void watch(int poller, int socket)
{
    struct epoll_event event = {.events = EPOLLIN, .data.fd = socket};
    if (socket < 0 || socket >= SOCKETS_MAX ||
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) ||
        epoll_ctl(poller, EPOLL_CTL_ADD, socket, &event))
        err(1, "watch");
}

static void serve(int socket, struct progress *progress)
{
    static const char reply[] = "\0\0\0\5\x81\xa2ok\xc3";
    static uint8_t bytes[1 << 16];
    ssize_t size = read(socket, bytes, sizeof bytes);
    if (size <= 0) {
        close(socket);
        *progress = (struct progress){0};
        return;
    }
    for (size_t at = 0; at < (size_t)size;) {
        if (progress->header_bytes < HEADER_BYTES) {
            progress->body_left = progress->body_left << 8 | bytes[at++];
            progress->header_bytes++;
            continue;
        }
        size_t left = (size_t)size - at;
        size_t taken = left < progress->body_left ? left : progress->body_left;
        at += taken;
        progress->body_left -= taken;
        if (progress->body_left)
            continue;
        progress->header_bytes = 0;
        sync_if_due();
        if (write(socket, reply, sizeof reply - 1) < 0)
            err(1, "write");
    }
}

int main(int count, char **arguments)
{
    static struct progress connections[SOCKETS_MAX];
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *name = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    int poller = epoll_create1(0);
    if (listener < 0 || poller < 0 || bind(listener, name, size) || listen(listener, SOMAXCONN) ||
        getsockname(listener, name, &size))
        err(1, "listen");
    watch(poller, listener);
    if (count == 3)
        start_syncs(poller, arguments[1], strtod(arguments[2], NULL));
    printf("%d\n", ntohs(address.sin_port));
    fflush(stdout);
    for (;;) {
        struct epoll_event ready[READY_MAX];
        int ready_count = epoll_wait(poller, ready, READY_MAX, -1);
        for (int i = 0; i < ready_count; i++) {
            if (ready[i].data.fd == listener)
                watch(poller, accept(listener, NULL, NULL));
            else if (ready[i].data.fd == syncs.synced)
                eventfd_read(syncs.synced, &(eventfd_t){0});
            else
                serve(ready[i].data.fd, &connections[ready[i].data.fd]);
        }
    }
}
