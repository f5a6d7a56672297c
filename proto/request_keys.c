#include "proto/request_keys.h"

#include <assert.h>

#include "lib/base/memory.h"
#include "lib/base/suggest.h"
#include "lib/engine/event.h"

enum { KNOWN_KEYS_MAX = 32, KEY_BYTES_MAX = 32, TYPO_LETTERS_MIN = 5 };

static const struct filter_keys {
    const char *many, *one;
    bool is_types; /* the one filter with a singular that `positions` takes */
} filters[] = {
    {"worlds", "world", false},    {"zones", "zone", false}, {"owners", "owner", false},
    {"entities", "entity", false}, {"types", "type", true},  {"relations", NULL, false},
};

struct known_keys {
    const char *names[KNOWN_KEYS_MAX];
    bool is_given[KNOWN_KEYS_MAX];
    size_t count;
};

static size_t index_of(const struct known_keys *known, struct text key)
{
    size_t index = 0;
    while (index < known->count && (!key.size || known->names[index][0] != key.data[0] ||
                                    !text_is(key, known->names[index])))
        index++;
    return index;
}

static bool is_known(const struct known_keys *known, const char *key)
{
    return index_of(known, text_of(key)) < known->count;
}

static void add(struct known_keys *known, const char *key)
{
    assert(known->count < KNOWN_KEYS_MAX);
    known->is_given[known->count] = false;
    known->names[known->count++] = key;
}

static void list_known(struct known_keys *known, struct request_keys keys)
{
    known->count = 0;
    add(known, "op");
    if (keys.has_world)
        add(known, "world");
    for (const char *const *key = keys.own; key && *key; key++)
        add(known, *key);
    add(known, "ref");
    for (size_t i = 0; keys.has_filters && i < COUNT_OF(filters); i++)
        add(known, filters[i].many);
}

/* Returns whether the request has any other key. */
static bool mark_given(struct known_keys *known, const struct value *request)
{
    bool has_other = false;
    for (size_t i = 0; i < request->count; i++) {
        size_t index = index_of(known, value_text(&request->items[2 * i]));
        if (index < known->count)
            known->is_given[index] = value_is_given(&request->items[2 * i + 1]);
        has_other |= index == known->count;
    }
    return has_other;
}

static bool is_event_type(struct text name)
{
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (text_is(name, event_type_name(type)))
            return true;
    return false;
}

/* Appends `one`, a name or a list of them, to the filter's list in `copy`. */
static void add_to_filter(struct value *copy, const char *key, const struct value *one,
                          struct arena *arena)
{
    const struct value *many = value_find(copy, key);
    if (value_is_given(many) && many->type != VALUE_LIST)
        return; /* it is refused when the filter is read */
    size_t old_count = value_length(many);
    bool is_list = one->type == VALUE_LIST;
    struct value list = value_new_list(arena, old_count + (is_list ? one->count : 1));
    for (size_t i = 0; i < list.count; i++)
        list.items[i] = i < old_count ? many->items[i] : is_list ? one->items[i - old_count] : *one;
    value_put(copy, key, list);
}

static const struct value *read_singulars(const struct value *request, struct known_keys *known,
                                          bool has_filters, struct arena *arena)
{
    struct value *copy = NULL;
    for (const struct filter_keys *filter = filters; filter < filters + COUNT_OF(filters);
         filter++) {
        if (!filter->one || is_known(known, filter->one) || !is_known(known, filter->many) ||
            !(has_filters || filter->is_types))
            continue;
        add(known, filter->one);
        const struct value *one = value_find(request, filter->one);
        /* Games use `type` for their own ends, so it is not held to its spelling either. */
        known->is_given[known->count - 1] = value_is_given(one) || filter->is_types;
        if (!value_is_given(one) || (one->type == VALUE_TEXT && one->count == 0) ||
            (filter->is_types && !is_event_type(value_text(one))))
            continue;
        if (!copy) {
            copy = arena_take(arena, 1, sizeof *copy);
            *copy = value_new_map(arena);
            for (size_t i = 0; i < request->count; i++)
                value_put_pair(copy, request->items[2 * i], request->items[2 * i + 1]);
        }
        add_to_filter(copy, filter->many, one, arena);
    }
    return copy ? copy : request;
}

/* Every known key is in lower case, so a capital is itself a changed letter. */
static bool is_one_letter_off(struct text key, struct text name)
{
    char marked[KEY_BYTES_MAX];
    if (name.size < TYPO_LETTERS_MIN || key.size > sizeof marked)
        return false;
    for (size_t i = 0; i < key.size; i++)
        marked[i] = (char)(key.data[i] >= 'A' && key.data[i] <= 'Z' ? '?' : key.data[i]);
    return suggest_is_typo((struct text){marked, key.size}, name);
}

/* The absent key that `key` was meant to be; NULL if there is none. */
static const char *find_meant(const struct known_keys *known, struct text key)
{
    for (size_t i = 0; i < known->count; i++) {
        struct text name = text_of(known->names[i]);
        if (!known->is_given[i] &&
            (text_is_ignoring_case(key, name.data) || is_one_letter_off(key, name)))
            return name.data;
    }
    return NULL;
}

const struct value *request_keys_read(const struct value *request, struct request_keys keys,
                                      struct arena *arena, struct refusal *refusal)
{
    struct known_keys known;
    list_known(&known, keys);
    if (!mark_given(&known, request))
        return request;
    const struct value *result = read_singulars(request, &known, keys.has_filters, arena);
    for (size_t i = 0; i < request->count; i++) {
        struct text key = value_text(&request->items[2 * i]);
        if (!value_is_given(&request->items[2 * i + 1]) || index_of(&known, key) < known.count)
            continue;
        const char *meant = find_meant(&known, key);
        if (meant) {
            refuse(refusal, CODE_BAD_REQUEST, "there is no key `%.*s`; did you mean `%s`?",
                   TEXT_ARGS(key), meant);
            return NULL;
        }
    }
    return result;
}
