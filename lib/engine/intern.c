#include "lib/engine/intern.h"

#include <stdlib.h>
#include <unistr.h>

#include "lib/base/memory.h"

struct text intern_key(const void *name)
{
    return intern_text(name);
}

static size_t repair(struct text text, uint8_t out[TEXT_NAME_MAX])
{
    size_t size = 0;
    for (size_t at = 0; at < text.size && size < TEXT_NAME_MAX;) {
        ucs4_t character = 0;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)text.data + at, text.size - at);
        int written = u8_uctomb(out + size, character, (int)(TEXT_NAME_MAX - size));
        if (written < 0)
            break;
        size += (size_t)written;
    }
    return size;
}

static struct interned *intern_new(struct text text)
{
    uint8_t repaired[TEXT_NAME_MAX];
    bool is_sound = text.size <= TEXT_NAME_MAX && text_is_utf8(text);
    size_t repaired_size = is_sound ? 0 : repair(text, repaired);
    struct interned *name = memory_new(1, sizeof *name + text.size + repaired_size);
    name->size = (uint8_t)text.size;
    name->repaired_size = (uint8_t)repaired_size;
    memcpy(name->data, text.data, text.size);
    memcpy(name->data + text.size, repaired, repaired_size);
    return name;
}

void intern_assign(struct map *table, struct interned **name, struct text text)
{
    struct interned *old = *name;
    if (text_equal(intern_text(old), text))
        return;
    *name = text.size ? map_find(table, text) : NULL;
    if (text.size && !*name) {
        *name = intern_new(text);
        map_add(table, *name);
    }
    if (*name)
        (*name)->uses++;
    if (old && --old->uses == 0) {
        map_remove(table, old);
        free(old);
    }
}
