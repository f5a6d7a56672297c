#include "lib/recording/value_anonymise.h"

#include "lib/base/memory.h"

struct tree_renaming {
    const struct id_renaming *renaming;
    struct arena *arena;
    bool has_changed;
};

/* Returns whether it was the id. */
static bool rename_one(struct tree_renaming *walk, struct value *value)
{
    if (!text_equal(value_name(value, walk->arena), walk->renaming->id))
        return false;
    *value = value_of_text(walk->renaming->alias);
    walk->has_changed = true;
    return true;
}

static void rename_one_or_list(struct tree_renaming *walk, struct value *value)
{
    rename_one(walk, value);
    for (size_t i = 0; i < value_length(value); i++)
        rename_one(walk, &value->items[i]);
}

static bool holds_ids(struct text key)
{
    static const char *const keys[] = {"follow",      "allow", "allow_add", "allow_remove",
                                       "deny_remove", "deny",  "deny_add"};
    return text_is_one_of(key, keys, COUNT_OF(keys));
}

/* A state has an entity's faction under `f`. Elsewhere than in `capture`, `by` is a token. */
static bool holds_factions(struct text key, struct text parent_key)
{
    static const char *const keys[] = {"faction", "f",       "owner",    "capturer",
                                       "enemies", "friends", "neutrals", "distinct_factions"};
    return text_is_one_of(key, keys, COUNT_OF(keys)) ||
           (text_is(key, "by") && text_is(parent_key, "capture"));
}

/* It goes by keys, for an id such as 7 is also a width, a coordinate and a zone's id. */
static void rename_in_tree(struct tree_renaming *walk, struct value *tree, struct text parent_key)
{
    for (size_t i = 0; i < value_length(tree); i++)
        rename_in_tree(walk, &tree->items[i], (struct text){0});
    bool includes_faction = walk->renaming->includes_faction;
    bool is_by_faction = text_is(parent_key, "factions") || text_is(parent_key, "counts");
    bool is_about_it = false;
    for (size_t i = 0; tree->type == VALUE_MAP && i < tree->count; i++) {
        struct text key = is_by_faction ? (struct text){0} : value_text(&tree->items[2 * i]);
        struct value *value = &tree->items[2 * i + 1];
        if (is_by_faction && includes_faction)
            rename_one(walk, &tree->items[2 * i]);
        else if (text_is(key, "entity"))
            is_about_it |= rename_one(walk, value);
        else if (holds_ids(key) || (includes_faction && holds_factions(key, parent_key)))
            rename_one_or_list(walk, value);
        rename_in_tree(walk, value, key);
    }
    const struct value *label = is_about_it ? value_find(tree, "label") : NULL;
    if (label && label->type == VALUE_TEXT && label->count > 0)
        tree->items[label - tree->items] = value_of_text(walk->renaming->alias);
}

bool value_anonymise(struct value *tree, const struct id_renaming *renaming, struct arena *arena)
{
    struct tree_renaming walk = {renaming, arena, false};
    rename_in_tree(&walk, tree, (struct text){0});
    return walk.has_changed;
}
