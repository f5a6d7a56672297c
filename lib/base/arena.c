#include "lib/base/arena.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

#include "lib/base/memory.h"

enum { FIRST_BLOCK_BYTES = 256, KEPT_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
};

static void add_block(struct arena *arena, size_t needed)
{
    size_t size = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK_BYTES;
    if (size > KEPT_BLOCK_BYTES)
        size = KEPT_BLOCK_BYTES;
    if (size < needed)
        size = needed;
    struct arena_block *block = memory_resize(NULL, sizeof *block + size, 1);
    block->older = arena->blocks;
    block->size = size;
    *arena = (struct arena){block, block->bytes, size};
}

void *arena_take(struct arena *arena, size_t count, size_t size)
{
    assert(count <= UINT32_MAX && size <= UINT32_MAX / 2);
    size_t bytes = (count * size + 7) & ~(size_t)7;
    if (bytes > arena->room || !arena->blocks)
        add_block(arena, bytes);
    void *taken = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return taken;
}

struct text arena_copy(struct arena *arena, struct text text)
{
    if (!text.data)
        return text;
    char *copy = arena_take(arena, text.size + 1, 1);
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return (struct text){copy, text.size};
}

void arena_clear(struct arena *arena)
{
    struct arena_block *kept = arena->blocks;
    if (!kept || kept->size > KEPT_BLOCK_BYTES) {
        arena_free(arena);
        return;
    }
    arena->blocks = kept->older;
    arena_free(arena);
    kept->older = NULL;
    *arena = (struct arena){kept, kept->bytes, kept->size};
}

void arena_free(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *block = arena->blocks;
        arena->blocks = block->older;
        free(block);
    }
    *arena = (struct arena){0};
}
