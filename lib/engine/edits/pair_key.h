/* One key from two names: an owner and a faction, or a named value's kind and name. */
#ifndef LIB_ENGINE_EDITS_PAIR_KEY_H
#define LIB_ENGINE_EDITS_PAIR_KEY_H

#include <assert.h>

#include "lib/base/text.h"

#define EDIT_KEY_BYTES (2 * TEXT_NAME_MAX + 2)

/* Writes the first name, a zero, the second and a zero. Both must pass text_is_name(). */
static inline struct text edit_key_join(char key[EDIT_KEY_BYTES], struct text first,
                                        struct text second)
{
    assert(first.data && second.data);
    memcpy(key, first.data, first.size);
    memcpy(key + first.size + 1, second.data, second.size);
    key[first.size] = key[first.size + 1 + second.size] = '\0';
    return (struct text){key, first.size + 1 + second.size};
}

static inline struct text edit_key_first(struct text key)
{
    return text_of(key.data);
}

static inline struct text edit_key_second(struct text key)
{
    size_t skipped = strlen(key.data) + 1;
    return (struct text){key.data + skipped, key.size - skipped};
}

#endif
