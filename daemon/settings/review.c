#include "daemon/settings/review.h"

struct review {
    const struct zone_file *const *files;
    size_t file_count;
    struct problems *problems;
    const char *kind, *name; /* of the entry at hand */
};

static void look_for(const struct review *review, struct text wanted, bool is_zone)
{
    for (size_t i = 0; i < review->file_count; i++)
        if (map_find(is_zone ? &review->files[i]->by_id : &review->files[i]->named, wanted))
            return;
    problems_warn(review->problems, (struct place){0},
                  "%s \"%s\": no zone file has the %s \"%.*s\" (letter case counts)", review->kind,
                  review->name, is_zone ? "zone" : "faction", TEXT_ARGS(wanted));
}

static void look_for_all(const struct review *review, const struct value *names, bool is_zone)
{
    for (size_t i = 0; i < value_length(names); i++)
        look_for(review, value_text(&names->items[i]), is_zone);
}

void settings_review(const struct settings *settings, const struct zone_file *const *files,
                     size_t file_count, struct problems *problems)
{
    for (size_t i = 0; file_count && i < settings->webhook_count; i++) {
        const struct webhook_settings *webhook = &settings->webhooks[i];
        struct review review = {files, file_count, problems, "webhook", webhook->name};
        look_for_all(&review, value_find(&webhook->filters, "zones"), true);
        look_for_all(&review, value_find(&webhook->filters, "owners"), false);
    }
    for (size_t i = 0; file_count && i < settings->token_count; i++) {
        const struct token_settings *token = &settings->tokens[i];
        struct review review = {files, file_count, problems, "token", token->name};
        for (size_t k = 0; k < token->owners.count; k++)
            look_for(&review, text_of(token->owners.items[k]), false);
    }
}
