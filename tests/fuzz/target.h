/* What each fuzz target defines, and how it reports a broken promise. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "lib/base/problems.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition, ...)                                                                    \
    ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), abort()))

/* Every reader refuses with an error or accepts without one, and its messages are safe to show. */
static inline void require_verdict(bool is_accepted, const struct problems *problems)
{
    REQUIRE(is_accepted == (problems->errors == 0), "accepted: %d, with %zu errors: %s",
            is_accepted, problems->errors, problems_first_error(problems));
    for (size_t i = 0; i < problems->kept.count; i++) {
        const char *line = problems->kept.items[i].line;
        REQUIRE(text_is_utf8(text_of(line)) && !strpbrk(line, "\n\r\033"), "unsafe message");
    }
}

#endif
