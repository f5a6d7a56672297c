/* A request's `search`: words that must all occur, in any case, somewhere among a few texts. */
#ifndef DAEMON_OPS_WORD_SEARCH_H
#define DAEMON_OPS_WORD_SEARCH_H

#include "lib/base/value.h"
#include "proto/refusal.h"

enum { SEARCH_BYTES_MAX = 256 };

/* It owns no memory, and any thread may use it. */
struct word_search {
    uint32_t letters[SEARCH_BYTES_MAX]; /* in lower case, with one space between words */
    size_t count;                       /* 0 matches everything */
};

/* Leaves it empty where the request has none. */
bool search_read(struct word_search *search, const struct value *request, struct arena *arena,
                 struct refusal *refusal);

bool search_matches(const struct word_search *search, const struct text *texts, size_t count);

/* Whether the text is the search and no more. */
bool search_equals(const struct word_search *search, struct text text);

#endif
