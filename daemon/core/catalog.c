#include "daemon/core/catalog.h"

#include <stdlib.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "daemon/settings/review.h"

static uint64_t signature_of(const char *path)
{
    struct stat status = {0};
    (void)stat(path, &status);
    const int64_t marks[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    return XXH3_64bits(marks, sizeof marks);
}

uint64_t watchlist_signature(const struct watchlist *watchlist)
{
    uint64_t signature = 0;
    for (size_t i = 0; i < watchlist->paths.count; i++)
        signature += signature_of(watchlist->paths.items[i]);
    return signature;
}

void watchlist_free(struct watchlist *watchlist)
{
    for (size_t i = 0; i < watchlist->paths.count; i++)
        free(watchlist->paths.items[i]);
    free(watchlist->paths.items);
    *watchlist = (struct watchlist){0};
}

static void watch(struct watchlist *watchlist, const char *path, uint64_t signature)
{
    *ARRAY_ADD(&watchlist->paths) = memory_copy_string(path);
    watchlist->signature += signature;
}

struct shelf *catalog_shelf(const struct catalog *catalog, const char *path)
{
    for (size_t i = 0; path && i < catalog->shelves.count; i++)
        if (strcmp(catalog->shelves.items[i].path, path) == 0)
            return &catalog->shelves.items[i];
    return NULL;
}

static void shelve(struct catalog *catalog, const char *path, struct watchlist *watched,
                   struct problems *problems)
{
    if (!path || catalog_shelf(catalog, path))
        return;
    watch(watched, path, signature_of(path));
    *ARRAY_ADD(&catalog->shelves) = (struct shelf){path, zone_file_read(path, problems)};
}

static void review(const struct catalog *catalog, struct problems *problems)
{
    ARRAY(const struct zone_file *) files = {0};
    for (size_t i = 0; i < catalog->shelves.count; i++)
        *ARRAY_ADD(&files) = catalog->shelves.items[i].file;
    settings_review(catalog->settings, files.items, files.count, problems);
    free(files.items);
}

struct catalog *catalog_load(struct sources sources, struct watchlist *watched,
                             struct problems *problems)
{
    struct catalog *catalog = memory_new(1, sizeof *catalog);
    const char *path = sources.daemon_file;
    uint64_t signature = path ? signature_of(path) : 0;
    struct settings *settings = path ? settings_read(path, problems) : settings_default();
    catalog->settings = settings;
    catalog->fallback = sources.zone_file;
    for (size_t i = 0; settings && i < settings->world_count; i++)
        shelve(catalog, settings->worlds[i].zones, watched, problems);
    shelve(catalog, sources.zone_file, watched, problems);
    problems->file = path;
    if (settings && catalog->shelves.count == 0)
        problems_error(problems, (struct place){0},
                       "no world would be served: add `worlds`, or name a zone file to `serve`");
    if (problems->errors == 0) {
        review(catalog, problems);
        return catalog;
    }
    /* Saving the daemon file reloads nothing, unless that may be what mends a failed reload. */
    if (path)
        watch(watched, path, signature);
    catalog_free(catalog);
    return NULL;
}

void catalog_free(struct catalog *catalog)
{
    if (!catalog)
        return;
    for (size_t i = 0; i < catalog->shelves.count; i++)
        zone_file_free(catalog->shelves.items[i].file);
    free(catalog->shelves.items);
    settings_free(catalog->settings);
    free(catalog);
}

const struct zone_file *catalog_zones_for(const struct catalog *catalog, const char *world)
{
    const struct world_settings *entry = settings_find_world(catalog->settings, world);
    const struct shelf *shelf = catalog_shelf(catalog, entry ? entry->zones : catalog->fallback);
    return shelf ? shelf->file : NULL;
}
