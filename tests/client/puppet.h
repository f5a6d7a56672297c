/* A daemon on loopback whose every word the test dictates, in JSON with ' for ". */
#ifndef TESTS_CLIENT_PUPPET_H
#define TESTS_CLIENT_PUPPET_H

#include "lib/base/buffer.h"
#include "lib/base/value.h"

struct puppet {
    int listener, peer;
    char address[32];
    struct arena arena;
};

/* Takes a port, on which connections are refused until puppet_listen(). */
void puppet_open(struct puppet *puppet);
void puppet_listen(struct puppet *puppet);
void puppet_close(struct puppet *puppet);

void puppet_accept(struct puppet *puppet);
/* Accepts a connection and answers its `hello`. */
void puppet_greet(struct puppet *puppet);
void puppet_hang_up(struct puppet *puppet);

/* Reads a request, which must have each field of `fields`; null stands for one that is absent.
 * The request lasts as long as the puppet. */
const struct value *puppet_expect(struct puppet *puppet, const char *fields);

void puppet_say(struct puppet *puppet, const char *frame);
void puppet_write(struct puppet *puppet, struct text bytes);

#endif
