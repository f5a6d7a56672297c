/* Allocation. Running out of memory ends the process with a message: input is bounded by limits
 * long before that, and the journal makes a sudden end safe where a half-applied step is not. */
#ifndef LIB_BASE_MEMORY_H
#define LIB_BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The struct of `type` whose `member` is at `pointer`. */
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Zeroed room for `count` items. Release this and the others with free(). */
__attribute__((returns_nonnull)) void *memory_new(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *old, size_t count, size_t size);
/* The copy ends with an extra zero byte. */
__attribute__((returns_nonnull)) void *memory_copy(const void *data, size_t size);
/* Returns NULL for NULL. */
char *memory_copy_string(const char *string);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *memory_format(const char *format, ...);

/* A growable array, empty when zeroed. Release with free(array.items). */
#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Adds an uninitialised item to the ARRAY at `array` and gives its address. */
#define ARRAY_ADD(array)                                                                           \
    ((array)->count == (array)->capacity                                                           \
         ? (void)((array)->items =                                                                 \
                      memory_grow((array)->items, &(array)->capacity, sizeof *(array)->items))     \
         : (void)0,                                                                                \
     &(array)->items[(array)->count++])

/* Doubles `*capacity` and resizes to match. */
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t *capacity, size_t size);

#endif
