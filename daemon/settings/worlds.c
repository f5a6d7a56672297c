/* Reads and checks the daemon file's list of `worlds`. */
#include <fnmatch.h>

#include "daemon/settings/list_sections.h"

/* An entry is compared with this many before it, which keeps a long list quick. */
enum { COMPARED_MAX = 256 };

static void read_bounds(struct table_reader *reader, const struct setting *setting,
                        const struct value *value, void *target)
{
    double at[2][2] = {{0}};
    bool ok = value_length(value) == 2;
    for (size_t i = 0; ok && i < 2; i++) {
        const struct value *corner = &value->items[i];
        ok = value_length(corner) == 2;
        for (size_t j = 0; ok && j < 2; j++) {
            ok = field_is_given(&corner->items[j]);
            if (ok && !field_number(&corner->items[j], "a coordinate", -COORDINATE_MAX,
                                    COORDINATE_MAX, &at[i][j], reader->problems))
                return;
        }
    }
    if (ok && at[0][0] < at[1][0] && at[0][1] < at[1][1])
        *(struct box *)target = (struct box){{at[0][0], at[0][1]}, {at[1][0], at[1][1]}};
    else
        problems_error(reader->problems, value->place,
                       "%s must be the lower left and upper right corners, such as "
                       "[[0, 0], [12800, 12800]]",
                       setting->key);
}

static const struct setting background_rows[] = {
    {"image", setting_file, offsetof(struct background_settings, image), .required = true},
    {"bounds", read_bounds, offsetof(struct background_settings, bounds), .required = true},
};

static const struct setting world_rows[] = {
    {"match", setting_name, offsetof(struct world_settings, match), .required = true},
    {"zones", setting_path, offsetof(struct world_settings, zones), .required = true},
    {"background", setting_section, offsetof(struct world_settings, background),
     .table = TABLE("background", background_rows)},
};

/* Whether `pattern` is sure to take every name that `later` would. */
static bool hides(const char *pattern, const char *later)
{
    if (strcmp(pattern, later) == 0)
        return true;
    bool is_name = !strpbrk(later, "*?[\\");
    bool has_only_stars = !strpbrk(pattern, "?[\\") && !strpbrk(later, "[\\");
    return (is_name || has_only_stars) && fnmatch(pattern, later, 0) == 0;
}

void setting_worlds(struct table_reader *reader, const struct setting *setting,
                    const struct value *value, void *target)
{
    struct settings *settings = CONTAINER_OF(target, struct settings, worlds);
    struct world_settings *worlds =
        table_new_list(reader, setting, value, sizeof *worlds, &settings->world_count);
    settings->worlds = worlds;
    for (size_t i = 0; i < settings->world_count; i++) {
        if (!table_read(reader, TABLE("a world", world_rows), &value->items[i], &worlds[i]))
            continue;
        for (size_t j = 0; j < i && j < COMPARED_MAX; j++) {
            if (worlds[j].match && hides(worlds[j].match, worlds[i].match)) {
                problems_warn(reader->problems, value->items[i].place,
                              "\"%s\" is never used: \"%s\" on line %u matches first",
                              worlds[i].match, worlds[j].match, value->items[j].place.line);
                break;
            }
        }
    }
}

const struct world_settings *settings_find_world(const struct settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->world_count; i++)
        if (fnmatch(settings->worlds[i].match, name, 0) == 0)
            return &settings->worlds[i];
    return NULL;
}
