#include "lib/formats/exchange/naming.h"

#include "lib/base/buffer.h"

/* Leaves room for a dash and a number. */
#define STEM_BYTES_MAX (TEXT_NAME_MAX - 10)

struct claim {
    struct text id;
    const struct find *holder;
    size_t number; /* the last one tried after this stem, so that none is tried twice */
};

static struct text claim_key(const void *claim)
{
    return ((const struct claim *)claim)->id;
}

static struct claim *add_claim(struct naming *naming, struct map *map, struct text id,
                               const struct find *holder)
{
    struct claim *claim = arena_take(naming->arena, 1, sizeof *claim);
    *claim = (struct claim){arena_copy(naming->arena, id), holder, 1};
    map_add(map, claim);
    return claim;
}

void naming_start(struct naming *naming, const struct importer *importer)
{
    *naming = (struct naming){importer->arena, {.key_of = claim_key}, {.key_of = claim_key}};
    for (size_t i = 0; i < importer->finds.count; i++) {
        const struct find *find = &importer->finds.items[i];
        if (!find->skipped && text_is_name(find->id) && !map_find(&naming->taken, find->id))
            add_claim(naming, &naming->taken, find->id, find);
    }
}

void naming_free(struct naming *naming)
{
    map_free(&naming->taken);
    map_free(&naming->sorts);
}

/* Cuts between characters. */
static struct text shorten(struct text text)
{
    if (text.size <= STEM_BYTES_MAX)
        return text;
    size_t size = STEM_BYTES_MAX;
    while (size && (text.data[size] & 0xc0) == 0x80)
        size--;
    return (struct text){text.data, size};
}

struct text naming_make(struct naming *naming, struct text stem)
{
    stem = shorten(stem);
    struct claim *claim = map_find(&naming->taken, stem);
    if (!claim)
        return add_claim(naming, &naming->taken, stem, NULL)->id;
    struct buffer id = {0};
    do {
        id.size = 0;
        buffer_format(&id, "%.*s-%zu", TEXT_ARGS(stem), ++claim->number);
    } while (map_find(&naming->taken, buffer_text(&id)));
    struct text made = add_claim(naming, &naming->taken, buffer_text(&id), NULL)->id;
    buffer_free(&id);
    return made;
}

struct text naming_choose(struct naming *naming, const struct find *find)
{
    struct claim *sort = map_find(&naming->sorts, text_of(find->sort));
    if (sort)
        sort->number += !find->is_later_part;
    else
        sort = add_claim(naming, &naming->sorts, text_of(find->sort), NULL);
    if (text_is_name(shorten(find->id))) {
        const struct claim *claim = map_find(&naming->taken, find->id);
        if (find->skipped || (claim && claim->holder == find))
            return text_is_name(find->id) ? find->id : shorten(find->id);
        return naming_make(naming, find->id);
    }
    char stem[64];
    snprintf(stem, sizeof stem, "%s-%zu", find->sort, sort->number);
    return naming_make(naming, text_of(stem));
}
