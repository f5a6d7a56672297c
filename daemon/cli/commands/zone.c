/* `picket zone`: makes, changes and deletes the zones of a running world. */
#include "daemon/cli/print.h"
#include "daemon/cli/remote_edit.h"
#include "lib/base/file.h"
#include "lib/config/field.h"
#include "lib/config/yaml.h"
#include "lib/config/zone_file.h"
#include "lib/config/zone_write.h"
#include "lib/recording/yaml_pack.h"

/* Free text is taken as typed, since a name such as `Anna: north` is no YAML. */
static bool is_free_text(struct text key, const char *value)
{
    return strcmp(value, "null") != 0 &&
           (*value == '\0' || text_is(key, "name") || text_is(key, "owner") ||
            (text_is(key, "follow") && !strchr("{\"'", *value)));
}

/* Whether it is a word such as `false` or `off`. The digits 0 and 1 are ids. */
static bool read_bool_word(const char *word, bool *truth, struct problems *problems)
{
    struct value value = value_of_text(text_of(word));
    return strlen(word) > 1 && field_is_bool(&value) && field_bool(&value, word, truth, problems);
}

static bool is_list_of_names(struct text key)
{
    static const char *const keys[] = {"kinds", "ignore_kinds", "allow",    "allow_add",
                                       "deny",  "allow_remove", "deny_add", "deny_remove"};
    return text_is_one_of(key, keys, COUNT_OF(keys));
}

/* Adds FIELD=VALUE to the zone. A list of names needs no brackets, which shells would expand. */
static bool pack_field(const char *word, struct pack_open *zone, struct problems *problems)
{
    struct text key = {word, strcspn(word, "=")};
    problems->file = word;
    if (word[key.size] != '=')
        return problems_error(problems, (struct place){0}, "expected FIELD=VALUE, such as ring=50");
    const char *value = word + key.size + 1;
    bool lacks_brackets = is_list_of_names(key) && *value != '[' && strcmp(value, "null") != 0;
    pack_text(pack_item(zone), key);
    bool truth = false;
    if (text_is(key, "follow") && read_bool_word(value, &truth, problems)) {
        pack_bool(zone->out, truth);
        return true;
    }
    if (!lacks_brackets && is_free_text(key, value)) {
        pack_string(zone->out, value);
        return true;
    }
    struct buffer source = {0};
    struct arena arena = {0};
    struct value tree;
    buffer_format(&source, lacks_brackets ? "[%s]" : "%s", value);
    bool is_read = yaml_read(buffer_text(&source), &arena, &tree, problems);
    if (is_read)
        yaml_pack(zone->out, &tree);
    arena_free(&arena);
    buffer_free(&source);
    return is_read;
}

static bool pack_typed_zone(const struct arguments *arguments, struct buffer *out,
                            struct problems *problems)
{
    pack_list(out, 1);
    struct pack_open zone = pack_open_map(out);
    pack_string(pack_key(&zone, "id"), arguments->operands[1]);
    for (size_t i = 2; i < arguments->operand_count; i++)
        pack_field(arguments->operands[i], &zone, problems);
    pack_close(&zone);
    return problems->errors == 0;
}

/* The file has one zone, a list of them, or such a list under `zones` and nothing else. */
static bool pack_file(const char *path, struct buffer *out, struct problems *problems)
{
    struct buffer source = {0};
    struct arena arena = {0};
    struct value tree;
    if (file_read(path, ZONE_FILE_BYTES_MAX, &source, problems) &&
        yaml_read(buffer_text(&source), &arena, &tree, problems)) {
        const struct value *zones = value_find(&tree, "zones");
        if (zones && tree.count > 1)
            problems_error(problems, tree.place,
                           "only `zones` can be set, and the other keys would be lost");
        if (!zones && tree.type != VALUE_LIST)
            pack_list(out, 1);
        yaml_pack(out, zones ? zones : &tree);
    }
    arena_free(&arena);
    buffer_free(&source);
    return problems->errors == 0;
}

static bool send_zones(const struct arguments *arguments, struct client_connection *connection,
                       void *zones)
{
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "zone.set", &request))
        return false;
    buffer_append_text(pack_key(&request, "zones"), buffer_text(zones));
    return remote_edit(arguments, connection, &request);
}

static enum exit_status set(const struct arguments *arguments)
{
    const char *path = argument_text(arguments, "file");
    struct buffer zones = {0};
    struct problems problems = {0};
    enum exit_status status = path ? EXIT_FAILED : EXIT_USAGE;
    if (path ? pack_file(path, &zones, &problems) : pack_typed_zone(arguments, &zones, &problems))
        status = remote_run(arguments, send_zones, &zones);
    problems_print(&problems, stderr);
    problems_free(&problems);
    buffer_free(&zones);
    return status;
}

static bool edit_by_id(const struct arguments *arguments, struct client_connection *connection,
                       void *op)
{
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, op, &request))
        return false;
    pack_string(pack_key(&request, "zone"), arguments->operands[1]);
    return remote_edit(arguments, connection, &request);
}

static struct text pair_key(const void *pair)
{
    return value_text(pair);
}

static void print_list(const struct value *reply)
{
    static const char *const titles[] = {"zone", "owner", "edited", "name"};
    const struct value *zones = value_find(reply, "zones");
    const struct value *edited = value_find(reply, "edited");
    struct map by_id = {.key_of = pair_key};
    for (size_t i = 0; value_is(edited, VALUE_MAP) && i < edited->count; i++)
        if (!map_find(&by_id, pair_key(&edited->items[2 * i])))
            map_add(&by_id, &edited->items[2 * i]);
    struct text_table table = text_table_new(titles, COUNT_OF(titles));
    for (size_t i = 0; i < value_length(zones); i++) {
        const struct value *zone = &zones->items[i];
        text_table_add(&table, reply_text(zone, "id"));
        text_table_add(&table, reply_text(zone, "owner"));
        const struct value *pair = map_find(&by_id, reply_text(zone, "id"));
        text_table_add(&table, value_text(pair ? &pair[1] : NULL));
        text_table_add(&table, reply_text(zone, "name"));
    }
    text_table_finish(&table, "");
    map_free(&by_id);
}

/* Lists every zone, or shows the one that is named. */
static bool show(const struct arguments *arguments, struct client_connection *connection,
                 void *context)
{
    const char *id = context;
    struct pack_open request;
    if (!remote_begin_in_world(arguments, connection, "zones", &request))
        return false;
    if (id) {
        pack_list(pack_key(&request, "zones"), 1);
        pack_string(request.out, id);
    }
    const struct value *reply = remote_call(connection, &request);
    const struct value *zones = value_find(reply, "zones");
    if (reply && id && value_length(zones) == 0)
        command_fail("the world has no zone \"%s\" (letter case counts)", id);
    if (!zones || (id && value_length(zones) == 0))
        return false;
    struct buffer yaml = {0};
    if (argument_flag(arguments, "json"))
        print_json_line(id ? zones->items : zones);
    else if (id)
        zone_write_value(&yaml, zones->items);
    else
        print_list(reply);
    fputs(buffer_string(&yaml), stdout);
    buffer_free(&yaml);
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    if (argument_flag(arguments, "file") ? argument_is_action(arguments, "set", 0, 0)
                                         : argument_is_action(arguments, "set", 2, SIZE_MAX))
        return set(arguments);
    if (argument_is_action(arguments, "delete", 1, 1))
        return remote_run(arguments, edit_by_id, "zone.delete");
    if (argument_is_action(arguments, "revert", 1, 1))
        return remote_run(arguments, edit_by_id, "zone.revert");
    if (argument_is_action(arguments, "show", 1, 1))
        return remote_run(arguments, show, arguments->operands[1]);
    if (argument_is_action(arguments, "list", 0, 0))
        return remote_run(arguments, show, NULL);
    return command_usage_error(arguments, "give set ID FIELD=VALUE..., set --file FILE, delete ID, "
                                          "revert ID, show ID, or list");
}

const struct command zone_command = {
    .name = "zone",
    .group = GROUP_MANAGE,
    .usage = "ACTION [ID [FIELD=VALUE]...]",
    .summary = "make, change and delete the zones of a running world",
    .details =
        "  set ID FIELD=VALUE...   such as owner=red allow_add=anna,ben, or\n"
        "                          'circle={center: [0, 0], radius: 60}'; null undoes a field\n"
        "  set --file FILE         a zone or a list of zones, in YAML or JSON; all or none\n"
        "  delete ID               the zone is gone, through reloads too\n"
        "  revert ID               the zone is as the zone file has it, or gone\n"
        "  show ID, list           what is in force",
    .options =
        (const struct command_option[]){
            {"file", "FILE", "the zones to set"},
            REMOTE_EDIT_OPTIONS,
            {0},
        },
    .operands_min = 1,
    .operands_max = SIZE_MAX,
    .run = run,
};
