/* Spare objects of one size, so that coming and going in a steady world allocates nothing. */
#ifndef LIB_ENGINE_OBJECT_POOL_H
#define LIB_ENGINE_OBJECT_POOL_H

#include <stdlib.h>

#include "lib/base/memory.h"

enum { POOL_SPARES_MAX = 4096 };

/* Empty when zeroed. Each spare begins with the address of the next. */
struct pool {
    void *spare;
    size_t count;
};

/* The object is uninitialised. */
static inline void *pool_take(struct pool *pool, size_t size)
{
    void *object = pool->spare;
    if (!object)
        return memory_resize(NULL, 1, size);
    __builtin_memcpy(&pool->spare, object, sizeof pool->spare);
    pool->count--;
    return object;
}

static inline void pool_give(struct pool *pool, void *object)
{
    if (pool->count == POOL_SPARES_MAX) {
        free(object);
        return;
    }
    __builtin_memcpy(object, &pool->spare, sizeof pool->spare);
    pool->spare = object;
    pool->count++;
}

static inline void pool_free(struct pool *pool)
{
    while (pool->spare)
        free(pool_take(pool, 0));
}

#endif
