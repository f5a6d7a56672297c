/* A cursor over source text that knows its place, for the parsers of Lua and of Bohemia's formats.
 */
#ifndef LIB_IMPORT_SCANNER_H
#define LIB_IMPORT_SCANNER_H

#include "lib/base/problems.h"

#define SCANNER_DEPTH_MAX 100

/* Start one with `rest`, `place` at 1:1, `arena` and `problems`. */
struct scanner {
    struct text rest;
    struct place place;
    struct arena *arena;
    struct problems *problems;
    bool failed;
    size_t depth;
    ARRAY(struct value) stack; /* the items so far of each open list or map */
};

/* The byte `ahead` of the cursor, or 0 past the end. */
static inline unsigned char scanner_peek(const struct scanner *scanner, size_t ahead)
{
    return ahead < scanner->rest.size ? (unsigned char)scanner->rest.data[ahead] : 0;
}

/* Moves over `size` bytes, or as many as are left, and gives them. */
struct text scanner_take(struct scanner *scanner, size_t size);

/* Moves over `string` if it comes next. */
bool scanner_accept(struct scanner *scanner, const char *string);

void scanner_skip_white_space(struct scanner *scanner);

/* Moves over letters, digits and underscores. */
struct text scanner_word(struct scanner *scanner);

/* Moves up to the first of the bytes in `stops`, or to the end. */
struct text scanner_until(struct scanner *scanner, const char *stops);

/* Moves past `ending`. If there is none, fails with "`what` is never closed" at `opened`. */
bool scanner_past(struct scanner *scanner, struct text ending, struct place opened,
                  const char *what);

/* Reports the first failure only, and moves to the end so that every loop stops. Returns false. */
bool scanner_fail(struct scanner *scanner, struct place place, const char *cause);

/* Begins a list or map, failing if it is too deep. Add its items to `stack`, then pass the result
 * to scanner_close(). */
size_t scanner_open(struct scanner *scanner);
struct value scanner_close(struct scanner *scanner, size_t start, enum value_type type,
                           struct place place);

/* Call when the top level has ended, at a } or at the end. Frees `stack`; false after a failure. */
bool scanner_finish(struct scanner *scanner);

#endif
