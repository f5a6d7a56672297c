#include "daemon/ops/owner_keys.h"

#include "lib/base/suggest.h"

static bool is_like(struct text key, const char *word)
{
    return text_is_ignoring_case(key, word) || suggest_is_typo(key, text_of(word));
}

bool owner_keys_refuse_nil(const struct value *request, struct refusal *refusal)
{
    for (size_t i = 0; i < request->count; i++) {
        struct text key = value_text(&request->items[2 * i]);
        if (!value_is_given(&request->items[2 * i + 1]) && key.size &&
            (is_like(key, "owners") || is_like(key, "owner")))
            return refuse(refusal, CODE_BAD_REQUEST,
                          "owners is nil: name some, or leave it out to show every owner's zones");
    }
    return true;
}
