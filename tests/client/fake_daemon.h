/* A daemon on loopback whose every word the test dictates, in JSON with ' for ". */
#ifndef TESTS_CLIENT_FAKE_DAEMON_H
#define TESTS_CLIENT_FAKE_DAEMON_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

struct fake_daemon {
    int listener, peer;
    char address[32];
    struct arena arena;
};

/* Takes a port, on which connections are refused until fake_daemon_listen(). */
void fake_daemon_open(struct fake_daemon *fake);
void fake_daemon_listen(struct fake_daemon *fake);
void fake_daemon_close(struct fake_daemon *fake);

void fake_daemon_accept(struct fake_daemon *fake);
/* Accepts a connection and answers its `hello`. */
void fake_daemon_greet(struct fake_daemon *fake);
void fake_daemon_hang_up(struct fake_daemon *fake);

/* Reads a request, which must have each field of `fields`; null stands for one that is absent.
 * The request lasts as long as the fake daemon. */
const struct value *fake_daemon_expect(struct fake_daemon *fake, const char *fields);

void fake_daemon_say(struct fake_daemon *fake, const char *frame);
void fake_daemon_write(struct fake_daemon *fake, struct text bytes);

#endif
