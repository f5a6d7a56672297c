/* What differs between POSIX and Windows: sockets that never block, and waiting for them. */
#ifndef PROTO_CLIENTS_C_PLATFORM_H
#define PROTO_CLIENTS_C_PLATFORM_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/text.h"

typedef intptr_t platform_socket;
#define PLATFORM_NO_SOCKET ((platform_socket)-1)

/* What sending and receiving return when they move no bytes. */
enum { IO_CLOSED = 0, IO_LATER = -1, IO_FAILED = -2 };

/* Why something failed, as a phrase. It may hold a peer's text. */
struct failure {
    char text[1200];
};

/* Returns false, for `return failure_set(...)`. */
__attribute__((format(printf, 2, 3))) bool failure_set(struct failure *failure, const char *format,
                                                       ...);

/* Lets another thread, or a signal handler, end a wait. */
struct waker {
    platform_socket ends[2];
    atomic_bool stopped;
};

bool waker_open(struct waker *waker, struct failure *failure);
void waker_close(struct waker *waker);

/* Ends the present or next wait. */
void waker_ring(struct waker *waker);

/* Ends every wait from now on. */
void waker_stop(struct waker *waker);

/* Accepts NULL. */
static inline bool waker_is_stopped(const struct waker *waker)
{
    return waker && waker->stopped;
}

/* Monotonic. Deadlines are on this clock, and may be infinite. */
double platform_seconds(void);

/* A word that no other call gives, in this process or another. */
void platform_unique_word(char word[static 48]);

enum wait_for { WAIT_READ = 1, WAIT_WRITE = 2 };
enum wait_end { WAIT_READY, WAIT_WOKEN, WAIT_EXPIRED };

/* Either of the socket and the waker may be absent. */
enum wait_end platform_wait(platform_socket socket, unsigned wanted, struct waker *waker,
                            double deadline);

/* Like platform_wait(), but only stopping the waker cuts it short. Returns whether it is ready. */
bool platform_await(platform_socket socket, unsigned wanted, struct waker *waker, double deadline);

/* Tries each address of the host for `timeout_seconds`. PLATFORM_NO_SOCKET on failure. */
platform_socket platform_connect(const char *host, const char *port, double timeout_seconds,
                                 struct waker *waker, struct failure *failure);

/* Each returns a count of bytes or a IO_ value. */
ptrdiff_t platform_send(platform_socket socket, const void *data, size_t size,
                        struct failure *failure);
ptrdiff_t platform_receive(platform_socket socket, void *data, size_t size,
                           struct failure *failure);

void platform_close(platform_socket socket);

#endif
