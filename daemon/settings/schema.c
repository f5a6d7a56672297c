#include "daemon/settings/schema.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <unistr.h>

#include "lib/base/file.h"

enum { SECRET_BYTES_MAX = 2048 };

/* The other row with the same target, or `row` itself. */
static size_t alternative_of(const struct table *table, size_t row)
{
    for (size_t i = 0; i < table->count; i++)
        if (i != row && table->rows[i].offset == table->rows[row].offset)
            return i;
    return row;
}

bool table_read(struct table_reader *reader, const struct table *table, const struct value *map,
                void *record)
{
    assert(table->count <= TABLE_ROWS_MAX);
    struct problems *problems = reader->problems;
    size_t errors = problems->errors;
    const char *keys[TABLE_ROWS_MAX] = {0};
    const struct value *fields[TABLE_ROWS_MAX];
    for (size_t i = 0; i < table->count; i++)
        keys[i] = table->rows[i].key;
    struct field_keys known = {table->label, keys, table->count, .has_secrets = true};
    if (!fields_extract(map, &known, fields, problems) && map->type != VALUE_MAP)
        return false;

    for (size_t i = 0; i < table->count; i++) {
        const struct setting *row = &table->rows[i];
        size_t other = alternative_of(table, i);
        /* A `tokens:` or `owners:` with no value must not mean "none": that would lift the
         * limit. */
        if (fields[i] && !field_is_given(fields[i]))
            problems_error(problems, fields[i]->place, "%s has no value; give one or leave it out",
                           row->key);
        else if (fields[i] && fields[other] && other < i)
            problems_error(problems, fields[i]->place, "%s takes %s or %s, not both", table->label,
                           keys[other], row->key);
        else if (fields[i])
            row->read(reader, row, fields[i], (char *)record + row->offset);
        else if (row->required && !fields[other])
            problems_error(problems, map->place, "%s needs %s%s%s", table->label, row->key,
                           other == i ? "" : " or ", other == i ? "" : keys[other]);
    }
    return problems->errors == errors;
}

void *table_new_list(struct table_reader *reader, const struct setting *setting,
                     const struct value *list, size_t size, size_t *count)
{
    if (list->type != VALUE_LIST)
        problems_error(reader->problems, list->place,
                       "%s must be a list, with a dash before each entry", setting->key);
    *count = value_length(list);
    return memset(arena_take(reader->arena, *count, size), 0, *count * size);
}

void setting_section(struct table_reader *reader, const struct setting *setting,
                     const struct value *value, void *target)
{
    table_read(reader, setting->table, value, target);
}

void setting_number(struct table_reader *reader, const struct setting *setting,
                    const struct value *value, void *target)
{
    field_number(value, setting->key, setting->min, setting->max, target, reader->problems);
}

void setting_count(struct table_reader *reader, const struct setting *setting,
                   const struct value *value, void *target)
{
    double number = 0;
    setting_number(reader, setting, value, &number);
    if (number != floor(number))
        problems_error(reader->problems, value->place, "%s must be a whole number, not %.15g",
                       setting->key, number);
    *(size_t *)target = (size_t)number;
}

void setting_name(struct table_reader *reader, const struct setting *setting,
                  const struct value *value, void *target)
{
    *(const char **)target = field_name(value, setting->key, reader->arena, reader->problems);
}

void setting_names(struct table_reader *reader, const struct setting *setting,
                   const struct value *value, void *target)
{
    if (field_is_empty(value))
        problems_error(reader->problems, value->place, "%s is empty; name at least one%s",
                       setting->key, setting->required ? "" : ", or leave it out for all");
    struct field_list list = field_names(value, setting->key, reader->problems);
    struct settings_names *names = target;
    names->items = arena_take(reader->arena, list.count, sizeof *names->items);
    for (size_t i = 0; i < list.count; i++) {
        const char *name = field_name(&list.items[i], "a name", reader->arena, reader->problems);
        if (name)
            names->items[names->count++] = name;
    }
}

static bool has_control_character(struct text text)
{
    for (size_t i = 0; i < text.size; i++)
        if ((unsigned char)text.data[i] < ' ' || text.data[i] == '\x7f')
            return true;
    return false;
}

/* Messages leave the path out, since what stands in its place may be the secret itself. */
static const char *resolve(struct table_reader *reader, const char *key, const struct value *value)
{
    const struct text variable = TEXT("$CREDENTIALS_DIRECTORY");
    struct text path = value_text(value), base = reader->folder;
    if (path.size == 0 || path.size >= PATH_MAX || memchr(path.data, 0, path.size) ||
        memmem(path.data, path.size, "://", 3)) {
        problems_error(reader->problems, value->place, "%s must be a path", key);
        return NULL;
    }
    if (has_control_character(path)) {
        problems_error(reader->problems, value->place,
                       "%s has a control character: between double quotes, write / in place of \\",
                       key);
        return NULL;
    }
    if (path.size > variable.size && memcmp(path.data, variable.data, variable.size) == 0 &&
        path.data[variable.size] == '/') {
        base = text_of(getenv("CREDENTIALS_DIRECTORY"));
        path = (struct text){path.data + variable.size, path.size - variable.size};
        if (base.size == 0) {
            problems_error(reader->problems, value->place,
                           "%s needs $CREDENTIALS_DIRECTORY, which is not set; systemd sets it "
                           "for a service that has LoadCredential=",
                           key);
            return NULL;
        }
    } else if (g_path_is_absolute(arena_copy(reader->arena, path).data)) {
        base.size = 0;
    } else if (path.data[0] == '$' || (path.size > 1 && memcmp(path.data, "~/", 2) == 0)) {
        problems_error(reader->problems, value->place,
                       "%s must be written out: only $CREDENTIALS_DIRECTORY/ is expanded", key);
        return NULL;
    }
    char *joined = arena_take(reader->arena, base.size + path.size + 1, 1);
    snprintf(joined, base.size + path.size + 1, "%.*s%.*s", TEXT_ARGS(base), TEXT_ARGS(path));
    return joined;
}

void setting_path(struct table_reader *reader, const struct setting *setting,
                  const struct value *value, void *target)
{
    *(const char **)target = resolve(reader, setting->key, value);
}

/* Only a plain file will do: opening a pipe would hang a reload. */
void setting_file(struct table_reader *reader, const struct setting *setting,
                  const struct value *value, void *target)
{
    const char *path = resolve(reader, setting->key, value);
    GStatBuf status;
    if (!path)
        return;
    if (reader->listener)
        reader->listener->hear(reader->listener->context, path);
    if (g_stat(path, &status) != 0 || g_access(path, R_OK) != 0)
        problems_error(
            reader->problems, value->place, "cannot open %s: %s%s", setting->key, strerror(errno),
            errno == ENOENT && value->place.line ? " (a relative path starts at this file's folder)"
                                                 : "");
    else if (!S_ISREG(status.st_mode))
        problems_error(reader->problems, value->place, "%s is not a plain file", setting->key);
    else
        *(const char **)target = path;
}

static void take_secret(struct table_reader *reader, const struct setting *setting,
                        struct text secret, struct place place, const char **target)
{
    bool is_line = secret.size > 0 && secret.size <= SECRET_BYTES_MAX && text_is_utf8(secret) &&
                   !has_control_character(secret);
    if (!is_line)
        problems_error(reader->problems, place,
                       "%s must hold one line of UTF-8 text, of 1 to %d bytes", setting->key,
                       SECRET_BYTES_MAX);
    else if ((double)u8_mbsnlen((const uint8_t *)secret.data, secret.size) < setting->min)
        problems_error(reader->problems, place,
                       "%s must hold at least %g characters; `picket token` makes a good one",
                       setting->key, setting->min);
    else
        *target = arena_copy(reader->arena, secret).data;
}

/* Editors add line ends and a BOM, and HTTP drops the spaces around a token. */
static struct text trimmed(struct text text)
{
    if (text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0)
        text = (struct text){text.data + 3, text.size - 3};
    while (text.size && isspace((unsigned char)text.data[0]))
        text = (struct text){text.data + 1, text.size - 1};
    while (text.size && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    return text;
}

void setting_secret(struct table_reader *reader, const struct setting *setting,
                    const struct value *value, void *target)
{
    take_secret(reader, setting, trimmed(value_text(value)), value->place, target);
}

void setting_secret_file(struct table_reader *reader, const struct setting *setting,
                         const struct value *value, void *target)
{
    const char *path = NULL;
    setting_file(reader, setting, value, &path);
    if (!path)
        return;
    struct buffer contents = {0};
    struct problems unshown = {0};
    if (!file_read(path, (size_t)2 * SECRET_BYTES_MAX, &contents, &unshown))
        contents.size = 0;
    take_secret(reader, setting, trimmed(buffer_text(&contents)), value->place, target);
    problems_free(&unshown);
    buffer_free(&contents);
}
