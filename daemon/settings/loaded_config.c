#include "daemon/settings/loaded_config.h"

#include <fnmatch.h>
#include <stdlib.h>

static struct text path_key(const void *file)
{
    return text_of(((const struct loaded_zone_file *)file)->path);
}

struct loaded_config *loaded_config_new(void)
{
    struct loaded_config *config = memory_new(1, sizeof *config);
    config->files_by_path.key_of = path_key;
    return config;
}

struct loaded_zone_file *loaded_config_find_file(const struct loaded_config *config,
                                                 const char *path)
{
    return config && path ? map_find(&config->files_by_path, text_of(path)) : NULL;
}

struct loaded_zone_file *loaded_config_add_file(struct loaded_config *config, const char *path)
{
    struct loaded_zone_file *loaded = memory_new(1, sizeof *loaded);
    loaded->path = memory_copy_string(path);
    *ARRAY_ADD(&config->files) = loaded;
    map_add(&config->files_by_path, loaded);
    return loaded;
}

static void add_route(struct loaded_config *config, const char *match,
                      const struct loaded_zone_file *loaded)
{
    *ARRAY_ADD(&config->routes) =
        (struct world_route){memory_copy_string(match), loaded->file, loaded->path};
}

static void add_old_route(struct loaded_config *config, const char *match,
                          const struct world_route *old)
{
    struct loaded_zone_file *loaded = loaded_config_find_file(config, old->path);
    if (!loaded) {
        loaded = loaded_config_add_file(config, old->path);
        loaded->file = (struct zone_file *)old->file;
    }
    add_route(config, match, loaded);
}

/* Whether `pattern` takes the names that `other` does, as far as their spelling shows. */
static bool covers(const char *pattern, const char *other)
{
    return strcmp(pattern, other) == 0 || fnmatch(pattern, other, 0) == 0;
}

void loaded_config_add_route(struct loaded_config *config, const char *match, const char *path,
                             const struct loaded_config *old)
{
    const struct loaded_zone_file *loaded = loaded_config_find_file(config, path);
    if (loaded->file) {
        add_route(config, match, loaded);
        return;
    }
    for (size_t i = 0; old && i < old->routes.count; i++) {
        const struct world_route *route = &old->routes.items[i];
        if (covers(route->match, match)) {
            add_old_route(config, match, route);
            return;
        }
        if (covers(match, route->match))
            add_old_route(config, route->match, route);
    }
}

void loaded_config_free(struct loaded_config *config, const struct loaded_config *kept)
{
    if (!config)
        return;
    for (size_t i = 0; i < config->files.count; i++) {
        struct loaded_zone_file *loaded = config->files.items[i];
        const struct loaded_zone_file *twin = loaded_config_find_file(kept, loaded->path);
        if (!twin || twin->file != loaded->file)
            zone_file_free(loaded->file);
        problems_free(&loaded->problems);
        free(loaded->path);
        free(loaded);
    }
    for (size_t i = 0; i < config->routes.count; i++)
        free(config->routes.items[i].match);
    if (!kept || kept->settings != config->settings)
        settings_free(config->settings);
    problems_free(&config->settings_problems);
    map_free(&config->files_by_path);
    free(config->files.items);
    free(config->routes.items);
    free(config);
}

const struct zone_file *loaded_config_zones_for(const struct loaded_config *config,
                                                const char *world)
{
    for (size_t i = 0; i < config->routes.count; i++)
        if (fnmatch(config->routes.items[i].match, world, 0) == 0)
            return config->routes.items[i].file;
    return NULL;
}
