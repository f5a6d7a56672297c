/* `picket relation`: sets, reverts and lists the relations of a running world. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote_edit.h"

static bool edit(const struct arguments *arguments, struct client_connection *connection,
                 void *context)
{
    static const char *const keys[] = {"owner", "faction", "relation"};
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, context, &request))
        return false;
    for (size_t i = 1; i < arguments->operand_count; i++)
        pack_string(pack_key(&request, keys[i - 1]), arguments->operands[i]);
    if (argument_flag(arguments, "mutual"))
        pack_bool(pack_key(&request, "mutual"), true);
    return remote_edit(arguments, connection, &request);
}

static void add_names(struct text_table *table, const struct value *names)
{
    struct buffer cell = {0};
    print_append_names(&cell, "", names, SIZE_MAX);
    text_table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

static bool list(const struct arguments *arguments, struct client_connection *connection,
                 void *context)
{
    static const char *const titles[] = {"owner", "enemies", "friends", "neutrals", "others"};
    (void)context;
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "zones", &request))
        return false;
    const struct value *factions = value_find(remote_call(connection, &request), "factions");
    if (!value_is(factions, VALUE_MAP))
        return false;
    if (argument_flag(arguments, "json")) {
        print_json_line(factions);
        return true;
    }
    struct text_table table = text_table_new(titles, COUNT_OF(titles));
    for (size_t i = 0; i < factions->count; i++) {
        const struct value *pair = &factions->items[2 * i];
        text_table_add(&table, value_text(&pair[0]));
        for (size_t k = 1; k < 4; k++)
            add_names(&table, value_find(&pair[1], titles[k]));
        text_table_add(&table, reply_text(&pair[1], "others"));
    }
    text_table_finish(&table, "");
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (argument_is_action(arguments, "set", 3, 3))
        return remote_run(arguments, edit, "relation.set");
    if (argument_is_action(arguments, "revert", 2, 2))
        return remote_run(arguments, edit, "relation.revert");
    if (argument_is_action(arguments, "list", 0, 0))
        return remote_run(arguments, list, NULL);
    return command_usage_error(arguments, "give set OWNER FACTION RELATION, revert OWNER FACTION, "
                                          "or list");
}

const struct command relation_command = {
    .name = "relation",
    .group = GROUP_MANAGE,
    .usage = "ACTION [OWNER FACTION [RELATION]]",
    .summary = "make and undo alliances and wars in a running world",
    .details = "  set OWNER FACTION RELATION   OWNER sees FACTION as enemy, neutral or friendly\n"
               "  revert OWNER FACTION         the zone file decides again\n"
               "  list                         the relations in force",
    .options =
        (const struct command_option[]){
            {"mutual", NULL, "and the other way round"},
            REMOTE_EDIT_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = 4,
    .run = run,
};
