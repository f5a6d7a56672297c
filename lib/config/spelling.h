/* Comparing what was typed with what may have been meant. Case is that of ASCII letters. */
#ifndef LIB_CONFIG_SPELLING_H
#define LIB_CONFIG_SPELLING_H

#include "lib/base/text.h"

/* Whether `text` is `word` in any letter case. */
bool spelling_is(struct text text, const char *word);

/* The word nearest to `text`, or NULL if none is near. */
const char *spelling_nearest(struct text text, const char *const *words, size_t count);

/* Whether one letter added, dropped, changed or swapped with the next makes `a` into `b`. */
bool spelling_is_slip(struct text a, struct text b);

#endif
