#include "daemon/ops/word_search.h"

#include <unicase.h>
#include <unistr.h>

/* Takes the letter at the front of `*text`, which is not empty, in lower case. */
static uint32_t take_letter(struct text *text)
{
    ucs4_t letter = (unsigned char)text->data[0];
    size_t size =
        letter < 0x80 ? 1 : (size_t)u8_mbtouc(&letter, (const uint8_t *)text->data, text->size);
    *text = (struct text){text->data + size, text->size - size};
    return letter >= 0x80                   ? uc_tolower(letter)
           : letter >= 'A' && letter <= 'Z' ? letter + 32
                                            : letter;
}

bool search_read(struct word_search *search, const struct value *request, struct arena *arena,
                 struct refusal *refusal)
{
    const struct value *given = value_find(request, "search");
    struct text text = value_name(given, arena);
    search->count = 0;
    if (value_is_given(given) && (!text.data || text.size > SEARCH_BYTES_MAX))
        return refuse(refusal, text.data ? CODE_TOO_LARGE : CODE_BAD_REQUEST,
                      "search must be text of at most %d bytes", SEARCH_BYTES_MAX);
    while (text.size) {
        uint32_t letter = take_letter(&text);
        if (letter > ' ')
            search->letters[search->count++] = letter;
        else if (search->count && search->letters[search->count - 1] != ' ')
            search->letters[search->count++] = ' ';
    }
    search->count -= search->count && search->letters[search->count - 1] == ' ';
    return true;
}

/* Moves past the letters if the text begins with them. */
static bool take_letters(struct text *text, const uint32_t *letters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text->size == 0 || take_letter(text) != letters[i])
            return false;
    return true;
}

static bool has_word(const struct text *texts, size_t count, const uint32_t *word, size_t letters)
{
    for (size_t i = 0; i < count; i++) {
        for (struct text rest = texts[i]; rest.size >= letters;) {
            if (take_letter(&rest) != word[0])
                continue;
            struct text tail = rest;
            if (take_letters(&tail, word + 1, letters - 1))
                return true;
        }
    }
    return false;
}

bool search_matches(const struct word_search *search, const struct text *texts, size_t count)
{
    for (size_t start = 0, end = 0; start < search->count; start = ++end) {
        while (end < search->count && search->letters[end] != ' ')
            end++;
        if (!has_word(texts, count, &search->letters[start], end - start))
            return false;
    }
    return true;
}

bool search_equals(const struct word_search *search, struct text text)
{
    return take_letters(&text, search->letters, search->count) && text.size == 0;
}
