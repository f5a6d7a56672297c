/* The text files of Arma Reforger's engine, such as a world's .layer. */
#ifndef LIB_IMPORT_ENFUSION_H
#define LIB_IMPORT_ENFUSION_H

#include "lib/base/problems.h"

/* Each line is a list of its words as text, which may be in `source`. If it opens a block, its last
 * item is the list of that block's lines; `root` is the file's. Returns false, with an error. */
bool enfusion_parse(struct text source, struct arena *arena, struct value *root,
                    struct problems *problems);

/* The block that a line opens, or NULL. */
static inline const struct value *enfusion_block(const struct value *line)
{
    const struct value *last = value_length(line) ? &line->items[line->count - 1] : NULL;
    return value_is(last, VALUE_LIST) ? last : NULL;
}

/* Absent text if the line has no such word. */
static inline struct text enfusion_word(const struct value *line, size_t index)
{
    return index < value_length(line) ? value_text(&line->items[index]) : (struct text){0};
}

/* The block's line that begins with `key`, or NULL. */
const struct value *enfusion_find(const struct value *block, const char *key);

#endif
