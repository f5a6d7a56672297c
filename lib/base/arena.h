/* Many allocations that end together. */
#ifndef LIB_BASE_ARENA_H
#define LIB_BASE_ARENA_H

#include "lib/base/text.h"

/* Empty when zeroed. */
struct arena {
    struct arena_block *blocks;
    char *next;
    size_t room;
};

/* Uninitialised room for `count` items, aligned to 8 bytes. */
__attribute__((returns_nonnull)) void *arena_take(struct arena *arena, size_t count, size_t size);

/* The copy has a zero after it. Absent text stays absent. */
struct text arena_copy(struct arena *arena, struct text text);

/* Ends every allocation but keeps a block of moderate size, so that reuse allocates nothing. */
void arena_clear(struct arena *arena);

void arena_free(struct arena *arena);

#endif
