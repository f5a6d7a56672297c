#include "lib/base/windows/fnmatch.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <wctype.h>

enum { CLASS_NAME_BYTES_MAX = 8 };

static int fold(char byte, int flags)
{
    return flags & FNM_CASEFOLD ? tolower((unsigned char)byte) : (unsigned char)byte;
}

/* Takes a byte, with the backslash before it if there is one. */
static int take_literal(const char **at, int flags)
{
    if (**at == '\\' && (*at)[1])
        ++*at;
    return fold(*(*at)++, flags);
}

/* Takes a class such as [:digit:]. Returns 0 if none is there. */
static wctype_t take_class(const char **at)
{
    char name[CLASS_NAME_BYTES_MAX] = {0};
    const char *end = strncmp(*at, "[:", 2) == 0 ? strstr(*at + 2, ":]") : NULL;
    if (!end || end - (*at + 2) >= CLASS_NAME_BYTES_MAX)
        return 0;
    memcpy(name, *at + 2, (size_t)(end - (*at + 2)));
    wctype_t class = wctype(name);
    if (class)
        *at = end + 2;
    return class;
}

/* Takes a set in brackets, and says whether the byte is in it. An unclosed bracket is literal. */
static bool take_set(const char **pattern, char byte, int flags)
{
    const char *at = *pattern + 1;
    bool is_negated = *at == '!' || *at == '^', is_member = false;
    at += is_negated;
    for (const char *first = at; *at && (*at != ']' || at == first);) {
        wctype_t class = take_class(&at);
        if (class) {
            is_member |= isascii(byte) && iswctype((wint_t)byte, class);
            continue;
        }
        int low = take_literal(&at, flags), high = low;
        if (at[0] == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_literal(&at, flags);
        }
        is_member |= low <= fold(byte, flags) && fold(byte, flags) <= high;
    }
    *pattern = *at ? at + 1 : *pattern + 1;
    return *at ? is_member != is_negated : byte == '[';
}

/* Takes what matches one byte, and says whether it matches this one. */
static bool take_one(const char **pattern, char byte, int flags)
{
    if (!**pattern || strcmp(*pattern, "\\") == 0)
        return false;
    if (**pattern == '[')
        return take_set(pattern, byte, flags);
    bool is_any = **pattern == '?';
    return take_literal(pattern, flags) == fold(byte, flags) || is_any;
}

int fnmatch(const char *pattern, const char *name, int flags)
{
    /* After a mismatch, only the latest star need take one byte more. */
    const char *after_star = NULL, *star_end = NULL;
    while (*name || *pattern == '*') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (take_one(&pattern, *name, flags)) {
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++star_end;
        } else {
            return 1;
        }
    }
    return *pattern != '\0';
}
