#include "lib/config/field.h"

#include <math.h>
#include <stdlib.h>

#include "lib/base/buffer.h"
#include "lib/base/suggest.h"

enum { NUMBER_BYTES_MAX = 127 };

static size_t find_word(struct text text, const struct field_keys *words)
{
    size_t index = 0;
    while (index < words->count && !text_is_ignoring_case(text, words->names[index]))
        index++;
    return index;
}

static void append_choices(struct buffer *out, const struct field_keys *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *joint = i + 1 == words->count ? " or " : ", ";
        buffer_format(out, "%s%s", i ? joint : "", words->names[i]);
    }
}

/* Only decimals: strtod() alone would also take hexadecimal, "inf" and "nan". */
static bool parse_number(struct text text, double *number)
{
    if (!text.data)
        return false;
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    if (text.size == 0 || text.size > NUMBER_BYTES_MAX)
        return false;
    char digits[NUMBER_BYTES_MAX + 1], *end = NULL;
    memcpy(digits, text.data, text.size);
    digits[text.size] = '\0';
    *number = strtod(digits, &end);
    return end == digits + text.size && strspn(digits, "0123456789+-.eE ") == text.size;
}

static void report_unknown_key(const struct value *key, const struct field_keys *keys,
                               struct problems *problems)
{
    struct text text = value_text(key);
    const char *nearest = suggest_nearest(text, keys->names, keys->count);
    struct buffer cause = {0};
    double number = 0;
    buffer_format(&cause, "unknown key");
    if (text.data && (!keys->has_secrets || (nearest && suggest_is_typo(text, text_of(nearest)))))
        buffer_format(&cause, " \"%.*s\"", FIELD_SHOWN(text));
    buffer_format(&cause, " in %s; ", keys->label);
    if (text.data && memmem(text.data, text.size, "\xc2\xa0", 2)) {
        buffer_format(&cause, "it has a no-break space: type a plain one");
    } else if (text.data && memchr(text.data, ':', text.size)) {
        buffer_format(&cause, "put a space after the colon");
    } else if (field_is_blank(key + 1) && parse_number(text, &number)) {
        buffer_format(&cause, "write a number with a decimal point and no comma");
    } else if (nearest) {
        buffer_format(&cause, "did you mean \"%s\"?", nearest);
    } else {
        buffer_format(&cause, "expected ");
        append_choices(&cause, keys);
    }
    problems_error(problems, key->place, "%s", buffer_string(&cause));
    buffer_free(&cause);
}

bool fields_extract(const struct value *map, const struct field_keys *keys,
                    const struct value **fields, struct problems *problems)
{
    for (size_t i = 0; i < keys->count; i++)
        fields[i] = NULL;
    if (!value_is(map, VALUE_MAP) && !field_is_empty(map))
        return problems_error(problems, map ? map->place : (struct place){0},
                              "%s must be a map, such as {%s: ...}", keys->label, keys->names[0]);
    size_t errors = problems->errors;
    for (size_t i = 0; i < map->count; i++) {
        const struct value *key = &map->items[2 * i];
        size_t index = find_word(value_text(key), keys);
        if (index == keys->count)
            report_unknown_key(key, keys, problems);
        else if (fields[index])
            problems_error(problems, key->place, "repeated key \"%s\" in %s", keys->names[index],
                           keys->label);
        else
            fields[index] = key + 1;
    }
    return problems->errors == errors;
}

bool field_is_given(const struct value *value)
{
    if (!value_is_given(value))
        return false;
    return !value->plain ||
           !(text_is_ignoring_case(value_text(value), "null") || text_is(value_text(value), "~"));
}

static bool is_left_out(const struct value *value)
{
    return !field_is_given(value) && !field_is_blank(value);
}

/* Reports that the field must be `wanted`, and what it is instead. */
static bool refuse(const struct value *value, const char *label, const char *wanted,
                   struct problems *problems)
{
    struct text text = value_text(value);
    if (field_is_blank(value))
        return problems_error(problems, value->place, "%s has no value; it must be %s", label,
                              wanted);
    if (!text.data)
        return problems_error(problems, value->place, "%s must be %s", label, wanted);
    return problems_error(problems, value->place, "%s must be %s, not \"%.*s\"", label, wanted,
                          FIELD_SHOWN(text));
}

bool field_number(const struct value *value, const char *label, double min, double max,
                  double *number, struct problems *problems)
{
    if (is_left_out(value))
        return true;
    struct text text = value_text(value);
    double found = 0;
    if (!(value_number(value, &found) || parse_number(text, &found)) || !isfinite(found)) {
        bool has_comma = text.size && memchr(text.data, ',', text.size);
        return refuse(value, label,
                      has_comma ? "a number with a decimal point and no comma" : "a finite number",
                      problems);
    }
    if (found < 0 && min >= 0)
        return problems_error(problems, value->place, "%s must not be negative, but is %.15g",
                              label, found);
    if (found < min || found > max)
        return problems_error(problems, value->place, "%s must be from %.15g to %.15g, not %.15g",
                              label, min, max, found);
    *number = found + 0.0; /* never -0 */
    return true;
}

bool field_amount(const struct value *value, const char *label, double *amount,
                  struct problems *problems)
{
    return field_number(value, label, 0, FIELD_AMOUNT_MAX, amount, problems);
}

/* 0 or 1, or -1 if it is neither. */
static int truth_of(const struct value *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    size_t index = find_word(value_text(value), FIELD_KEYS("", words));
    uint64_t natural = 0;
    if (value_is(value, VALUE_BOOL))
        return value->truth;
    if (value_natural(value, &natural) && natural <= 1)
        return (int)natural;
    return index < COUNT_OF(words) ? (int)(index % 2) : -1;
}

bool field_is_bool(const struct value *value)
{
    return truth_of(value) >= 0;
}

bool field_bool(const struct value *value, const char *label, bool *truth,
                struct problems *problems)
{
    if (is_left_out(value))
        return true;
    if (!field_is_bool(value))
        return refuse(value, label, "true or false", problems);
    *truth = truth_of(value);
    return true;
}

bool field_keyword(const struct value *value, const struct field_keys *words, size_t *index,
                   struct problems *problems)
{
    if (is_left_out(value))
        return true;
    size_t found = find_word(value_text(value), words);
    if (found < words->count) {
        *index = found;
        return true;
    }
    struct buffer choices = {0};
    append_choices(&choices, words);
    refuse(value, words->label, buffer_string(&choices), problems);
    buffer_free(&choices);
    return false;
}

static size_t count_among(struct text text, size_t from, const char *allowed)
{
    size_t end = from;
    while (end < text.size && text.data[end] && strchr(allowed, text.data[end]))
        end++;
    return end - from;
}

/* Without a decimal mark or a plus sign, it could be an id in hexadecimal. */
bool field_is_rounded_id(struct text id)
{
    size_t mantissa = count_among(id, 0, "0123456789.,");
    if (mantissa == 0 || count_among(id, mantissa, "eE") != 1)
        return false;
    size_t plus = count_among(id, mantissa + 1, "+");
    size_t exponent = count_among(id, mantissa + 1 + plus, "0123456789");
    return (plus || count_among(id, 0, "0123456789") < mantissa) && exponent >= 2 &&
           mantissa + 1 + plus + exponent == id.size;
}

const char *field_name(const struct value *value, const char *label, struct arena *arena,
                       struct problems *problems)
{
    struct text name = value_name(value, arena);
    if (text_is_name(name) && field_is_rounded_id(name))
        problems_warn(problems, value->place,
                      "%s is %.*s, which looks rounded by a spreadsheet and matches no game's id; "
                      "format the column as text and copy it again",
                      label, TEXT_ARGS(name));
    if (text_is_name(name))
        return arena_copy(arena, name).data;
    if (!name.data)
        refuse(value, label, "text", problems);
    else if (name.size == 0)
        problems_error(problems, value->place, "%s must not be empty", label);
    else if (name.size > TEXT_NAME_MAX)
        problems_error(problems, value->place, "%s has %zu bytes, over the limit of %d", label,
                       name.size, TEXT_NAME_MAX);
    else
        problems_error(problems, value->place, "%s must be UTF-8 with no zero byte", label);
    return NULL;
}

struct field_list field_names(const struct value *value, const char *label,
                              struct problems *problems)
{
    if (!field_is_given(value) || field_is_empty(value))
        return (struct field_list){0};
    if (value->type == VALUE_LIST)
        return (struct field_list){value->items, value->count};
    /* "a, b" or "a b" was probably meant as two names, and as one it would match nobody. */
    struct text text = value_text(value);
    bool is_word = text.size > 0;
    for (size_t i = 0; i < text.size; i++)
        is_word &= !strchr(" ,;", text.data[i]);
    if (is_word)
        return (struct field_list){value, 1};
    refuse(value, label, "a list, such as [a, b]", problems);
    return (struct field_list){0};
}
