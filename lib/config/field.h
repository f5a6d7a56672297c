/* Reading the fields of a configuration, whether they are YAML text or the typed values of a
 * request. Each reader reports what is wrong, calling the field `label`. */
#ifndef LIB_CONFIG_FIELD_H
#define LIB_CONFIG_FIELD_H

#include "lib/base/problems.h"

/* The largest width, time or speed. */
#define FIELD_AMOUNT_MAX 1e9

/* The keys that a map may have. */
struct field_keys {
    const char *label; /* of the map */
    const char *const *names;
    size_t count;
    bool has_secrets; /* so an unknown key, which may be a piece of one, is not repeated */
};

#define FIELD_KEYS(what, array)                                                                    \
    (&(const struct field_keys){.label = (what), .names = (array), .count = COUNT_OF(array)})

/* Sets `fields[i]` to the value of key `names[i]`, in any letter case, or to NULL. Returns false
 * for anything but a map, and for unknown or repeated keys; the known ones are still set. */
bool fields_extract(const struct value *map, const struct field_keys *keys,
                    const struct value **fields, struct problems *problems);

/* Whether it is there, and neither nil nor YAML's `null` or `~`. */
bool field_is_given(const struct value *value);

/* Whether a file has the key with nothing after it, as when it was cut short. */
static inline bool field_is_blank(const struct value *value)
{
    return value_is(value, VALUE_NIL) && value->plain;
}

/* Whether it is `[]` or `{}`, which Lua cannot tell apart. */
static inline bool field_is_empty(const struct value *value)
{
    return (value_is(value, VALUE_LIST) || value_is(value, VALUE_MAP)) && value->count == 0;
}

/* These leave the result alone, and succeed, if the field is neither given nor blank. */

/* A finite number from `min` to `max`. */
bool field_number(const struct value *value, const char *label, double min, double max,
                  double *number, struct problems *problems);
/* A number from 0 to FIELD_AMOUNT_MAX. */
bool field_amount(const struct value *value, const char *label, double *amount,
                  struct problems *problems);
bool field_bool(const struct value *value, const char *label, bool *truth,
                struct problems *problems);
/* Whether field_bool() would find true or false in it. */
bool field_is_bool(const struct value *value);
/* The index of one of the `words`, in any letter case. */
bool field_keyword(const struct value *value, const struct field_keys *words, size_t *index,
                   struct problems *problems);

/* Whether it reads like 7.65612E+16, which is what a spreadsheet leaves of a long id. */
bool field_is_rounded_id(struct text id);

/* A copy in `arena` of an id, name, faction or kind: text as typed, or an integer's digits.
 * Returns NULL unless it passes text_is_name(). Warns of one that a spreadsheet has rounded. */
const char *field_name(const struct value *value, const char *label, struct arena *arena,
                       struct problems *problems);

struct field_list {
    const struct value *items;
    size_t count;
};

/* The items of a list of names: none if it is not given or is in error. One word stands for a list
 * of itself. */
struct field_list field_names(const struct value *value, const char *label,
                              struct problems *problems);

/* How much of `text` a message shows, for "%.*s". */
#define FIELD_SHOWN(text) (int)((text).size < 60 ? (text).size : 60), (text).data ? (text).data : ""

#endif
