/* Errors and warnings about input, each with its place. */
#ifndef LIB_BASE_PROBLEMS_H
#define LIB_BASE_PROBLEMS_H

#include <stdio.h>

#include "lib/base/memory.h"
#include "lib/base/value.h"

/* Past this many errors, or as many warnings, the rest are only counted. */
#define PROBLEMS_KEPT_MAX 1000

struct problem {
    bool is_error;
    /* One printable line: `file:line:column: zone "id": cause`, less the parts that are unknown.
     * A warning has `warning: ` after the place. */
    char *line;
};

/* Empty when zeroed. A reader sets `file` and `zone` as it goes; both are borrowed. */
struct problems {
    const char *file;
    struct text zone;
    size_t errors, warnings;
    ARRAY(struct problem) kept;
};

/* Returns false, for `return problems_error(...)`. */
__attribute__((format(printf, 3, 4))) bool
problems_error(struct problems *problems, struct place place, const char *format, ...);
__attribute__((format(printf, 3, 4))) void
problems_warn(struct problems *problems, struct place place, const char *format, ...);

/* The first error's line, or "" if there is none. */
const char *problems_first_error(const struct problems *problems);

/* Prints a line for each, and says how many more there were. */
void problems_print(const struct problems *problems, FILE *stream);

/* Leaves it empty and usable. */
void problems_free(struct problems *problems);

#endif
