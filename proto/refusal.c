#include "proto/refusal.h"

#include <stdio.h>

#include "lib/base/buffer.h"

static const struct {
    const char *name;
    unsigned http_status;
} codes[CODE_COUNT] = {
    [CODE_OK] = {"ok", 200},
    [CODE_BAD_REQUEST] = {"bad_request", 400},
    [CODE_UNAUTHORIZED] = {"unauthorized", 401},
    [CODE_FORBIDDEN] = {"forbidden", 403},
    [CODE_UNKNOWN_OP] = {"unknown_op", 404},
    [CODE_UNKNOWN_WORLD] = {"unknown_world", 404},
    [CODE_UNKNOWN_ZONE] = {"unknown_zone", 404},
    [CODE_STALE] = {"stale", 409},
    [CODE_CONFLICT] = {"conflict", 409},
    [CODE_TOO_LARGE] = {"too_large", 413},
    [CODE_BAD_CONFIG] = {"bad_config", 422},
    [CODE_BUSY] = {"busy", 503},
    [CODE_STORAGE] = {"storage", 503},
    [CODE_LAGGING] = {"lagging", 503},
};

const char *code_name(enum code code)
{
    return codes[code].name;
}

unsigned code_http_status(enum code code)
{
    return codes[code].http_status;
}

bool refuse(struct refusal *refusal, enum code code, const char *format, ...)
{
    char raw[sizeof refusal->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);

    struct buffer printable = {0};
    text_append_printable(&printable, text_of(raw));
    if (printable.size >= sizeof refusal->message)
        printable.size = sizeof refusal->message - 1;
    while (!text_is_utf8(buffer_text(&printable)))
        printable.size--;
    refusal->code = code;
    snprintf(refusal->message, sizeof refusal->message, "%s", buffer_string(&printable));
    buffer_free(&printable);
    return false;
}
