/* Prints the CPU nanoseconds that it takes to write an event's worth of bytes to each of a thousand
 * loopback sockets: the floor under pushing one event to as many subscribers. */
#include <err.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { SOCKETS = 1000, ROUNDS = 20, EVENT_BYTES = 200 };

static double cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void connect_pairs(int *writers, int *readers)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *name = (struct sockaddr *)&address;
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, name, size) || listen(listener, 1) ||
        getsockname(listener, name, &size))
        err(1, "listen");
    for (int i = 0; i < SOCKETS; i++) {
        readers[i] = socket(AF_INET, SOCK_STREAM, 0);
        if (readers[i] < 0 || connect(readers[i], name, size))
            err(1, "connect");
        writers[i] = accept(listener, NULL, NULL);
        if (writers[i] < 0 ||
            setsockopt(writers[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)))
            err(1, "accept");
    }
}

int main(void)
{
    static int writers[SOCKETS];
    static int readers[SOCKETS];
    static char event[EVENT_BYTES];
    connect_pairs(writers, readers);
    double total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_ns();
        for (int i = 0; i < SOCKETS; i++)
            if (write(writers[i], event, sizeof event) != sizeof event)
                err(1, "write");
        total += cpu_ns() - start;
        for (int i = 0; i < SOCKETS; i++)
            if (read(readers[i], event, sizeof event) != sizeof event)
                err(1, "read");
    }
    printf("%.0f\n", total / ROUNDS);
    return 0;
}
