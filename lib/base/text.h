/* Borrowed text, and the ways in which Picket checks and shows what users typed. */
#ifndef LIB_BASE_TEXT_H
#define LIB_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* The longest id, name, faction, kind or label, in bytes. */
#define TEXT_NAME_MAX 128

/* Bytes that someone else owns; they need not end with a zero. Absent text has NULL `data`. */
struct text {
    const char *data;
    size_t size;
};

#define TEXT(literal) ((struct text){"" literal, sizeof(literal) - 1})
/* The two arguments for "%.*s". */
#define TEXT_ARGS(text) (int)(text).size, (text).data ? (text).data : ""

/* NULL gives absent text. */
static inline struct text text_of(const char *string)
{
    return (struct text){string, string ? strlen(string) : 0};
}

/* Absent text equals empty text. */
static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

bool text_is_one_of(struct text text, const char *const *strings, size_t count);

bool text_is_utf8(struct text text);

/* Whether this can name a world, zone or owner: 1 to TEXT_NAME_MAX bytes of UTF-8, no zero. */
bool text_is_name(struct text text);

struct buffer;

/* Appends text for a log or a terminal: controls, line breaks, direction overrides and invalid
 * bytes are written as escapes, so it stays on one line and drives nothing. */
void text_append_printable(struct buffer *out, struct text text);

#endif
