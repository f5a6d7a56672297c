#include "proto/request.h"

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
