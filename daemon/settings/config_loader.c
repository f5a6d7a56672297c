#include "daemon/settings/config_loader.h"

#include <stdlib.h>

#include "daemon/settings/last_good_zones.h"
#include "daemon/settings/lint.h"
#include "daemon/util/clock.h"

static const struct place nowhere;

static void copy_problems(struct problems *to, const struct problems *from)
{
    for (size_t i = 0; i < from->kept.count; i++) {
        struct problem problem = from->kept.items[i];
        if ((problem.is_error ? to->errors : to->warnings) < PROBLEMS_KEPT_MAX)
            *ARRAY_ADD(&to->kept) =
                (struct problem){problem.is_error, memory_copy_string(problem.line)};
    }
    to->errors += from->errors;
    to->warnings += from->warnings;
}

/* For a file that is still being written. It keeps its earlier problems, unless someone asked for
 * this reload and must hear why the file was not read. */
static void pass_over(const struct config_loader *loader, const char *path,
                      const struct problems *old, struct problems *problems)
{
    problems_free(problems);
    problems->file = path;
    if (old && !loader->is_asked_for)
        copy_problems(problems, old);
    else
        problems_error(problems, nowhere,
                       "it is being written; it will be read once its writer has closed it");
}

struct settings_file {
    char *path;
    bool is_ready;
};

/* The daemon file and those that it names, such as secrets, take effect together. */
struct settings_files {
    const struct config_loader *loader;
    ARRAY(struct settings_file) list;
};

static void hear_of_file(void *context, const char *path)
{
    struct settings_files *files = context;
    enum file_status status = file_watch_status(files->loader->watch, path, clock_seconds());
    bool is_ready = status != FILE_OPEN && (status != FILE_SETTLING || files->loader->is_asked_for);
    *ARRAY_ADD(&files->list) = (struct settings_file){memory_copy_string(path), is_ready};
}

/* Returns false, without using them, if one of the files is still being written. At a start they
 * are used as they are. */
static bool read_settings_files(const struct config_loader *loader, struct loaded_config *config)
{
    const char *path = loader->sources.daemon_file;
    struct settings_files files = {.loader = loader};
    hear_of_file(&files, path);
    config->settings = settings_read_telling(path, &(struct file_listener){hear_of_file, &files},
                                             &config->settings_problems);
    const char *unready = NULL;
    for (size_t i = 0; i < files.list.count; i++) {
        const struct settings_file *file = &files.list.items[i];
        if (!file->is_ready || !file_watch_note_read(loader->watch, file->path))
            unready = file->path;
    }
    bool is_whole = !unready || !loader->old;
    if (!is_whole)
        pass_over(loader, unready, &loader->old->settings_problems, &config->settings_problems);
    for (size_t i = 0; i < files.list.count; i++)
        free(files.list.items[i].path);
    free(files.list.items);
    return is_whole;
}

struct loaded_config *config_loader_read_settings(const struct config_loader *loader)
{
    struct loaded_config *config = loaded_config_new();
    const struct loaded_config *old = loader->old;
    struct problems *problems = &config->settings_problems;
    const char *path = loader->sources.daemon_file;
    if (!path)
        config->settings = settings_default();
    bool is_read = !path || read_settings_files(loader, config);
    problems->file = path;
    if (is_read && config->settings && !config->settings->world_count && !loader->sources.zone_file)
        problems_error(problems, nowhere,
                       "no world would be served: add `worlds`, or name a zone file to `serve`");
    if (!is_read || problems->errors) {
        settings_free(config->settings);
        config->settings = old ? old->settings : NULL;
    }
    return config;
}

static void read_zone_file(const struct config_loader *loader, struct loaded_zone_file *loaded)
{
    const struct loaded_zone_file *old = loaded_config_find_file(loader->old, loaded->path);
    enum file_status status = file_watch_status(loader->watch, loaded->path, clock_seconds());
    bool is_read = status != FILE_OPEN && (status == FILE_CHANGED || loader->is_asked_for || !old);
    struct zone_file *file = is_read ? zone_file_read(loaded->path, &loaded->problems) : NULL;
    if (!is_read || !file_watch_note_read(loader->watch, loaded->path)) {
        zone_file_free(file);
        file = NULL;
        pass_over(loader, loaded->path, old ? &old->problems : NULL, &loaded->problems);
    }
    /* An unchanged file keeps its old object, so its worlds see that nothing has changed. */
    if (old && old->file && (!file || file->digest == old->file->digest)) {
        zone_file_free(file);
        file = old->file;
        loaded->is_copied = old->is_copied;
    }
    if (!file && !loader->old && loader->data_dir)
        file = zone_copy_read(loader->data_dir, loaded->path);
    loaded->file = file;
}

bool config_loader_read_zones(const struct config_loader *loader, struct loaded_config *config)
{
    const struct settings *settings = config->settings;
    const char *last_path = loader->sources.zone_file;
    size_t count = settings->world_count + (last_path != NULL);
    bool has_all = true;
    for (size_t i = 0; i < count; i++) {
        const char *path = i < settings->world_count ? settings->worlds[i].zones : last_path;
        if (loaded_config_find_file(config, path))
            continue;
        struct loaded_zone_file *loaded = loaded_config_add_file(config, path);
        read_zone_file(loader, loaded);
        has_all &= loaded->file != NULL;
    }
    for (size_t i = 0; i < settings->world_count; i++)
        loaded_config_add_route(config, settings->worlds[i].match, settings->worlds[i].zones,
                                loader->old);
    if (last_path)
        loaded_config_add_route(config, "*", last_path, loader->old);
    file_watch_drop_unused(loader->watch);
    return has_all;
}

void config_loader_copy_zones(const struct config_loader *loader, struct loaded_config *config,
                              struct problems *problems)
{
    const char **paths = memory_new(config->files.count, sizeof *paths);
    for (size_t i = 0; i < config->files.count; i++) {
        struct loaded_zone_file *loaded = config->files.items[i];
        paths[i] = loaded->path;
        if (loaded->file && (!loaded->is_copied || loader->is_asked_for))
            loaded->is_copied =
                zone_copy_write(loader->data_dir, loaded->path, loaded->file, problems);
    }
    zone_copy_keep_only(loader->data_dir, paths, config->files.count);
    free(paths);
}

void config_loader_report(const struct config_loader *loader, const struct loaded_config *config,
                          struct problems *problems)
{
    ARRAY(const struct zone_file *) files = {0};
    copy_problems(problems, &config->settings_problems);
    for (size_t i = 0; i < config->files.count; i++) {
        copy_problems(problems, &config->files.items[i]->problems);
        *ARRAY_ADD(&files) = config->files.items[i]->file;
    }
    problems->file = loader->sources.daemon_file;
    if (problems->errors == 0)
        settings_lint(config->settings, files.items, files.count, problems);
    free(files.items);
}
