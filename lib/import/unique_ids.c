#include "lib/import/unique_ids.h"

#include "lib/base/buffer.h"

/* Leaves room for a dash and a number. */
#define STEM_BYTES_MAX (TEXT_NAME_MAX - 10)

struct held_id {
    struct text id;
    const struct candidate *holder;
    size_t number; /* the last one tried after this stem, so that none is tried twice */
};

static struct text taken_id_key(const void *taken)
{
    return ((const struct held_id *)taken)->id;
}

static struct held_id *take_id(struct unique_ids *ids, struct map *map, struct text id,
                               const struct candidate *holder)
{
    struct held_id *taken = arena_take(ids->arena, 1, sizeof *taken);
    *taken = (struct held_id){arena_copy(ids->arena, id), holder, 1};
    map_add(map, taken);
    return taken;
}

void unique_ids_start(struct unique_ids *ids, const struct importer *importer)
{
    *ids = (struct unique_ids){importer->arena, {.key_of = taken_id_key}, {.key_of = taken_id_key}};
    for (size_t i = 0; i < importer->candidates.count; i++) {
        const struct candidate *candidate = &importer->candidates.items[i];
        if (!candidate->skipped && text_is_name(candidate->id) &&
            !map_find(&ids->taken, candidate->id))
            take_id(ids, &ids->taken, candidate->id, candidate);
    }
}

void unique_ids_free(struct unique_ids *ids)
{
    map_free(&ids->taken);
    map_free(&ids->nouns);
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

struct text unique_ids_make(struct unique_ids *ids, struct text stem)
{
    stem = shorten(stem);
    struct held_id *taken = map_find(&ids->taken, stem);
    if (!taken)
        return take_id(ids, &ids->taken, stem, NULL)->id;
    struct buffer id = {0};
    do {
        id.size = 0;
        buffer_format(&id, "%.*s-%zu", TEXT_ARGS(stem), ++taken->number);
    } while (map_find(&ids->taken, buffer_text(&id)));
    struct text made = take_id(ids, &ids->taken, buffer_text(&id), NULL)->id;
    buffer_free(&id);
    return made;
}

struct text unique_ids_choose(struct unique_ids *ids, const struct candidate *candidate)
{
    struct held_id *noun = map_find(&ids->nouns, text_of(candidate->noun));
    if (noun)
        noun->number += !candidate->is_later_part;
    else
        noun = take_id(ids, &ids->nouns, text_of(candidate->noun), NULL);
    if (text_is_name(shorten(candidate->id))) {
        const struct held_id *taken = map_find(&ids->taken, candidate->id);
        if (candidate->skipped || (taken && taken->holder == candidate))
            return text_is_name(candidate->id) ? candidate->id : shorten(candidate->id);
        return unique_ids_make(ids, candidate->id);
    }
    char stem[64];
    snprintf(stem, sizeof stem, "%s-%zu", candidate->noun, noun->number);
    return unique_ids_make(ids, text_of(stem));
}
