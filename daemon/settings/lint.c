#include "daemon/settings/lint.h"

#include <ctype.h>

#include "lib/base/suggest.h"

/* Past this many comparisons, names are no longer searched for slips, which keeps it quick. */
enum { COMPARISONS_MAX = 20000000 };

struct lint {
    const struct zone_file *const *files;
    size_t file_count;
    bool may_be_edited;
    size_t comparisons;
    struct problems *problems;
    const char *kind, *name; /* of the entry at hand */
};

static size_t stem_size(struct text name)
{
    while (name.size && isdigit((unsigned char)name.data[name.size - 1]))
        name.size--;
    return name.size;
}

/* Names that differ only in the number at their end are meant to. */
static bool is_slip(struct text wanted, struct text known)
{
    return wanted.data &&
           !text_equal((struct text){wanted.data, stem_size(wanted)},
                       (struct text){known.data, stem_size(known)}) &&
           (text_is_ignoring_case(wanted, known.data) || suggest_is_typo(wanted, known));
}

static const struct map *names_of(const struct zone_file *file, bool is_zone)
{
    return is_zone ? &file->by_id : &file->named;
}

/* The first by the alphabet, since maps are in no order. */
static const char *find_meant(struct lint *lint, struct text wanted, bool is_zone)
{
    const char *meant = NULL;
    for (size_t i = 0; i < lint->file_count && lint->comparisons < COMPARISONS_MAX; i++) {
        const struct map *names = names_of(lint->files[i], is_zone);
        size_t iter = 0;
        lint->comparisons += names->count;
        for (const void *item; (item = map_next(names, &iter));) {
            struct text known = names->key_of(item);
            if (is_slip(wanted, known) && (!meant || strcmp(known.data, meant) < 0))
                meant = known.data;
        }
    }
    return meant;
}

static void look_for(struct lint *lint, struct text wanted, bool is_zone)
{
    for (size_t i = 0; i < lint->file_count; i++)
        if (map_find(names_of(lint->files[i], is_zone), wanted))
            return;
    const char *meant = find_meant(lint, wanted, is_zone);
    if (meant || !lint->may_be_edited)
        problems_warn(lint->problems, (struct place){0},
                      "%s \"%s\": no zone file has the %s \"%.*s\"%s%s%s", lint->kind, lint->name,
                      is_zone ? "zone" : "faction", TEXT_ARGS(wanted),
                      meant ? "; did you mean \"" : "", meant ? meant : "", meant ? "\"?" : "");
}

static void look_for_all(struct lint *lint, const struct value *names, bool is_zone)
{
    for (size_t i = 0; i < value_length(names); i++)
        look_for(lint, value_text(&names->items[i]), is_zone);
}

void settings_lint(const struct settings *settings, const struct zone_file *const *files,
                   size_t file_count, struct problems *problems)
{
    struct lint lint = {files, file_count, settings->token_count == 0, .problems = problems};
    for (size_t i = 0; i < settings->token_count; i++)
        lint.may_be_edited |= (settings->tokens[i].rights & RIGHT_EDIT) != 0;
    lint.kind = "webhook";
    for (size_t i = 0; file_count && i < settings->webhook_count; i++) {
        const struct webhook_settings *webhook = &settings->webhooks[i];
        lint.name = webhook->name;
        look_for_all(&lint, value_find(&webhook->filters, "zones"), true);
        look_for_all(&lint, value_find(&webhook->filters, "owners"), false);
    }
    lint.kind = "token";
    for (size_t i = 0; file_count && i < settings->token_count; i++) {
        const struct token_settings *token = &settings->tokens[i];
        lint.name = token->name;
        for (size_t k = 0; k < token->owners.count; k++)
            look_for(&lint, text_of(token->owners.items[k]), false);
    }
}
