/* Growable bytes. */
#ifndef LIB_BASE_BUFFER_H
#define LIB_BASE_BUFFER_H

#include <stdarg.h>

#include "lib/base/text.h"

/* Empty when zeroed. Set `size` to shorten it. */
struct buffer {
    char *data;
    size_t size, capacity;
};

/* Leaves the buffer empty and usable. */
void buffer_free(struct buffer *buffer);

void buffer_grow(struct buffer *buffer, size_t more);

/* Makes room for `more` bytes past the end and returns where they go; `size` is unchanged. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
    if (__builtin_expect(buffer->capacity - buffer->size <= more, 0))
        buffer_grow(buffer, more);
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    if (size) {
        memcpy(buffer_reserve(buffer, size), data, size);
        buffer->size += size;
    }
}

static inline void buffer_append_text(struct buffer *buffer, struct text text)
{
    buffer_append(buffer, text.data, text.size);
}

__attribute__((format(printf, 2, 3))) void buffer_format(struct buffer *buffer, const char *format,
                                                         ...);
__attribute__((format(printf, 2, 0))) void buffer_vformat(struct buffer *buffer, const char *format,
                                                          va_list arguments);

/* Appends the shortest decimal that reads back as the same finite double. */
void buffer_append_number(struct buffer *buffer, double number);

/* Removes the first `size` bytes. */
void buffer_consume(struct buffer *buffer, size_t size);

/* The contents with a zero after them. Both views last until the buffer next changes. */
const char *buffer_string(struct buffer *buffer);

static inline struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer->data, buffer->size};
}

#endif
