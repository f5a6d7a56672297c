/* Why a request is refused, in the protocol's terms. */
#ifndef PROTO_REFUSAL_H
#define PROTO_REFUSAL_H

#include <stdbool.h>

enum code {
    CODE_OK,
    CODE_BAD_REQUEST,
    CODE_UNAUTHORIZED,
    CODE_FORBIDDEN,
    CODE_UNKNOWN_OP,
    CODE_UNKNOWN_WORLD,
    CODE_UNKNOWN_ZONE,
    CODE_STALE,
    CODE_CONFLICT,
    CODE_TOO_LARGE,
    CODE_BAD_CONFIG,
    CODE_BUSY,
    CODE_STORAGE,
    CODE_LAGGING,
    CODE_COUNT,
};

struct refusal {
    enum code code;
    char message[1024]; /* one printable line of UTF-8 */
};

const char *code_name(enum code code);
unsigned code_http_status(enum code code);

/* Returns false, for `return refuse(...)`. Clients' text is safe to put in the message. */
__attribute__((format(printf, 3, 4))) bool refuse(struct refusal *refusal, enum code code,
                                                  const char *format, ...);

#endif
