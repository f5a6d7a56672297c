#include "lib/base/suggest.h"

enum { WORD_BYTES_MAX = 32 };

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t common_start(struct text a, struct text b)
{
    size_t size = 0;
    while (size < a.size && size < b.size && lower(a.data[size]) == lower(b.data[size]))
        size++;
    return size;
}

bool text_is_ignoring_case(struct text text, const char *word)
{
    return text.size == strlen(word) && common_start(text, text_of(word)) == text.size;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, a swap of neighbours counting as one. */
static size_t distance(struct text a, struct text b)
{
    size_t cost[WORD_BYTES_MAX + 1][WORD_BYTES_MAX + 1];
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int x = lower(a.data[i - 1]), y = lower(b.data[j - 1]);
            size_t best =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == lower(b.data[j - 2]) && y == lower(a.data[i - 2]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a.size][b.size];
}

const char *suggest_nearest(struct text text, const char *const *words, size_t count)
{
    const char *nearest = NULL;
    size_t best = WORD_BYTES_MAX;
    for (size_t i = 0; i < count && text.size <= WORD_BYTES_MAX; i++) {
        struct text word = text_of(words[i]);
        if (word.size > WORD_BYTES_MAX)
            continue;
        size_t cost = distance(text, word);
        bool is_near = cost <= (word.size + 1) / 3 || common_start(text, word) >= 4;
        if (is_near && cost < best) {
            best = cost;
            nearest = words[i];
        }
    }
    return nearest;
}

bool suggest_is_typo(struct text a, struct text b)
{
    if (a.size > b.size + 1 || b.size > a.size + 1)
        return false;
    size_t start = common_start(a, b);
    while (a.size > start && b.size > start &&
           lower(a.data[a.size - 1]) == lower(b.data[b.size - 1])) {
        a.size--;
        b.size--;
    }
    if (a.size == start + 2 && b.size == start + 2)
        return lower(a.data[start]) == lower(b.data[start + 1]) &&
               lower(a.data[start + 1]) == lower(b.data[start]);
    return a.size <= start + 1 && b.size <= start + 1 && a.size + b.size > 2 * start;
}
