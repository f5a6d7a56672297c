#include "proto/request.h"

#include <math.h>

bool request_flag(const struct value *request, const char *key, bool *flag, struct refusal *refusal)
{
    const struct value *value = value_find(request, key);
    uint64_t number = 0;
    if (value_is(value, VALUE_BOOL))
        *flag = value->truth;
    else if (value_natural(value, &number) && number <= 1)
        *flag = number == 1;
    else if (value_is_given(value))
        return refuse(refusal, CODE_BAD_REQUEST, "%s must be true or false", key);
    return true;
}

bool request_natural(const struct value *request, const char *key, uint64_t *natural,
                     struct refusal *refusal)
{
    const struct value *value = value_find(request, key);
    return !value_is_given(value) || value_natural(value, natural) ||
           refuse(refusal, CODE_BAD_REQUEST, "%s must be a whole number, 0 or more", key);
}

/* A date in milliseconds would be taken for one far ahead, and nobody would be told. */
bool request_date(const struct value *request, const char *key, double *unix_seconds,
                  struct refusal *refusal)
{
    static const double year_10000 = 253402300800;
    const struct value *value = value_find(request, key);
    return !value_is_given(value) ||
           (value_number(value, unix_seconds) && fabs(*unix_seconds) < year_10000) ||
           refuse(refusal, CODE_BAD_REQUEST,
                  "%s must be a number of Unix seconds, not milliseconds", key);
}

bool request_text(const struct value *request, const char *key, struct arena *arena,
                  struct text *text, struct refusal *refusal)
{
    const struct value *value = value_find(request, key);
    *text = value_name(value, arena);
    return !value_is_given(value) || (text->data && text->size <= TEXT_NAME_MAX) ||
           refuse(refusal, text->data ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
                  "%s must be text of at most %d bytes", key, TEXT_NAME_MAX);
}

const char *request_name(const struct value *request, const char *key, struct arena *arena,
                         struct refusal *refusal)
{
    struct text name = value_name(value_find(request, key), arena);
    if (text_is_name(name))
        return arena_copy(arena, name).data;
    refuse(refusal, name.size > TEXT_NAME_MAX ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
           "%s must be given, as UTF-8 text of 1 to %d bytes", key, TEXT_NAME_MAX);
    return NULL;
}

bool request_refuse_status(struct refusal *refusal, const char *world, enum engine_status status)
{
    static const enum code codes[] = {
        [ENGINE_UNKNOWN_WORLD] = CODE_UNKNOWN_WORLD,
        [ENGINE_UNKNOWN_ZONE] = CODE_UNKNOWN_ZONE,
        [ENGINE_INVALID_ZONE] = CODE_BAD_REQUEST,
        [ENGINE_TIME_MISSING] = CODE_BAD_REQUEST,
        [ENGINE_TIME_UNEXPECTED] = CODE_BAD_REQUEST,
        [ENGINE_STALE_TIME] = CODE_STALE,
        [ENGINE_STALE_RUN] = CODE_STALE,
        [ENGINE_TOO_MANY_WORLDS] = CODE_TOO_LARGE,
        [ENGINE_OVER_WORLD_SHARE] = CODE_TOO_LARGE,
        [ENGINE_TOO_MANY_EDITS] = CODE_TOO_LARGE,
        [ENGINE_CONFLICT] = CODE_CONFLICT,
    };
    return refuse(refusal, codes[status], "world \"%s\": %s", world, engine_status_message(status));
}
