/* One tree for documents of every syntax. YAML, JSON and msgpack are read into it, so a zone or a
 * request is understood once, whichever way it came. A tree lives in the arena it was built in. */
#ifndef LIB_BASE_VALUE_H
#define LIB_BASE_VALUE_H

#include <stdint.h>

#include "lib/base/arena.h"

/* The deepest nesting of lists and maps in a request, the request being level 1. */
#define VALUE_DEPTH_MAX 16

enum value_type {
    VALUE_NIL,
    VALUE_BOOL,
    VALUE_UNSIGNED,
    VALUE_NEGATIVE,
    VALUE_REAL,
    VALUE_TEXT, /* not checked to be UTF-8, and with no zero after it */
    VALUE_BYTES,
    VALUE_LIST,
    VALUE_MAP,
};

/* Where something stands in a file, counted from 1. Zero where there is no file. */
struct place {
    uint32_t line, column;
};

struct value {
    uint8_t type;   /* an enum value_type */
    bool plain;     /* text that YAML had without quotes, so `null` or `~` may mean nothing */
    bool is_packed; /* a list that is still in msgpack: VALUE_BYTES of no length, with `packed` */
    bool can_grow;  /* a map from value_new_map() */
    uint32_t count; /* bytes of text, items of a list, or pairs of a map */
    union {
        bool truth;
        uint64_t natural; /* VALUE_UNSIGNED */
        int64_t negative; /* VALUE_NEGATIVE */
        double real;
        const char *data;
        struct value *items; /* a map has each key followed by its value */
        const struct text *packed;
    };
    struct place place;
};

/* The readers below all accept NULL, as a value that is not there. */

static inline bool value_is(const struct value *value, enum value_type type)
{
    return value && value->type == type;
}

/* Whether it is there and not nil. */
static inline bool value_is_given(const struct value *value)
{
    return value && value->type != VALUE_NIL;
}

static inline bool value_is_true(const struct value *value)
{
    return value_is(value, VALUE_BOOL) && value->truth;
}

/* Absent text for any other type. */
static inline struct text value_text(const struct value *value)
{
    return value_is(value, VALUE_TEXT) ? (struct text){value->data, value->count}
                                       : (struct text){0};
}

/* Likewise, for VALUE_BYTES. */
static inline struct text value_bytes(const struct value *value)
{
    return value_is(value, VALUE_BYTES) ? (struct text){value->data, value->count}
                                        : (struct text){0};
}

/* The length of a list; 0 for any other type. */
static inline size_t value_length(const struct value *value)
{
    return value_is(value, VALUE_LIST) ? value->count : 0;
}

/* The value of the last pair with this key; NULL if there is none or `map` is no map. */
const struct value *value_find(const struct value *map, const char *key);

/* Reads any type of number, NaN and infinities included. False for other types. */
bool value_number(const struct value *value, double *number);

/* Reads an integer that is not negative, or such a whole real up to 2^53. */
bool value_natural(const struct value *value, uint64_t *natural);

/* Text as it is, or the digits, put in `arena`, of an integer or a whole real up to 2^53.
 * Absent text for anything else. */
struct text value_name(const struct value *value, struct arena *arena);

/* Builders. Text is borrowed; a new list or sized map is full of nil. */
struct value value_of_bool(bool truth);
struct value value_of_natural(uint64_t natural);
struct value value_of_real(double real);
struct value value_of_text(struct text text);
struct value value_new_list(struct arena *arena, size_t count);
struct value value_sized_map(struct arena *arena, size_t pairs);

/* An empty map, which grows in the arena as value_put() adds pairs to it. */
struct value value_new_map(struct arena *arena);
void value_put(struct value *map, const char *key, struct value value);
void value_put_pair(struct value *map, struct value key, struct value value);

/* A deep copy, text included. */
struct value value_copy(const struct value *value, struct arena *arena);

#endif
