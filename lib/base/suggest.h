/* Comparing what was typed with what may have been meant. Case is that of ASCII letters. */
#ifndef LIB_BASE_SUGGEST_H
#define LIB_BASE_SUGGEST_H

#include "lib/base/text.h"

/* Whether `text` is `word` in any letter case. */
bool text_is_ignoring_case(struct text text, const char *word);

/* The word nearest to `text`, or NULL if none is near. */
const char *suggest_nearest(struct text text, const char *const *words, size_t count);

/* Whether one letter added, dropped, changed or swapped with the next makes `a` into `b`. */
bool suggest_is_typo(struct text a, struct text b);

#endif
