/* Reads and checks the daemon file's list of `tokens`. */
#include "daemon/settings/list_sections.h"
#include "lib/base/map.h"
#include "lib/base/share.h"

enum { ALL_RIGHTS = RIGHT_SEND | RIGHT_WATCH | RIGHT_EDIT | RIGHT_MANAGE | RIGHT_ADMIN };

static void read_rights(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    static const char *const words[] = {"send", "watch", "edit", "manage", "admin"};
    static const unsigned rights[] = {RIGHT_SEND, RIGHT_WATCH, RIGHT_EDIT, RIGHT_MANAGE,
                                      ALL_RIGHTS};
    size_t errors = reader->problems->errors;
    struct field_list list = field_names(value, setting->key, reader->problems);
    for (size_t i = 0; i < list.count; i++) {
        size_t index = COUNT_OF(words);
        field_keyword(&list.items[i], FIELD_KEYS("a right", words), &index, reader->problems);
        if (index < COUNT_OF(words))
            *(unsigned *)target |= rights[index];
    }
    if (*(unsigned *)target == 0 && reader->problems->errors == errors)
        problems_error(reader->problems, value->place,
                       "can is empty; list some of send, watch, edit, manage and admin");
}

#define SHARE(member)                                                                              \
    {                                                                                              \
#member, setting_count, offsetof(struct share_settings, member), .min = 1,                 \
                                                                         .max = FIELD_AMOUNT_MAX   \
    }

static const struct setting share_rows[] = {SHARE(worlds), SHARE(entities), SHARE(connections),
                                            SHARE(edit_megabytes)};

#define AT(member) offsetof(struct token_settings, member)

static const struct setting token_rows[] = {
    {"name", setting_name, AT(name), .required = true},
    {"secret", setting_secret, AT(secret), .required = true, .min = SETTINGS_TOKEN_CHARACTERS_MIN},
    {"secret_file", setting_secret_file, AT(secret), .min = SETTINGS_TOKEN_CHARACTERS_MIN},
    {"can", read_rights, AT(rights), .required = true},
    {"worlds", setting_names, AT(worlds), .required = false},
    {"owners", setting_names, AT(owners), .required = false},
    {"limits", setting_section, AT(limits), .table = TABLE("a token's limits", share_rows)},
};

static struct text name_key(const void *token)
{
    return text_of(((const struct token_settings *)token)->name);
}

static struct text secret_key(const void *token)
{
    return text_of(((const struct token_settings *)token)->secret);
}

/* Adds the token unless an earlier one has the same key, which is then returned. */
static const struct token_settings *find_or_add(struct map *map, const struct token_settings *token)
{
    const struct token_settings *earlier = map_find(map, map->key_of(token));
    if (!earlier)
        map_add(map, token);
    return earlier;
}

static void check_bounds(const struct token_settings *token, struct place place,
                         struct problems *problems)
{
    if ((token->rights & RIGHT_ADMIN) && (token->worlds.count || token->owners.count))
        problems_error(problems, place, "token \"%s\": admin takes neither worlds nor owners",
                       token->name);
    else if (token->owners.count && (token->rights & ~(unsigned)RIGHT_WATCH))
        problems_error(problems, place, "token \"%s\": a token with owners can only watch",
                       token->name);
    else if ((token->rights & RIGHT_MANAGE) && !(token->rights & RIGHT_WATCH))
        problems_error(problems, place, "token \"%s\": manage needs watch beside it", token->name);
}

void setting_tokens(struct table_reader *reader, const struct setting *setting,
                    const struct value *value, void *target)
{
    struct settings *settings = CONTAINER_OF(target, struct settings, tokens);
    settings->tokens =
        table_new_list(reader, setting, value, sizeof *settings->tokens, &settings->token_count);
    struct map names = {.key_of = name_key}, secrets = {.key_of = secret_key};
    for (size_t i = 0; i < settings->token_count; i++) {
        struct token_settings *token = &settings->tokens[i];
        struct place place = value->items[i].place;
        table_read(reader, TABLE("a token", token_rows), &value->items[i], token);
        if (!token->name)
            continue;
        check_bounds(token, place, reader->problems);
        if (find_or_add(&names, token))
            problems_error(reader->problems, place, "token \"%s\": repeated name", token->name);
        const struct token_settings *twin = token->secret ? find_or_add(&secrets, token) : NULL;
        if (twin)
            problems_error(reader->problems, place, "token \"%s\": \"%s\" has the same secret",
                           token->name, twin->name);
    }
    map_free(&names);
    map_free(&secrets);
}

/* A token with bounds is one customer's of several, so by default it leaves room for the others. */
struct share_settings settings_share(const struct token_settings *token)
{
    struct share_settings given = token->limits;
    size_t usual = token->worlds.count || token->owners.count ? SHARE_HALF_OF_REST : SHARE_ALL;
    return (struct share_settings){given.worlds ? given.worlds : usual,
                                   given.entities ? given.entities : usual,
                                   given.connections ? given.connections : usual,
                                   given.edit_megabytes ? given.edit_megabytes : usual};
}

size_t settings_edit_share(const struct token_settings *token)
{
    size_t megabytes = settings_share(token).edit_megabytes;
    return megabytes == SHARE_HALF_OF_REST ? megabytes : megabytes << 20;
}

void settings_add_admin(struct settings *settings, const char *secret)
{
    struct token_settings *tokens =
        arena_take(&settings->arena, settings->token_count + 1, sizeof *tokens);
    for (size_t i = 0; i < settings->token_count; i++) {
        tokens[i] = settings->tokens[i];
        if (strcmp(tokens[i].secret, secret) == 0)
            return;
    }
    tokens[settings->token_count++] =
        (struct token_settings){.name = "(admin)", .secret = secret, .rights = ALL_RIGHTS};
    settings->tokens = tokens;
}
